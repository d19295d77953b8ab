// The site's own scene: a still life in a ring of arches by the sea.
import { cushion, knot } from '../../../examples/shared/shapes.js';
import { arcade, drum } from './arcade.js';
import { skyPixels } from './sky.js';

const CAMERA = { position: [0.4, 1.9, 8.2], target: [0, 1.3, 0], fovY: 36, aperture: 0.035 };
const SUN = { azimuth: 160, elevation: 29 };

const PLASTER = { baseColor: '#e3a285', roughness: 0.9 };
const STONE = { baseColor: '#ddd0c0', roughness: 0.28 };
const SEA = { baseColor: '#06707f', roughness: 0.35, specular: 0.25 };
const GOLD = { baseColor: [1, 0.72, 0.3], metallic: 1, roughness: 0.16 };
const GLASS = {
  transmission: 1,
  thickness: 1,
  roughness: 0,
  attenuationColor: '#c4f1ee',
  attenuationDistance: 1.5,
};

/** Place on the floor, radius and material. */
const SPHERES = [
  [[1.6, 1.9], 0.56, GLASS],
  [[3.1, -0.5], 0.75, { baseColor: '#0d4f63', roughness: 0.5, clearcoat: 1, clearcoatRoughness: 0.02 }],
  [[-0.85, 2.35], 0.3, { baseColor: '#f4f4f4', metallic: 1, roughness: 0.03 }],
  [[0.45, 2.7], 0.18, { baseColor: '#b3121d', roughness: 0.4, clearcoat: 1 }],
];

/** The options of a path tracer that shows it. */
export async function createRotunda(gpu) {
  const scene = gpu.createScene();
  const sphere = cushion([1, 1, 1], 1, 96);
  const wall = arcade({ bays: 20, radius: 9, depth: 0.7, height: 4.4, opening: 1.95, spring: 2.5 });

  const [environment, centrepiece] = await Promise.all([
    gpu.createEnvironment(skyPixels(SUN)),
    scene.addMesh({ ...knot(384, 48), material: GOLD, rotation: [90, 90, 0] }),
    scene.addMesh({ ...wall, material: PLASTER }),
    scene.addMesh({ ...drum(10.4, 1), material: STONE, translation: [0, -1, 0] }),
    scene.addMesh({ ...drum(1.5, 0.2), material: PLASTER }),
    scene.addMesh({ ...drum(1.1, 0.42), material: STONE }),
    scene.addMesh({ ...drum(600, 1), material: SEA, translation: [0, -1.8, 0] }),
    ...SPHERES.map(([[x, z], scale, material]) =>
      scene.addMesh({ ...sphere, normals: sphere.positions, translation: [x, scale, z], scale, material }),
    ),
  ]);
  centrepiece.set({ scale: 2.35 / centrepiece.bounds.size[1] });
  centrepiece.set({ translation: [0, 0.41 - centrepiece.bounds.min[1], 0] });
  // The sun's caustics would sparkle for thousands of samples without the clamp.
  return { scene, environment, camera: CAMERA, clamp: 12 };
}
