// One scattering event: a light sample, and the next ray of the path.
#import pathtracer/lights
#import pathtracer/pane
#import pathtracer/path
#import pathtracer/scatter

// Paths dimmer than this play Russian roulette. On Sponza it doubles the speed for 3% more error.
const RT_ROULETTE = 0.1;

// Light that reaches the camera after `bounces` scattering events.
fn rtClamped(radiance: vec3f, bounces: u32) -> vec3f {
  // One NaN from a broken mesh would spoil its pixel for good. Only the bits tell, as shaders may assume none.
  if any((bitcast<vec3u>(radiance) & vec3u(0x7f800000u)) == vec3u(0x7f800000u)) { return vec3f(0.0); }
  if bounces < 2u { return radiance; }
  return radiance * min(1.0, rtPath.clampIndirect / max(rtMax3(radiance), 1e-20));
}

// What a ray from a BSDF sample adds if it hits nothing.
fn rtEscaped(ray: RtRay, path: RtPathState) -> vec3f {
  let sky = rtSkyAt(rtSkyUv(rtPath.sky, ray.direction));
  return path.throughput * sky.rgb * rtMisWeight(path.pdf, rtLightKindOdds(ray.origin).x * sky.a);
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
  let dice = rtDice();
  let view = -ray.direction;
  let plane = select(-hit.normal, hit.normal, dot(hit.normal, view) > 0.0);
  if RT_USE_DISPERSION && surface.dispersion > 0.0 && rtRefracts(surface) {
    let wavelength = rtDrawOnce(dice, RT_DRAW_WAVELENGTH).x;
    surface.ior = rtDispersedIor(surface.ior, surface.dispersion, wavelength);
    if (path.flags & RT_PATH_DISPERSED) == 0u { path.throughput *= rtDispersionTint(wavelength); }
    path.flags |= RT_PATH_DISPERSED;
  }
  let facets = vec4f(rtDraw(dice, RT_DRAW_FACET), rtDraw(dice, RT_DRAW_COAT));
  let bsdf = rtBsdf(surface, plane, view, hit.frontFace, facets);
  let choices = rtDraw(dice, RT_DRAW_CHOICES);
  let scatter = rtSampleBsdf(bsdf, choices.x, rtDraw(dice, RT_DRAW_DIRECTION));

  // The next hit weighs its emission from the ray's origin and this normal, so the light sample does too.
  let isTwoSided = rtScattersBack() && surface.transmission + surface.diffuseTransmission > 0.0;
  path.normal = rtPackNormal(plane);
  path.flags = (path.flags & ~RT_PATH_TWO_SIDED) | select(0u, RT_PATH_TWO_SIDED, isTwoSided);
  let light = rtSampleLight(rtReceiver(hit.position, path), choices.y, rtDraw(dice, RT_DRAW_LIGHT));
  var shadow = RtRay(rtOffsetOrigin(hit, light.direction), 0.0, light.direction, RT_FAR);
  var radiance = vec3f(0.0);
  if rtMax3(light.weight) > 0.0 {
    radiance = path.throughput * light.weight * rtEvaluateBsdf(bsdf, light.direction, light.pdf);
    if RT_USE_LIGHTS && light.distance < RT_FAR {
      radiance *= exp(-light.distance * rtAbsorptionToward(light.direction, bsdf, hit.frontFace, path.absorption));
      shadow.direction = light.direction * light.distance + (hit.position - shadow.origin);
      shadow.tMax = 1.0;
    }
    if RT_USE_LIGHTS && RT_USE_TRANSMISSION && light.pdf > 1e-10 * RT_FAR { shadow.tMin = RT_TO_PUNCTUAL_LIGHT; }
  }

  path.throughput *= scatter.weight;
  path.pdf = scatter.pdf;
  path.absorption = rtAbsorptionToward(scatter.direction, bsdf, hit.frontFace, path.absorption);
  let next = RtRay(rtOffsetOrigin(hit, scatter.direction), 0.0, normalize(scatter.direction), RT_FAR);
  let luck = rtDraw(dice, RT_DRAW_ROULETTE).x;
  if rtPath.endsWithShadow != 0u && rtDepth() + 1u == rtPath.maxBounces {
    // Tracing just one of the two rays saves a whole generation, for little noise this late in a path.
    let escaped = rtEscaped(next, path);
    let total = rtMax3(escaped) + rtMax3(radiance);
    if luck * total < rtMax3(escaped) {
      shadow = next;
      radiance = escaped;
    }
    radiance *= total / max(rtMax3(radiance), 1e-30);
  } else {
    let survival = min(1.0, rtMax3(path.throughput) / select(RT_ROULETTE, 0.1 * RT_ROULETTE, rtDepth() == 0u));
    path.throughput /= max(survival, 1e-20);
    if luck < survival { rtEmitRay(next, rtPackPath(path)); }
  }
  radiance = rtClamped(radiance, rtDepth() + 1u);
  if rtMax3(radiance) > 0.0 { rtEmitShadowRay(shadow, radiance); }
}
