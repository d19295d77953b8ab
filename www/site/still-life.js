import { knot, surface } from '../../examples/shared/shapes.js';

const { cos, sin, PI } = Math;

/** Place on the floor, radius and material. */
const SPHERES = [
  [
    [-1.3, 1.45],
    0.62,
    { transmission: 1, thickness: 1, roughness: 0, attenuationColor: '#d5f3ff', attenuationDistance: 1.5 },
  ],
  [[1.9, 0.55], 0.72, { baseColor: '#b3121d', roughness: 0.55, clearcoat: 1, clearcoatRoughness: 0.02 }],
  [[0.95, 2], 0.33, { baseColor: '#f4f4f4', metallic: 1, roughness: 0.04 }],
  [[-2.9, -1.6], 0.5, { baseColor: '#0b3b4f', roughness: 0.9, sheenColor: '#6fd3ff', sheenRoughness: 0.4 }],
  [[-0.05, 2.5], 0.2, { baseColor: '#000', emissive: '#ffa34d', emissiveStrength: 9 }],
];

export const STILL_LIFE_VIEW = {
  camera: { position: [1.2, 2.3, 8.2], target: [-0.1, 0.9, 0.4], fovY: 34, aperture: 0.06 },
  environment: [0.05, 0.06, 0.08],
};

/** A gold knot among spheres of five materials, under two soft boxes. */
export async function createStillLife(gpu) {
  const scene = gpu.createScene();
  const sphere = surface(96, 48, (u, v) => [
    sin(PI * v) * cos(2 * PI * u),
    cos(PI * v),
    sin(PI * v) * sin(2 * PI * u),
  ]);
  const floor = { positions: [-1, 0, -1, -1, 0, 1, 1, 0, 1, 1, 0, -1], indices: [0, 1, 2, 0, 2, 3] };
  const gold = { baseColor: [1, 0.72, 0.3], metallic: 1, roughness: 0.22 };

  const [centrepiece] = await Promise.all([
    scene.addMesh({ ...knot(384, 48), material: gold, rotation: [90, 0, 0] }),
    scene.addMesh({ ...floor, scale: 400, material: { baseColor: '#8d8f96', roughness: 0.35 } }),
    ...SPHERES.map(([[x, z], scale, material]) =>
      scene.addMesh({ ...sphere, normals: sphere.positions, translation: [x, scale, z], scale, material }),
    ),
  ]);
  centrepiece.set({ scale: 2.5 / centrepiece.bounds.size[1] });
  centrepiece.set({ translation: [0, -centrepiece.bounds.min[1], -0.3] });

  const softBox = { type: 'rectangle', lookAt: [0, 0.8, 0] };
  scene.addLight({
    ...softBox,
    translation: [-4.5, 5.5, 4],
    width: 4,
    height: 3,
    color: '#fff1de',
    intensity: 14,
  });
  scene.addLight({
    ...softBox,
    translation: [6.5, 4, -1],
    width: 1.5,
    height: 4,
    color: '#a9c9ff',
    intensity: 16,
  });
  return scene;
}
