// A scene's materials in the heap.
//
// An instance's custom index is the address of one record for each of its geometries:
// - the address of the material, with RT_MATERIAL_TINTED where the instances have colours;
// - with the next, where its triangles are among the emitters: first + instance * stride + primitive;
// - that stride, or 0 where they are not sampled as lights;
// - the id of the node.
// Before tinted records stands the number of their first instance, and before that the colours, last first.
// A material is a header (flags, a bit for each texture that it has, its id), then its numbers in the order of
// `Factors` in crate/scene, then two texels for each texture slot.

#import bvh/vertex
#import gpu/heap

const RT_MATERIAL_MASK = 1u;
const RT_MATERIAL_BLEND = 2u;
const RT_MATERIAL_DOUBLE_SIDED = 4u;
const RT_MATERIAL_UNLIT = 8u;
const RT_MATERIAL_SHADOW_CATCHER = 16u;
const RT_MATERIAL_PROGRAM = 32u;
const RT_MATERIAL_TINTED = 0x80000000u;

const RT_ROW_BASE_COLOR = 1u;
const RT_ROW_METALLIC = 2u;
const RT_ROW_EMISSIVE = 3u;
const RT_ROW_SPECULAR = 4u;
const RT_ROW_TRANSMISSION = 5u;
const RT_ROW_ATTENUATION = 6u;
const RT_ROW_CLEARCOAT = 7u;
const RT_ROW_SHEEN = 8u;
const RT_ROW_IRIDESCENCE = 9u;
const RT_ROW_DIFFUSE_TRANSMISSION = 10u;
const RT_ROW_PROGRAM_INPUTS = 11u;
const RT_ROW_LAST = 12u;
const RT_ROW_TEXTURES = 13u;

const RT_TEXTURE_BASE_COLOR = 0u;
const RT_TEXTURE_METALLIC_ROUGHNESS = 1u;
const RT_TEXTURE_NORMAL = 2u;
const RT_TEXTURE_EMISSIVE = 3u;
const RT_TEXTURE_SPECULAR = 4u;
const RT_TEXTURE_SPECULAR_COLOR = 5u;
const RT_TEXTURE_GLOSSINESS = 6u;
const RT_TEXTURE_TRANSMISSION = 7u;
const RT_TEXTURE_CLEARCOAT = 8u;
const RT_TEXTURE_CLEARCOAT_ROUGHNESS = 9u;
const RT_TEXTURE_CLEARCOAT_NORMAL = 10u;
const RT_TEXTURE_SHEEN_COLOR = 11u;
const RT_TEXTURE_SHEEN_ROUGHNESS = 12u;
const RT_TEXTURE_IRIDESCENCE = 13u;
const RT_TEXTURE_IRIDESCENCE_THICKNESS = 14u;
const RT_TEXTURE_ANISOTROPY = 15u;
const RT_TEXTURE_DIFFUSE_TRANSMISSION = 16u;
const RT_TEXTURE_DIFFUSE_TRANSMISSION_COLOR = 17u;
const RT_TEXTURE_OPACITY = 18u;
const RT_TEXTURE_ROUGHNESS = 19u;
const RT_TEXTURE_METALLIC = 20u;

struct RtMaterial {
  address: u32,
  flags: u32,
  // Bit n is set where slot n has a texture.
  textures: u32,
  // As in JavaScript: `material.id` and `node.id`.
  id: u32,
  node: u32,
}

// One slot of a material.
struct RtMaterialTexture {
  // The columns of the matrix for texture coordinates.
  matrix: vec4f,
  offset: vec2f,
  // For rtHeapSample and its kin.
  image: u32,
  // RT_UV0 or RT_UV1.
  coordinates: u32,
}

fn rtMaterialAt(address: u32) -> RtMaterial {
  let record = rtHeapTexel(address);
  let tinted = record.x & RT_MATERIAL_TINTED;
  let header = rtHeapTexel(record.x - tinted);
  return RtMaterial(record.x - tinted, header.x | tinted, header.y, header.z, record.w);
}

fn rtSceneMaterial(hit: RtHit) -> RtMaterial {
  return rtMaterialAt(hit.customIndex + hit.geometry);
}

fn rtMaterialRow(material: RtMaterial, row: u32) -> vec4f {
  return bitcast<vec4f>(rtHeapTexel(material.address + row));
}

fn rtHasTexture(material: RtMaterial, slot: u32) -> bool {
  return (material.textures & (1u << slot)) != 0;
}

fn rtMaterialTexture(material: RtMaterial, slot: u32) -> RtMaterialTexture {
  let row = RT_ROW_TEXTURES + 2 * slot;
  let rest = rtHeapTexel(material.address + row + 1);
  return RtMaterialTexture(rtMaterialRow(material, row), bitcast<vec2f>(rest.xy), rest.z, rest.w);
}

fn rtSampleTexture(texture: RtMaterialTexture, uv: vec2f) -> vec4f {
  return rtHeapSample(texture.image, texture.matrix.xy * uv.x + texture.matrix.zw * uv.y + texture.offset);
}

// One texture of a material at a point of a triangle; white where it has none.
fn rtMaterialTexel(material: RtMaterial, slot: u32, triangle: RtTriangle, barycentrics: vec2f) -> vec4f {
  if !rtHasTexture(material, slot) {
    return vec4f(1);
  }
  let texture = rtMaterialTexture(material, slot);
  return rtSampleTexture(texture, rtInterpolate(triangle, texture.coordinates, barycentrics).xy);
}

fn rtVertexColor(triangle: RtTriangle, barycentrics: vec2f) -> vec4f {
  if !rtHasAttribute(triangle, RT_COLOR) {
    return vec4f(1);
  }
  return saturate(rtInterpolate(triangle, RT_COLOR, barycentrics));
}

fn rtInstanceColor(material: RtMaterial, instance: u32) -> vec3f {
  if (material.flags & RT_MATERIAL_TINTED) == 0 {
    return vec3f(1);
  }
  let before = rtCustomIndex(instance) - 1;
  return saturate(bitcast<vec3f>(rtHeapTexel(before - 1 - (instance - rtHeapTexel(before).x)).xyz));
}

// What the material's alpha mode makes of an opacity.
fn rtCoverage(material: RtMaterial, opacity: f32) -> f32 {
  if (material.flags & RT_MATERIAL_MASK) != 0 {
    return step(rtMaterialRow(material, RT_ROW_TRANSMISSION).w, opacity);
  }
  return select(1, saturate(opacity), (material.flags & RT_MATERIAL_BLEND) != 0);
}
