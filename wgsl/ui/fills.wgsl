// The colour of an item at a pixel, premultiplied.

#import gpu/heap
#import ui/pass
#import ui/shapes

var rtUiAtlas: texture_2d_array<f32>;
var rtUiBackdrop: texture_2d<f32>;
var rtUiSampler: sampler;

// Stops are blended premultiplied, as in CSS.
fn rtUiGradient(address: u32, at: vec2f) -> vec4f {
  let style = rtUiStyles[address];
  let arm = at - style.geometry.xy;
  let axis = style.geometry.zw - style.geometry.xy;
  let linear = dot(arm, axis) / max(dot(axis, axis), 1e-12);
  let offset = select(linear, length(arm) / max(style.geometry.z, 1e-6), style.variant == RT_UI_RADIAL);
  var color = rtUiColor(rtUiStyles[address + 1].color);
  for (var stop = address + 2; stop <= address + style.count; stop++) {
    let start = rtUiStyles[stop - 1].width;
    let share = saturate((offset - start) / max(rtUiStyles[stop].width - start, 1e-6));
    color = mix(color, rtUiColor(rtUiStyles[stop].color), share);
  }
  return color;
}

fn rtUiImage(pixel: RtUiPixel, rect: vec4f, style: RtUiStyle) -> vec4f {
  let part = style.geometry;
  let scale = (part.zw - part.xy) / (rect.zw - rect.xy);
  let texels = max(length(pixel.steps[0] * scale), length(pixel.steps[1] * scale));
  // Filtering stays inside the part, so the sprites of a sheet do not bleed.
  let margin = min(vec2f(max(texels, 1) / 2), (part.zw - part.xy) / 2);
  var at = max(min(part.xy + (pixel.center - rect.xy) * scale, part.zw - margin), part.xy + margin);
  if style.count != 0 && texels <= 1 {
    at = floor(at) + 0.5;
  }
  return rtHeapSampleLevel(style.variant, at / vec2f(rtHeapSize(style.variant)), log2(max(texels, 1)));
}

fn rtUiBlurredBackdrop(device: vec2f) -> vec4f {
  let cells = vec4f(rtUiPass.region) + vec4f(0.5, 0.5, -0.5, -0.5);
  let at = clamp(device / f32(rtUiPass.stride), cells.xy, cells.zw);
  return textureSampleLevel(rtUiBackdrop, rtUiSampler, at / vec2f(textureDimensions(rtUiBackdrop)), 0);
}

// A glyph's coverage of each channel, or its colour if it has one.
fn rtUiGlyph(pixel: RtUiPixel, item: RtUiPlaced) -> vec4f {
  let side = 1u << RT_UI_PAGE_BITS;
  let corner = vec2f(vec2u(item.value, item.value >> RT_UI_PAGE_BITS) % side);
  let size = vec2f(rtHeapHalves(item.detail));
  let scale = size / (item.rect.zw - item.rect.xy);
  let texels = max(pixel.size.x * scale.x, pixel.size.y * scale.y);

  // A glyph that is drawn smaller than its sprite takes several samples, or thin strokes would flicker.
  let taps = clamp(ceil(texels / 1.5), 1, 3);
  var sum = vec4f();
  for (var y = 0.5; y < taps; y += 1) {
    for (var x = 0.5; x < taps; x += 1) {
      let at = (pixel.center + pixel.steps * (vec2f(x, y) / taps - 0.5) - item.rect.xy) * scale;
      let uv = (corner + clamp(at, vec2f(0.5), size - 0.5)) / f32(side);
      let texel = textureSampleLevel(rtUiAtlas, rtUiSampler, uv, item.value >> (2 * RT_UI_PAGE_BITS), 0);
      let field = saturate(0.5 + (texel.a - 0.5) * max(2 * RT_UI_FIELD_SPREAD * taps / texels, 1));
      sum += select(texel, vec4f(field), (item.head & RT_UI_KIND_BITS) == RT_UI_FIELD_GLYPH);
    }
  }
  return sum / (taps * taps);
}
