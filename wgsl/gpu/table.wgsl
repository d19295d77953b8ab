// An array of vec4u, kept in the rows of an rgba32uint texture.

const RT_TABLE_WIDTH = 8192u;

fn rtTableCoords(address: u32) -> vec2u {
  return vec2u(address % RT_TABLE_WIDTH, address / RT_TABLE_WIDTH);
}

fn rtTableLoad(table: texture_2d<u32>, address: u32) -> vec4u {
  return textureLoad(table, rtTableCoords(address), 0);
}
