// The hook through which a user's WGSL computes a material's parameters.

#import scene/frame
#import scene/parameters

override RT_USE_PROGRAM: bool = false;

struct RtSurfacePoint {
  // The material's `program` and `programInputs`.
  program: u32,
  inputs: vec4f,
  // In world space, less `scene.origin`.
  position: vec3f,
  objectPosition: vec3f,
  // Tangent, bitangent and smooth normal in world space, turned to the side that the ray came from.
  frame: mat3x3f,
  uv0: vec2f,
  uv1: vec2f,
  // White where the mesh has no colours.
  color: vec4f,
  frontFace: bool,
  // As `node.id` in JavaScript, and the index in the TLAS.
  node: u32,
  instance: u32,
}

// Called for materials whose `program` is not 0, with what their numbers and textures give. `surface.alpha` is
// the opacity before the alpha mode applies.
@weak fn rtMaterial(point: RtSurfacePoint, surface: RtSurface) -> RtSurface {
  return surface;
}

// Brings what a program returned into the ranges that the material model relies on.
fn rtWithinRange(given: RtSurface, fallbackNormal: vec3f) -> RtSurface {
  var surface = given;
  surface.baseColor = saturate(given.baseColor);
  surface.emission = max(given.emission, vec3f());
  surface.metallic = saturate(given.metallic);
  surface.roughness = saturate(given.roughness);
  surface.ior = max(given.ior, 1);
  surface.specular = saturate(given.specular);
  surface.specularColor = max(given.specularColor, vec3f());
  surface.normal = rtUnitOr(given.normal, fallbackNormal);
  surface.clearcoatNormal = rtUnitOr(given.clearcoatNormal, fallbackNormal);
  surface.tangent = rtBasisToward(surface.normal, given.tangent)[0];
  surface.transmission = saturate(given.transmission);
  surface.absorption = max(given.absorption, vec3f());
  surface.clearcoat = saturate(given.clearcoat);
  surface.clearcoatRoughness = saturate(given.clearcoatRoughness);
  surface.sheenColor = saturate(given.sheenColor);
  surface.sheenRoughness = saturate(given.sheenRoughness);
  surface.iridescence = saturate(given.iridescence);
  surface.iridescenceIor = max(given.iridescenceIor, 1);
  surface.anisotropy = saturate(given.anisotropy);
  surface.diffuseTransmission = saturate(given.diffuseTransmission);
  surface.diffuseTransmissionColor = saturate(given.diffuseTransmissionColor);
  return surface;
}
