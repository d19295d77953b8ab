/** Writes a small glTF document and its buffer. */
export class Draft {
  json = {
    asset: { version: '2.0' },
    bufferViews: [],
    accessors: [],
    nodes: [{ name: 'Square', mesh: 0 }],
    meshes: [],
  };
  #arrays = [];

  /** One square from -1 to 1 that faces +Z. */
  constructor() {
    const POSITION = this.add('VEC3', [-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0]);
    const TEXCOORD_0 = this.add('VEC2', [0, 1, 1, 1, 0, 0, 1, 0]);
    this.primitive = { attributes: { POSITION, TEXCOORD_0 }, mode: 5 };
    this.json.meshes.push({ primitives: [this.primitive] });
  }

  /** Returns a new accessor of floats. */
  add(type, numbers) {
    const { bufferViews, accessors } = this.json;
    const bufferView =
      bufferViews.push({ buffer: 0, byteOffset: this.buffer.size, byteLength: 4 * numbers.length }) - 1;
    this.#arrays.push(new Float32Array(numbers));
    const count = numbers.length / { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 }[type];
    return accessors.push({ bufferView, type, componentType: 5126, count }) - 1;
  }

  /** A mesh of indexed triangles. */
  addMesh({ positions, indices }) {
    const POSITION = this.add('VEC3', positions);
    // The bits of the indices, which `add` copies as they are.
    const accessor = this.add('SCALAR', new Float32Array(indices.buffer));
    this.json.accessors[accessor].componentType = 5125;
    return this.json.meshes.push({ primitives: [{ attributes: { POSITION }, indices: accessor }] }) - 1;
  }

  /** Gives the square a base colour texture. */
  paint(uri) {
    const materials = [{ name: 'Paint', pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }];
    Object.assign(this.json, { materials, textures: [{ source: 0 }], images: [{ uri }] });
    this.primitive.material = 0;
    return this;
  }

  get buffer() {
    return new Blob(this.#arrays);
  }

  text(uri = 'model.bin') {
    return JSON.stringify({ ...this.json, buffers: [{ uri, byteLength: this.buffer.size }] });
  }

  files(others = {}) {
    return new Map(
      Object.entries({ 'model.gltf': new Blob([this.text()]), 'model.bin': this.buffer, ...others }),
    );
  }
}

export function png(color, width = 2, height = width) {
  const canvas = new OffscreenCanvas(width, height);
  Object.assign(canvas.getContext('2d'), { fillStyle: color }).fillRect(0, 0, width, height);
  return canvas.convertToBlob();
}
