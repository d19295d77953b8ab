import { surface } from './shapes.js';

const FINISHES = {
  Copper: { baseColorFactor: [0.95, 0.55, 0.38, 1], roughnessFactor: 0.22 },
  Cobalt: { baseColorFactor: [0.03, 0.1, 0.55, 1], metallicFactor: 0, roughnessFactor: 0.08 },
  Chalk: { baseColorFactor: [0.85, 0.82, 0.76, 1], metallicFactor: 0, roughnessFactor: 0.9 },
};

/** The URL of a .gltf file: a fluted vase, with a material variant for each finish. */
export function vaseUrl() {
  const { positions, normals, indices } = surface(192, 48, (u, v) => {
    const turn = 2 * Math.PI * u;
    const outline = 0.085 + 0.045 * Math.sin(5.6 * v - 0.4);
    const radius = outline * (1 + 0.05 * Math.cos(16 * turn + 9 * v));
    return [radius * Math.sin(turn), 0.3 * v, radius * Math.cos(turn)];
  });
  const arrays = [new Float32Array(positions), new Float32Array(normals), new Uint32Array(indices)];
  const names = Object.keys(FINISHES);
  const mappings = names.map((_, at) => ({ material: at, variants: [at] }));
  const primitive = { attributes: { POSITION: 0, NORMAL: 1 }, indices: 2, material: 0 };
  const gltf = {
    asset: { version: '2.0' },
    extensionsUsed: ['KHR_materials_variants'],
    extensions: { KHR_materials_variants: { variants: names.map((name) => ({ name })) } },
    scenes: [{ nodes: [0] }],
    nodes: [{ name: 'Vase', mesh: 0 }],
    meshes: [{ primitives: [{ ...primitive, extensions: { KHR_materials_variants: { mappings } } }] }],
    materials: names.map((name) => ({ name, doubleSided: true, pbrMetallicRoughness: FINISHES[name] })),
    buffers: arrays.map((array) => ({
      byteLength: array.byteLength,
      uri: URL.createObjectURL(new Blob([array])),
    })),
    bufferViews: arrays.map(({ byteLength }, buffer) => ({ buffer, byteLength })),
    accessors: arrays.map(({ length }, bufferView) =>
      bufferView < 2
        ? { bufferView, count: length / 3, type: 'VEC3', componentType: 5126 }
        : { bufferView, count: length, type: 'SCALAR', componentType: 5125 },
    ),
  };
  return URL.createObjectURL(new Blob([JSON.stringify(gltf)]));
}
