#import common/math

// `eta` is the index beyond the interface over the index before it.
fn rtNormalReflectance(eta: f32) -> f32 { return rtSquare((eta - 1.0) / (eta + 1.0)); }

// Fresnel's equations for unpolarised light; 1 past the critical angle.
fn rtFresnel(cosine: f32, eta: f32) -> f32 {
  let g2 = eta * eta - 1.0 + cosine * cosine;
  if g2 <= 0.0 { return 1.0; }
  let g = sqrt(g2);
  let ratio = (cosine * (g + cosine) - 1.0) / (cosine * (g - cosine) + 1.0);
  return 0.5 * rtSquare((g - cosine) / (g + cosine)) * (1.0 + ratio * ratio);
}

fn rtSchlick(cosine: f32, f0: vec3f) -> vec3f {
  let x = saturate(1.0 - cosine);
  return mix(f0, vec3f(1.0), rtSquare(x * x) * x);
}

// The linear sRGB response to a wavelength in nanometres (Wyman et al. 2013, single-lobe CIE 1931 fit).
fn rtWavelengthResponse(wavelength: f32) -> vec3f {
  const fromXyz = mat3x3f(3.2406, -0.9689, 0.0557, -1.5372, 1.8758, -0.2040, -0.4986, 0.0415, 1.0570);
  let offsets = vec4f(wavelength - vec2f(595.8, 446.8), log(wavelength / vec2f(556.3, 449.8)));
  let z = offsets / vec4f(33.33, 19.44, 0.075, 0.051);
  let lobes = vec4f(1.065, 0.366, 1.014, 1.839) * exp(-0.5 * z * z);
  return fromXyz * vec3f(lobes.x + lobes.y, lobes.zw);
}

// The reflectance of a film `thickness` nanometres thick, on a base that reflects `f0` in air.
// Airy's sum over the reflections inside the film, integrated over the spectrum.
fn rtThinFilm(cosine: f32, f0: vec3f, filmIor: f32, thickness: f32) -> vec3f {
  // A film of no thickness is no film.
  let ior = mix(1.0, max(filmIor, 1.0), smoothstep(0.0, 0.03, thickness));
  let cosineInside = rtComplement(rtComplement(cosine) / ior);
  let amplitude = sqrt(min(f0, vec3f(0.99999)));
  let baseIor = (1.0 + amplitude) / (1.0 - amplitude);
  let baseAmplitude = (baseIor - ior) / (baseIor + ior);
  let top = rtFresnel(cosine, ior);
  let bottom = rtSchlick(cosineInside, baseAmplitude * baseAmplitude);
  // The sign is the half-wave shift of a reflection off a denser medium.
  let beat = 2.0 * sqrt(top * bottom) * sign(baseAmplitude);
  let phase = 2.0 * RT_TAU * ior * thickness * cosineInside;

  var sum = vec3f(0.0);
  var white = vec3f(0.0);
  for (var i = 0.0; i < 16.0; i += 1.0) {
    let wavelength = 405.0 + 18.0 * i;
    let wave = beat * cos(phase / wavelength);
    let response = rtWavelengthResponse(wavelength);
    sum += response * (top + bottom + wave) / max(1.0 + top * bottom + wave, vec3f(1e-6));
    white += response;
  }
  return saturate(sum / white);
}

// Dispersion follows one wavelength a path, picked by `u` in [0, 1). This tint averages to white.
fn rtDispersionTint(u: f32) -> vec3f {
  let ends = saturate(3.0 * vec2f(u, 1.0 - u) - 1.5);
  return 3.0 * vec3f(ends.x, 1.0 - ends.x - ends.y, ends.y);
}

// Cauchy's equation, with the constants of KHR_materials_dispersion.
fn rtDispersedIor(ior: f32, dispersion: f32, u: f32) -> f32 {
  let wavelength = mix(430.0, 660.0, u);
  return max(1.0, ior + (ior - 1.0) * dispersion / 20.0 * (523655.0 / rtSquare(wavelength) - 1.5168));
}
