// The scenes that path tracers are compared on. Both sides get the same bytes and the same camera.

export const loadData = async (path) => (await fetch(new URL(`data/${path}`, location.href))).arrayBuffer();

/** A glTF file whose meshes are a unit cube in each of `materials`. Accessor 2 holds `vectors`. */
async function cubeFile(nodes, materials, vectors = [0, 0, 0]) {
  const faces = [0, 1, 2].flatMap((axis) => [-1, 1].map((sign) => ({ axis, sign })));
  const corners = [
    [-1, -1],
    [1, -1],
    [1, 1],
    [-1, -1],
    [1, 1],
    [-1, 1],
  ];
  const turn = (vector, axis) => vector.map((_, at) => vector[(at + 3 - axis) % 3]);
  const arrays = [
    faces.flatMap(({ axis, sign }) =>
      corners.flatMap(([u, v]) => turn([sign / 2, (u * sign) / 2, v / 2], axis)),
    ),
    faces.flatMap(({ axis, sign }) => corners.flatMap(() => turn([sign, 0, 0], axis))),
    vectors,
  ].map((numbers) => new Float32Array(numbers));
  const gltf = {
    asset: { version: '2.0' },
    extensionsUsed: ['EXT_mesh_gpu_instancing', 'KHR_materials_emissive_strength'],
    scenes: [{ nodes: [...nodes.keys()] }],
    nodes,
    meshes: materials.map((_, material) => ({
      primitives: [{ attributes: { POSITION: 0, NORMAL: 1 }, material }],
    })),
    materials,
    buffers: arrays.map(({ buffer, byteLength }) => ({
      byteLength,
      uri: `data:;base64,${new Uint8Array(buffer).toBase64()}`,
    })),
    bufferViews: arrays.map(({ byteLength }, buffer) => ({ buffer, byteLength })),
    accessors: arrays.map(({ length }, bufferView) => ({
      bufferView,
      count: length / 3,
      type: 'VEC3',
      componentType: 5126,
    })),
  };
  Object.assign(gltf.accessors[0], { min: [-0.5, -0.5, -0.5], max: [0.5, 0.5, 0.5] });
  return new Blob([JSON.stringify(gltf)]).arrayBuffer();
}

const WHITE = { pbrMetallicRoughness: { metallicFactor: 0 } };

/** `side`³ white unit cubes, two units apart. */
function cubeGrid(side) {
  const node = { mesh: 0, extensions: { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 2 } } } };
  return cubeFile(
    [node],
    [WHITE],
    Array.from({ length: 3 * side ** 3 }, (_, at) => 2 * (Math.floor(at / 3 / side ** (at % 3)) % side)),
  );
}

/** A floor with 100 pillars, under 1,000 small lamps whose radiance spans two decades. */
export function lampField() {
  // Multiples of irrational numbers scatter evenly.
  const place = (index, height) => [
    20 * ((index * 0.7548777) % 1) - 10,
    height,
    20 * ((index * 0.5698403) % 1) - 10,
  ];
  const lamps = Array.from({ length: 10 }, (_, kind) => ({
    pbrMetallicRoughness: { baseColorFactor: [0, 0, 0, 1], metallicFactor: 0 },
    emissiveFactor: [1, 0.5 + 0.05 * kind, 0.2 + 0.08 * kind],
    extensions: { KHR_materials_emissive_strength: { emissiveStrength: 2 * 100 ** (kind / 9) } },
  }));
  const nodes = [{ mesh: 0, translation: [0, -0.5, 0], scale: [24, 1, 24] }];
  for (let at = 0; at < 100; at++)
    nodes.push({ mesh: 0, translation: place(2000 + at, 0.5), scale: [0.5, 1, 0.5] });
  for (let at = 0; at < 1000; at++) {
    nodes.push({
      mesh: 1 + (at % 10),
      translation: place(at, 0.3 + 2 * ((at * Math.SQRT2) % 1)),
      scale: [0.04, 0.04, 0.04],
    });
  }
  return cubeFile(nodes, [WHITE, ...lamps]);
}

/** From the front and a little above, so that the model fills most of the height. */
export function framing({ min, max }) {
  const target = min.map((low, axis) => (low + max[axis]) / 2);
  const size = Math.hypot(...min.map((low, axis) => max[axis] - low));
  return { position: [0.3, 0.25, 0.65].map((share, axis) => target[axis] + share * size), target, fovY: 60 };
}

const SKY = 'env/noon_grass_1k.hdr';

/** One without a camera is framed by its bounds. */
export const SCENES = {
  sponza: {
    bytes: () => loadData('scenes/sponza.glb'),
    environment: SKY,
    camera: { position: [-10, 2, -0.3], target: [10, 3, -0.3], fovY: 60 },
  },
  dragon: { bytes: () => loadData('scenes/dragon.glb'), environment: SKY },
  staircase: {
    bytes: () => loadData('scenes/staircase.glb'),
    camera: { position: [0.0324, 1.5267, 4.882], target: [0.0248, 1.5718, 3.883], fovY: 60 },
  },
  cubes: { bytes: () => cubeGrid(47), environment: SKY },
  car: { bytes: () => loadData('gltf/ToyCar-meshopt-webp.glb'), environment: SKY },
  vase: { bytes: () => loadData('gltf/GlassVaseFlowers.glb'), environment: SKY },
  // Nothing was tuned on these two.
  sofa: { bytes: () => loadData('gltf/GlamVelvetSofa.glb'), environment: SKY },
  bottle: { bytes: () => loadData('gltf/WaterBottle-webp.glb'), environment: SKY },
};
