// How much of a pixel a shape covers. Shapes are in their own space, and the pixel is brought to them.

#import ui/list

struct RtUiPixel {
  center: vec2f,
  // Its size along the shape's axes.
  size: vec2f,
  // A step of one pixel right, and one down.
  steps: mat2x2f,
}

fn rtUiPixel(localFromDevice: mat3x2f, device: vec2f) -> RtUiPixel {
  let steps = mat2x2f(localFromDevice[0], localFromDevice[1]);
  let size = sqrt(steps[0] * steps[0] + steps[1] * steps[1]);
  return RtUiPixel(localFromDevice * vec3f(device, 1), max(size, vec2f(1e-18)), steps);
}

// The size of the pixel across an edge with this unit normal.
fn rtUiAcross(pixel: RtUiPixel, normal: vec2f) -> f32 {
  return max(length(normal * pixel.steps), 1e-18);
}

// The part of the pixel that a rect covers, where the whole pixel is -0.5 to 0.5.
fn rtUiPart(pixel: RtUiPixel, rect: vec4f) -> vec4f {
  return clamp((rect - pixel.center.xyxy) / pixel.size.xyxy, vec4f(-0.5), vec4f(0.5));
}

fn rtUiArea(rect: vec4f) -> f32 {
  let size = max(rect.zw - rect.xy, vec2f());
  return size.x * size.y;
}

// As far as the corners go: 1 for a pixel that is not at one.
fn rtUiCorners(pixel: RtUiPixel, rect: vec4f, radii: vec4f) -> f32 {
  let inset = vec4f(pixel.center - rect.xy, rect.zw - pixel.center);
  let x = radii - inset.xzzx;
  let y = radii - inset.yyww;
  let isAt = min(min(x, y), radii) > vec4f();
  if !any(isAt) {
    return 1;
  }
  // Opposite corners can share a point, and then the one that it is farther outside decides.
  let outside = select(vec4f(-1e30), sqrt(x * x + y * y) - radii, isAt);
  let farthest = max(max(outside.x, outside.y), max(outside.z, outside.w));
  let chosen = select(vec4f(), vec4f(1), outside == vec4f(farthest));
  let normal = normalize(vec2f(dot(chosen, x), dot(chosen, y * vec4f(1, -1, 1, -1)) + 1e-12));
  return saturate(0.5 - farthest / rtUiAcross(pixel, normal));
}

fn rtUiRounded(pixel: RtUiPixel, rect: vec4f, radii: vec4f) -> f32 {
  return min(rtUiArea(rtUiPart(pixel, rect)), rtUiCorners(pixel, rect, radii));
}

// Abramowitz and Stegun 7.1.27, good to 5e-4.
fn rtUiErf(x: vec2f) -> vec2f {
  let a = min(abs(x), vec2f(8));
  let sum = 1 + a * (0.278393 + a * (0.230389 + a * (0.000972 + a * 0.078108)));
  return sign(x) * (1 - 1 / (sum * sum * sum * sum));
}

// A rounded rect under a Gaussian. It is cut into level strips, each of which has a closed form.
fn rtUiBlurred(at: vec2f, rect: vec4f, radii: vec4f, sigma: f32) -> f32 {
  let scale = inverseSqrt(2.0) / sigma;
  let top = max(rect.y, at.y - 3 * sigma);
  let strip = max(min(rect.w, at.y + 3 * sigma) - top, 0) / 8;
  var sum = 0.0;
  for (var index = 0.0; index < 8; index += 1) {
    let y = top + (index + 0.5) * strip;
    let rise = max(radii - vec2f(y - rect.y, rect.w - y).xxyy, vec4f());
    let inset = radii - sqrt(max(radii * radii - rise * rise, vec4f()));
    let across = rtUiErf((rect.xz + vec2f(max(inset.x, inset.w), -max(inset.y, inset.z)) - at.x) * scale);
    let down = rtUiErf((y + vec2f(-0.5, 0.5) * strip - at.y) * scale);
    sum += (across.y - across.x) * (down.y - down.x);
  }
  return saturate(sum / (4 * 0.9973));
}

// A band from `-half` to `half`, for a pixel `offset` along its unit normal.
fn rtUiBand(pixel: RtUiPixel, normal: vec2f, offset: f32, half: f32) -> f32 {
  let size = rtUiAcross(pixel, normal);
  return saturate(0.5 + (half - offset) / size) - saturate(0.5 - (half + offset) / size);
}

// A piece of a stroke, with its caps and the join at its end. Where two pieces meet neither fades, so the greater
// of their coverages has no seam.
fn rtUiSegment(pixel: RtUiPixel, ends: vec4f, flags: u32, next: vec2f, half: f32, cap: u32) -> f32 {
  let ahead = normalize(ends.zw - ends.xy);
  let side = vec2f(-ahead.y, ahead.x);
  let fromStart = pixel.center - ends.xy;
  let fromEnd = pixel.center - ends.zw;
  // How far it is before the start, and past the end.
  let beyond = vec2f(-dot(fromStart, ahead), dot(fromEnd, ahead));
  let hasCap = (vec2u(flags) & vec2u(RT_UI_START_CAP, RT_UI_END_CAP)) != vec2u();
  let size = rtUiAcross(pixel, ahead);
  let isPast = beyond > vec2f(0.01 * size);
  let isJoin = isPast.y && !hasCap.y;
  if (isPast.x && !hasCap.x) || (isJoin && dot(fromEnd, next) > 0.01 * size) {
    return 0;
  }
  if select(any(isPast) && cap == RT_UI_ROUND_CAP, (flags & (RT_UI_MITER | RT_UI_BEVEL)) == 0, isJoin) {
    let arm = select(fromStart, fromEnd, isPast.y);
    return rtUiBand(pixel, normalize(arm), length(arm), half);
  }
  let body = rtUiBand(pixel, side, dot(fromStart, side), half);
  if isJoin {
    let nextSide = vec2f(-next.y, next.x);
    let miter = min(body, rtUiBand(pixel, nextSide, dot(fromEnd, nextSide), half));
    let outward = normalize(ahead - next + 1e-6 * side);
    let bevel = rtUiBand(pixel, outward, dot(fromEnd, outward), half * abs(dot(outward, side)));
    return select(min(miter, bevel), miter, (flags & RT_UI_MITER) != 0);
  }
  let faded = saturate(0.5 + (select(0, half, cap == RT_UI_SQUARE_CAP) - beyond) / size);
  let along = select(vec2f(1), faded, hasCap & vec2(cap != RT_UI_ROUND_CAP));
  return body * saturate(along.x + along.y - 1);
}
