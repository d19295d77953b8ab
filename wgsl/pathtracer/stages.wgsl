// The path tracer's stages of the ray pipeline.
#import pathtracer/background
#import pathtracer/camera
#import pathtracer/shade

override RT_USE_CATCHERS = RT_USE_SHADOW_CATCHER || RT_USE_GROUND;

fn rtRaygen(id: vec3u) {
  let dice = rtDice();
  let isCentred = rtPath.probe >= RT_PROBE_DEPTH;
  let uv = (vec2f(id.xy) + select(rtDrawOnce(dice, RT_DRAW_PIXEL), vec2f(0.5), isCentred)) / vec2f(rtLaunchSize().xy);
  let ray = rtCameraRay(rtPath.camera, uv, select(rtDrawOnce(dice, RT_DRAW_LENS), vec2f(0.0), isCentred));
  var options = rtRayOptions();
  options.flags = select(RT_RAY_NONE, RT_RAY_CULL_BACK, rtPath.cullsBacks != 0u);
  rtEmitRayWith(ray, rtPackPath(RtPathState(vec3f(1.0), RT_MIRROR_PDF, 0u, 0u, vec3f(0.0))), options);
}

fn rtAnyHit(ray: RtRay, hit: RtHit) -> bool {
  let alpha = rtSceneAlpha(hit);
  if rtIsShadowRay() {
    var passed = vec3f(1.0 - alpha);
    if RT_USE_LIGHTS && RT_USE_TRANSMISSION && ray.tMin > 0.0 { passed += alpha * rtPaneTransmittance(ray, hit); }
    rtAttenuate(passed);
    return rtMax3(passed) <= 0.0;
  }
  if alpha >= 1.0 || alpha <= 0.0 { return alpha > 0.0; }
  if rtPath.probe >= RT_PROBE_DEPTH { return alpha >= 0.5; }
  let dice = rtDice();
  // The golden ratio spreads a pixel's samples evenly over the two outcomes.
  let start = rtHashWith(rtHashWith(dice.seed + rtDepth(), hit.instance), hit.primitive + (hit.geometry << 20u));
  return rtUnitFloat(start + dice.sample * 0x9e3779b9u) < alpha;
}

fn rtEmission(ray: RtRay, hit: RtHit, surface: RtSurface, path: RtPathState) -> vec3f {
  if RT_USE_UNLIT && surface.unlit { return surface.baseColor; }
  if !RT_USE_LIGHTS || rtDepth() == 0u || rtMax3(surface.emission) <= 0.0 { return surface.emission; }
  let record = rtSceneEmitter(hit);
  if record == RT_NO_EMITTER { return surface.emission; }
  return surface.emission * rtMisWeight(path.pdf, rtEmitterPdf(rtReceiver(ray.origin, path), record, ray.direction, hit.t));
}

fn rtProbed(hit: RtHit, surface: RtSurface) -> vec3f {
  switch rtPath.probe {
    case RT_PROBE_ALBEDO: { return surface.baseColor; }
    case RT_PROBE_NORMAL: { return surface.normal; }
    case RT_PROBE_DEPTH: { return vec3f(hit.t); }
    case RT_PROBE_INSTANCE: { return vec3f(vec3u(hit.instance, hit.geometry, hit.primitive)); }
    default: { return hit.position; }
  }
}

fn rtClosestHit(ray: RtRay, hit: RtHit, payload: RtPathPayload) {
  var path = rtUnpackPath(payload);
  if RT_USE_CATCHERS && (path.flags & RT_PATH_CATCHER) != 0u { return; }
  let surface = rtSceneSurface(hit);
  if rtPath.probe != RT_PROBE_OFF {
    rtAccumulate(rtProbed(hit, surface));
    return;
  }
  if RT_USE_CATCHERS && rtDepth() == 0u && rtCatches(ray, hit, surface) { return; }
  if rtPath.hasGuides != 0u && rtDepth() == 0u {
    rtGuide(surface.baseColor + surface.emission, 1.0);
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

fn rtMiss(ray: RtRay, payload: RtPathPayload) {
  let path = rtUnpackPath(payload);
  if rtPath.probe != RT_PROBE_OFF {
    rtAccumulateTo(0u, vec4f(vec3f(select(0.0, -1.0, rtPath.probe == RT_PROBE_INSTANCE)), 1.0));
  } else if rtDepth() == 0u {
    let behind = rtBackground(ray.direction);
    rtGuide(behind, 0.0);
    let ground = rtGroundDistance(ray);
    if RT_USE_GROUND && ground < RT_FAR {
      rtCatchShadow(rtGroundPoint(ray, ground), vec3f(0.0, 1.0, 0.0), behind);
    } else {
      rtShowBackground(behind);
    }
  } else if RT_USE_CATCHERS && (path.flags & RT_PATH_CATCHER) != 0u {
    rtShowBackground(path.throughput);
  } else {
    rtAccumulate(rtClamped(rtEscaped(ray, path), rtDepth()));
  }
}
