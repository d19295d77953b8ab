// Draws items over one pixel, one after another.

#import ui/custom
#import ui/fills

var<private> rtUiResult: vec4f;

// Items that share a pixel without covering each other are all drawn over what was there before the first:
// quads that touch, which would otherwise leave a seam, and the segments of one stroke.
var<private> rtUiUnder: vec4f;
// How much of the pixel they have covered.
var<private> rtUiShared: f32;
// For quads, the part that the latest covered. Otherwise the whole pixel, which nothing can lie beside.
var<private> rtUiLastPart = RT_UI_WHOLE;
// For a stroke, its style and its span.
var<private> rtUiStroke: vec2u;

const RT_UI_WHOLE = vec4f(-0.5, -0.5, 0.5, 0.5);

fn rtUiClipping(cut: vec2u, device: vec2f) -> f32 {
  var cover = 1.0;
  var at = cut;
  while at.x != 0 {
    let span = rtUiSpan(at.y);
    let clip = rtUiStates[span.states + at.x];
    let pixel = rtUiPixel(rtUiInvert(rtUiCompose(span.deviceFromList, clip.listFromLocal)), device);
    cover = min(cover, rtUiRounded(pixel, clip.rect, clip.radii));
    at = rtUiNextClip(vec2u(clip.outer, at.y));
  }
  return cover;
}

// The mean colour over the part of the pixel that a box with a style covers.
fn rtUiBoxColor(item: RtUiPlaced, pixel: RtUiPixel, device: vec2f, cover: f32) -> vec4f {
  let style = rtUiStyles[item.detail];
  var color = rtUiColor(item.color);
  switch item.head & RT_UI_KIND_BITS {
    case RT_UI_IMAGE: {
      return color * rtUiImage(pixel, item.rect, style);
    }
    case RT_UI_BACKDROP: {
      return rtUiBlurredBackdrop(device);
    }
    case RT_UI_CUSTOM: {
      return saturate(shadeItem(RtUiFragment(
        style.variant, pixel.center - item.rect.xy, item.rect.zw - item.rect.xy, max(pixel.size.x, pixel.size.y),
        vec2i(device), color, array(style.geometry, style.extra), rtUiResult,
      )));
    }
    default: {}
  }
  if style.count > 0 {
    color = rtUiGradient(item.detail, pixel.center - item.rect.xy);
  }
  let innerRect = item.rect + vec4f(1, 1, -1, -1) * style.width;
  let inner = rtUiRounded(pixel, innerRect, max(style.radii - style.width, vec4f()));
  let border = rtUiColor(style.color) * saturate(1 - inner / cover);
  return border + color * (1 - border.a);
}

fn rtUiPaint(item: RtUiPlaced, device: vec2f) {
  let kind = item.head & RT_UI_KIND_BITS;
  let pixel = rtUiPixel(item.localFromDevice, device);
  var part = rtUiPart(pixel, item.rect);
  var cover = rtUiArea(part);
  if cover <= 0 && kind < RT_UI_SHADOW {
    return;
  }
  var color = rtUiColor(item.color);
  var mask = vec4f(1);
  var stroke = vec2u();
  if kind == RT_UI_PLAIN {
    cover = min(cover, rtUiCorners(pixel, item.rect, vec4f(bitcast<f32>(item.value))));
  } else if kind < RT_UI_STYLED {
    let texel = rtUiGlyph(pixel, item);
    if kind == RT_UI_COLOR_GLYPH {
      color = texel * color.a;
    } else {
      // Subpixels have no alpha of their own, so they work only over what is opaque.
      mask = select(texel.aaaa, texel, rtUiResult.a > 0.999);
    }
    cover = sign(texel.a + texel.r + texel.b);
    part = RT_UI_WHOLE;
  } else if kind < RT_UI_SHADOW {
    cover = min(cover, rtUiCorners(pixel, item.rect, rtUiStyles[item.detail].radii));
    color = rtUiBoxColor(item, pixel, device, max(cover, 1e-6));
  } else {
    let style = rtUiStyles[item.detail];
    if kind == RT_UI_SHADOW {
      let sigma = max(style.width, 0.25 * pixel.size.x);
      let outside = 1 - rtUiRounded(pixel, style.geometry, style.extra);
      cover = outside * rtUiBlurred(pixel.center, item.rect, style.radii, sigma);
    } else {
      cover = rtUiSegment(pixel, item.rect, item.head, unpack2x16snorm(item.value), style.width, style.variant);
      stroke = vec2u(item.detail, (item.head >> RT_UI_STATE_SHIFT) + 1);
    }
    part = RT_UI_WHOLE;
  }
  if cover <= 0 {
    return;
  }
  cover *= rtUiClipping(item.cut, device);

  let overlap = rtUiArea(vec4f(max(part.xy, rtUiLastPart.xy), min(part.zw, rtUiLastPart.zw)));
  if kind == RT_UI_SEGMENT && all(stroke == rtUiStroke) {
    cover = max(cover - rtUiShared, 0);
  } else if overlap > 0.01 * rtUiArea(part) || rtUiShared + cover > 1.01 {
    rtUiUnder = rtUiResult;
    rtUiShared = 0;
  }
  rtUiShared += cover;
  rtUiLastPart = part;
  rtUiStroke = stroke;
  // A backdrop replaces what is behind it, however clear that is.
  rtUiResult += cover * mask * (color - rtUiUnder * select(color.a, 1, kind == RT_UI_BACKDROP));
}
