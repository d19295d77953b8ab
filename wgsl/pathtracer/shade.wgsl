// One scattering event: a light sample, and the next ray of the path.
#import pathtracer/lights
#import pathtracer/path
#import pathtracer/scatter

// Light that reaches the camera after `bounces` scattering events.
fn rtClamped(radiance: vec3f, bounces: u32) -> vec3f {
  if bounces < 2u { return radiance; }
  return radiance * min(1.0, rtPath.clampIndirect / max(rtMax3(radiance), 1e-20));
}

fn rtReceiver(position: vec3f, path: RtPathState) -> RtReceiver {
  return RtReceiver(position, select(rtUnpackNormal(path.normal), vec3f(0.0), (path.flags & RT_PATH_TWO_SIDED) != 0u));
}

// The absorption that a ray meets as it leaves the hit along `direction`.
fn rtAbsorptionToward(direction: vec3f, bsdf: RtBsdf, outside: bool, current: vec3f) -> vec3f {
  if !RT_USE_VOLUME || !bsdf.surface.solid { return current; }
  let crosses = dot(direction, bsdf.plane) < 0.0;
  if crosses == outside { return bsdf.surface.absorption; }
  return select(current, vec3f(0.0), crosses);
}

fn rtShade(ray: RtRay, hit: RtHit, material: RtSurface, arriving: RtPathState) {
  var path = arriving;
  var surface = material;
  let view = -ray.direction;
  let plane = select(-hit.normal, hit.normal, dot(hit.normal, view) > 0.0);
  if RT_USE_DISPERSION && surface.dispersion > 0.0 && rtRefracts(surface) {
    let wavelength = rtDrawOnce(RT_DRAW_WAVELENGTH).x;
    surface.ior = rtDispersedIor(surface.ior, surface.dispersion, wavelength);
    if (path.flags & RT_PATH_DISPERSED) == 0u { path.throughput *= rtDispersionTint(wavelength); }
    path.flags |= RT_PATH_DISPERSED;
  }
  let bsdf = rtBsdf(surface, plane, view, hit.frontFace, vec4f(rtDraw(RT_DRAW_FACET), rtDraw(RT_DRAW_COAT)));
  let choices = rtDraw(RT_DRAW_CHOICES);
  let scatter = rtSampleBsdf(bsdf, choices.x, rtDraw(RT_DRAW_DIRECTION));

  // The next hit weighs its emission from the ray's origin and this normal, so the light sample does too.
  let isTwoSided = rtScattersBack() && surface.transmission + surface.diffuseTransmission > 0.0;
  path.normal = rtPackNormal(plane);
  path.flags = (path.flags & ~RT_PATH_TWO_SIDED) | select(0u, RT_PATH_TWO_SIDED, isTwoSided);
  let light = rtSampleLight(rtReceiver(hit.position, path), choices.y, rtDraw(RT_DRAW_LIGHT));
  if rtMax3(light.weight) > 0.0 {
    var radiance = path.throughput * light.weight * rtEvaluateBsdf(bsdf, light.direction, light.pdf);
    var shadow = RtRay(rtOffsetOrigin(hit, light.direction), 0.0, light.direction, RT_FAR);
    if RT_USE_LIGHTS && light.distance < RT_FAR {
      radiance *= exp(-light.distance * rtAbsorptionToward(light.direction, bsdf, hit.frontFace, path.absorption));
      shadow.direction = light.direction * light.distance + (hit.position - shadow.origin);
      shadow.tMax = 0.9999;
    }
    if rtMax3(radiance) > 0.0 { rtEmitShadowRay(shadow, rtClamped(radiance, rtDepth() + 1u)); }
  }

  path.throughput *= scatter.weight;
  path.pdf = scatter.pdf;
  path.absorption = rtAbsorptionToward(scatter.direction, bsdf, hit.frontFace, path.absorption);
  // A sharp reflection is not cut short for being dim: it was sampled often because it shows bright things.
  let survival = min(1.0, rtMax3(path.throughput) / select(rtPath.roulette, 1e-4, rtDepth() == 0u));
  if !(rtDraw(RT_DRAW_ROULETTE).x < survival) { return; }
  path.throughput /= survival;
  let next = RtRay(rtOffsetOrigin(hit, scatter.direction), 0.0, normalize(scatter.direction), RT_FAR);
  if rtDepth() + 1u < rtPath.maxBounces || rtPath.hasGlow != 0u {
    rtEmitRay(next, rtPackPath(path));
  } else if rtPath.sky.irradiance > 0.0 {
    rtEmitToSky(next, path);
  }
}
