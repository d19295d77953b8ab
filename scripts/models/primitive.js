export function accessor(document, type, numbers, Type = Float32Array) {
  return document.createAccessor().setType(type).setArray(new Type(numbers));
}

/** From a mesh of examples/shared/shapes.js. */
export function primitive(document, { positions, normals, uvs, indices }) {
  return document
    .createPrimitive()
    .setAttribute('POSITION', accessor(document, 'VEC3', positions))
    .setAttribute('NORMAL', accessor(document, 'VEC3', normals))
    .setAttribute('TEXCOORD_0', accessor(document, 'VEC2', uvs))
    .setIndices(accessor(document, 'SCALAR', indices, Uint16Array));
}
