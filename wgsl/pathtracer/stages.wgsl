// The path tracer's stages of the ray pipeline.
#import pathtracer/background
#import pathtracer/camera
#import pathtracer/shade

// On where the film has outputs for the first hit's albedo and for its normal and distance.
override RT_USE_GUIDES: bool = false;
const RT_OUTPUT_ALBEDO = 1u;
const RT_OUTPUT_NORMAL = 2u;

fn raygen(id: vec3u) {
  let jitter = select(vec2f(0.5), rtDrawOnce(RT_DRAW_PIXEL), rtPath.probe == RT_PROBE_OFF);
  let uv = (vec2f(id.xy) + jitter) / vec2f(rtLaunchSize().xy);
  let ray = rtCameraRay(rtPath.camera, uv, rtDrawOnce(RT_DRAW_LENS));
  rtEmitPrimaryRay(ray, rtPackPath(RtPathState(vec3f(1.0), RT_MIRROR_PDF, 0u, 0u, vec3f(0.0))));
}

fn anyHit(ray: RtRay, hit: RtHit) -> bool {
  let alpha = rtSceneAlpha(hit);
  if alpha >= 1.0 || alpha <= 0.0 { return alpha > 0.0; }
  if rtIsShadowRay() {
    rtAttenuate(vec3f(1.0 - alpha));
    return false;
  }
  if rtPath.probe != RT_PROBE_OFF { return alpha >= 0.5; }
  // The golden ratio spreads a pixel's samples evenly over the two outcomes.
  let start = rtHashWith(rtHashWith(rtPixelSeed() + rtDepth(), hit.instance), hit.primitive + (hit.geometry << 20u));
  return rtUnitFloat(start + rtSampleIndex() * 0x9e3779b9u) < alpha;
}

fn rtEmission(ray: RtRay, hit: RtHit, surface: RtSurface, path: RtPathState) -> vec3f {
  if RT_USE_UNLIT && surface.unlit { return surface.baseColor; }
  if !RT_USE_LIGHTS || rtDepth() == 0u || rtMax3(surface.emission) <= 0.0 { return surface.emission; }
  let record = rtSceneEmitter(hit);
  if record == RT_NO_EMITTER { return surface.emission; }
  return surface.emission * rtMisWeight(path.pdf, rtEmitterPdf(rtReceiver(ray.origin, path), record, ray.direction, hit.t));
}

fn closestHit(ray: RtRay, hit: RtHit, payload: RtPathPayload) {
  if rtPath.probe != RT_PROBE_OFF {
    let identity = vec3f(f32(hit.instance + 1u), f32(hit.geometry), hit.t);
    rtAccumulate(select(hit.position, identity, rtPath.probe == RT_PROBE_IDENTITY));
    return;
  }
  var path = rtUnpackPath(payload);
  let surface = rtSceneSurface(hit);
  if RT_USE_SHADOW_CATCHER && rtDepth() == 0u && rtCatches(ray, hit, surface) { return; }
  if RT_USE_GUIDES && rtDepth() == 0u {
    rtAccumulateTo(RT_OUTPUT_ALBEDO, vec4f(surface.baseColor, 1.0));
    rtAccumulateTo(RT_OUTPUT_NORMAL, vec4f(surface.normal, hit.t));
  }
  if RT_USE_VOLUME && rtDepth() > 0u {
    // The back of a solid says exactly what the ray came through.
    path.throughput *= exp(-hit.t * select(path.absorption, surface.absorption, surface.solid && !hit.frontFace));
  }
  let emission = rtEmission(ray, hit, surface, path);
  if rtMax3(emission) > 0.0 { rtAccumulate(rtClamped(path.throughput * emission, rtDepth())); }
  if rtDepth() < rtPath.maxBounces && !(RT_USE_UNLIT && surface.unlit) { rtShade(ray, hit, surface, path); }
}

fn miss(ray: RtRay, payload: RtPathPayload) {
  if rtPath.probe != RT_PROBE_OFF { return; }
  let path = rtUnpackPath(payload);
  if rtDepth() == 0u {
    let ground = rtGroundDistance(ray);
    if RT_USE_SHADOW_CATCHER && ground < RT_FAR {
      rtCatchOnGround(ray, ground);
    } else {
      rtShowBackground(rtBackground(ray.direction));
    }
  } else if RT_USE_SHADOW_CATCHER && (path.flags & RT_PATH_CATCHER) != 0u {
    rtShowBackground(path.throughput);
  } else {
    let sky = rtSkyAt(rtSkyUv(rtPath.sky, ray.direction));
    let weight = rtMisWeight(path.pdf, rtLightKindOdds(ray.origin).x * sky.a);
    rtAccumulate(rtClamped(path.throughput * sky.rgb * weight, rtDepth()));
  }
}
