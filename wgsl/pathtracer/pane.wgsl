// A BSDF sample never finds a punctual light, so a window or a lamp's glass would block it altogether.
// Smooth, thin glass bends nothing, and lets these lights' shadow rays through instead.
#import pathtracer/fresnel
#import pathtracer/ggx
#import scene/surface

// The tMin that marks those rays.
const RT_TO_PUNCTUAL_LIGHT = 1e-30;

// What a surface passes straight on.
fn rtPaneTransmittance(ray: RtRay, hit: RtHit) -> vec3f {
  let material = rtSceneMaterial(hit);
  let surface = rtUntextured(material);
  if surface.transmission == 0.0 || surface.solid { return vec3f(0.0); }
  let triangle = rtHitTriangle(hit);
  let finish = rtMaterialTexel(material, RT_TEXTURE_METALLIC_ROUGHNESS, triangle, hit.barycentrics);
  // Rough glass takes light samples of its own.
  if !rtIsMirror(vec2f(rtSquare(surface.roughness * finish.g))) { return vec3f(0.0); }
  let share = rtMaterialTexel(material, RT_TEXTURE_TRANSMISSION, triangle, hit.barycentrics).r;
  let tint = rtMaterialTexel(material, RT_TEXTURE_BASE_COLOR, triangle, hit.barycentrics) * rtVertexColor(triangle, hit.barycentrics);
  let reflected = surface.specular * rtFresnel(abs(dot(hit.normal, normalize(ray.direction))), surface.ior);
  return surface.baseColor * tint.rgb * surface.transmission * share * (1.0 - surface.metallic * finish.b) * (1.0 - reflected);
}
