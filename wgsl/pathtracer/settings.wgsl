// Everything that a path needs to know about the view and the lights. Positions are relative to the
// scene's origin.

const RT_PERSPECTIVE = 0u;
const RT_ORTHOGRAPHIC = 1u;
const RT_PANORAMIC = 2u;

struct RtCamera {
  position: vec3f,
  projection: u32,
  right: vec3f,
  lensRadius: f32,
  up: vec3f,
  focusDistance: f32,
  forward: vec3f,
  // The view's rectangle, one unit ahead for a perspective camera.
  centre: vec2f,
  halfExtent: vec2f,
}

struct RtSky {
  // Texel to radiance.
  tint: vec3f,
  mean: f32,
  // The cosine and sine of its rotation.
  turn: vec2f,
  inverseImportance: f32,
  // The heap address and length of the sampling table. An even sky has none.
  table: u32,
  entries: u32,
  // Roughly what it puts on an open surface.
  irradiance: f32,
}

struct RtLights {
  // Of the tree's root: its bounding sphere, total intensity and link.
  centre: vec3f,
  radius: f32,
  power: f32,
  root: u32,
  // Heap addresses.
  nodes: u32,
  records: u32,
  // The directional lights are the last records.
  firstSun: u32,
  suns: u32,
  sunIrradiance: f32,
}

// A probe reports on the first hit in place of radiance.
const RT_PROBE_OFF = 0u;
const RT_PROBE_ALBEDO = 1u;
const RT_PROBE_NORMAL = 2u;
// These cannot be averaged, so their rays go through the centres of the pixels and of the lens.
const RT_PROBE_DEPTH = 3u;
// Instance, geometry and primitive.
const RT_PROBE_INSTANCE = 4u;
const RT_PROBE_POSITION = 5u;

// The denoiser's outputs of the film: albedo with coverage, and normal with distance.
const RT_OUTPUT_ALBEDO = 1u;
const RT_OUTPUT_NORMAL = 2u;

struct RtPathSettings {
  camera: RtCamera,
  sky: RtSky,
  // What camera rays see where they hit nothing, unless the picture is transparent there.
  backdrop: RtSky,
  lights: RtLights,
  isTransparent: u32,
  // Where no surface gives off light, a path's last ray only asks if the sky is in view, as a shadow ray does.
  endsWithShadow: u32,
  hasGuides: u32,
  probe: u32,
  seed: u32,
  maxBounces: u32,
  // The most that one indirect sample may add.
  clampIndirect: f32,
  // The height of the plane that catches shadows; below -1e29 for none.
  ground: f32,
  // Whether the camera sees through the backs of single-sided surfaces.
  cullsBacks: u32,
}

var<uniform> rtPath: RtPathSettings;

// Off where the scene has no emissive triangle and no punctual light.
override RT_USE_LIGHTS: bool = true;
override RT_USE_GROUND: bool = true;
