// What a material is at one point of a surface, after textures and vertex colours.
// The parameters are those of glTF 2.0 and its KHR_materials extensions. Colours are linear.

// A scene turns off the lobes that none of its materials use; their parameters then keep the
// values of rtDefaultSurface().
override RT_USE_TRANSMISSION: bool = true;
override RT_USE_VOLUME: bool = true;
override RT_USE_DISPERSION: bool = true;
override RT_USE_CLEARCOAT: bool = true;
override RT_USE_SHEEN: bool = true;
override RT_USE_IRIDESCENCE: bool = true;
override RT_USE_ANISOTROPY: bool = true;
override RT_USE_DIFFUSE_TRANSMISSION: bool = true;
override RT_USE_UNLIT: bool = true;
override RT_USE_SHADOW_CATCHER: bool = true;

struct RtSurface {
  baseColor: vec3f,
  // Coverage: 1 for opaque materials, 0 or 1 for masked ones.
  alpha: f32,
  // Radiance, the same on both sides.
  emission: vec3f,
  metallic: f32,
  // Perceptual: the GGX width is its square.
  roughness: f32,
  // At least 1.
  ior: f32,
  specular: f32,
  // May exceed 1: the reflectance at normal incidence is min(specularColor * f0(ior), 1).
  specularColor: vec3f,

  // Unit vectors in world space, turned to the side that the ray came from. A smooth or mapped
  // normal can still point away from the ray.
  normal: vec3f,
  clearcoatNormal: vec3f,
  // Perpendicular to `normal`. Anisotropy stretches the highlight along it.
  tangent: vec3f,

  transmission: f32,
  // True where the surface bounds a volume and refracts; false for a thin wall.
  solid: bool,
  // Of the volume, per world unit: a path of length d keeps exp(-absorption * d).
  absorption: vec3f,
  // 20 over the Abbe number.
  dispersion: f32,
  clearcoat: f32,
  clearcoatRoughness: f32,
  sheenColor: vec3f,
  sheenRoughness: f32,
  iridescence: f32,
  iridescenceIor: f32,
  // Nanometres.
  iridescenceThickness: f32,
  anisotropy: f32,
  diffuseTransmission: f32,
  diffuseTransmissionColor: vec3f,

  unlit: bool,
  shadowCatcher: bool,
  // When false, and the surface is not solid, the camera sees through its back.
  doubleSided: bool,
}

// A white, rough dielectric that faces +Z.
fn rtDefaultSurface() -> RtSurface {
  var surface: RtSurface;
  surface.baseColor = vec3f(1);
  surface.alpha = 1.0;
  surface.roughness = 1.0;
  surface.ior = 1.5;
  surface.specular = 1.0;
  surface.specularColor = vec3f(1);
  surface.normal = vec3f(0, 0, 1);
  surface.clearcoatNormal = vec3f(0, 0, 1);
  surface.tangent = vec3f(1, 0, 0);
  surface.iridescenceIor = 1.3;
  surface.iridescenceThickness = 400.0;
  surface.diffuseTransmissionColor = vec3f(1);
  return surface;
}
