// What a scene's surfaces are made of, for any stage that traces `scene.tlas`.

#import scene/frame
#import scene/program
#import scene/textured

const RT_NO_EMITTER = 0xffffffffu;

// Callers name the switch again where the linker should drop their branch.
fn rtHasProgram(material: RtMaterial) -> bool {
  return RT_USE_PROGRAM && (material.flags & RT_MATERIAL_PROGRAM) != 0;
}

// The texture coordinates that a material's tangents follow.
fn rtTangentCoordinates(material: RtMaterial) -> u32 {
  let slots = material.textures & ((1u << RT_TEXTURE_NORMAL) | (1u << RT_TEXTURE_CLEARCOAT_NORMAL) | (1u << RT_TEXTURE_ANISOTROPY));
  if slots == 0 {
    return RT_UV0;
  }
  return rtMaterialTexture(material, firstTrailingBit(slots)).coordinates;
}

fn rtSurfaceAt(material: RtMaterial, site: RtSite) -> RtSurface {
  var uv0: vec2f;
  var uv1: vec2f;
  if material.textures != 0 || rtHasProgram(material) {
    uv0 = rtInterpolate(site.triangle, RT_UV0, site.barycentrics).xy;
    uv1 = rtInterpolate(site.triangle, RT_UV1, site.barycentrics).xy;
  }
  var surface = rtTextured(material, uv0, uv1);
  let color = rtVertexColor(site.triangle, site.barycentrics);
  surface.baseColor *= color.rgb * rtInstanceColor(material, site.instance);
  surface.alpha *= color.a;

  let normal = rtSmoothNormal(site);
  var frame = rtBasis(normal);
  let isTilted = any(surface.normal.xy != vec2f()) || any(surface.clearcoatNormal.xy != vec2f());
  if isTilted || surface.anisotropy > 0 || rtHasProgram(material) {
    frame = rtTangentFrame(site, normal, rtTangentCoordinates(material));
  }
  frame *= select(-1.0, 1.0, site.frontFace);
  // A normal map cannot point into its surface.
  surface.normal = rtUnitOr(frame * vec3f(surface.normal.xy, max(surface.normal.z, 0)), frame[2]);
  surface.clearcoatNormal = rtUnitOr(frame * vec3f(surface.clearcoatNormal.xy, max(surface.clearcoatNormal.z, 0)), frame[2]);
  surface.tangent = rtBasisToward(surface.normal, frame * surface.tangent)[0];

  if RT_USE_PROGRAM && rtHasProgram(material) {
    let point = RtSurfacePoint(
      u32(rtMaterialRow(material, RT_ROW_LAST).y), rtMaterialRow(material, RT_ROW_PROGRAM_INPUTS),
      site.position, rtInterpolate(site.triangle, RT_POSITION, site.barycentrics).xyz, frame,
      uv0, uv1, color, site.frontFace, material.node, site.instance,
    );
    surface = rtWithinRange(rtMaterial(point, surface), frame[2]);
  }
  surface.alpha = rtCoverage(material, surface.alpha);
  return surface;
}

// Every parameter of the material at a hit.
fn rtSceneSurface(hit: RtHit) -> RtSurface {
  return rtSurfaceAt(rtSceneMaterial(hit), rtHitSite(hit));
}

// As `alpha` of the surface, for a material without a program.
fn rtPlainAlpha(material: RtMaterial, triangle: RtTriangle, barycentrics: vec2f) -> f32 {
  if (material.flags & (RT_MATERIAL_MASK | RT_MATERIAL_BLEND)) == 0 {
    return 1;
  }
  var opacity = rtMaterialRow(material, RT_ROW_BASE_COLOR).a * rtVertexColor(triangle, barycentrics).a;
  const slots = (1u << RT_TEXTURE_BASE_COLOR) | (1u << RT_TEXTURE_OPACITY);
  for (var left = material.textures & slots; left != 0; left &= left - 1) {
    let slot = firstTrailingBit(left);
    let texel = saturate(rtMaterialTexel(material, slot, triangle, barycentrics));
    opacity *= select(texel.a, texel.g, slot == RT_TEXTURE_OPACITY);
  }
  return rtCoverage(material, opacity);
}

// Only the coverage at a hit, for any-hit stages.
fn rtSceneAlpha(hit: RtHit) -> f32 {
  let material = rtSceneMaterial(hit);
  if RT_USE_PROGRAM && rtHasProgram(material) {
    return rtSurfaceAt(material, rtHitSite(hit)).alpha;
  }
  return rtPlainAlpha(material, rtHitTriangle(hit), hit.barycentrics);
}

// The place of the triangle among those that are sampled as lights, or RT_NO_EMITTER.
fn rtSceneEmitter(hit: RtHit) -> u32 {
  let record = rtHeapTexel(hit.customIndex + hit.geometry);
  return select(record.y + hit.instance * record.z + hit.primitive, RT_NO_EMITTER, record.z == 0);
}

// The radiance from a point of a triangle, times its coverage.
fn rtSceneEmission(instance: u32, geometry: u32, primitive: u32, barycentrics: vec2f) -> vec3f {
  let material = rtMaterialAt(rtCustomIndex(instance) + geometry);
  let triangle = rtTriangle(instance, geometry, primitive);
  if RT_USE_PROGRAM && rtHasProgram(material) {
    let surface = rtSurfaceAt(material, rtTriangleSite(instance, triangle, barycentrics));
    return surface.emission * surface.alpha;
  }
  let emissive = rtMaterialRow(material, RT_ROW_EMISSIVE);
  let texel = rtMaterialTexel(material, RT_TEXTURE_EMISSIVE, triangle, barycentrics);
  return emissive.rgb * emissive.a * max(texel.rgb, vec3f()) * rtPlainAlpha(material, triangle, barycentrics);
}
