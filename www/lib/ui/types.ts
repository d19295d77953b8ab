import type { Font } from './font.js';

/** A CSS colour, or three or four linear numbers. */
export type UiColor = string | readonly number[];

/** In CSS pixels, under the present transform. One that is empty, negative or NaN draws nothing. */
export interface Rect {
  /** Default: 0. */
  x?: number;
  y?: number;
  width: number;
  height: number;
}

export interface RoundedRect extends Rect {
  /** Of every corner, or of four, clockwise from the top left. */
  radius?: number | readonly number[];
}

/** Colours at even steps, or pairs of an offset from 0 to 1 and a colour. */
export type GradientStops = readonly UiColor[] | readonly (readonly [number, UiColor])[];

/** Points are pixels from the top left of the shape's box. */
export type Gradient =
  | { from: readonly [number, number]; to: readonly [number, number]; stops: GradientStops }
  | { center: readonly [number, number]; radius: number; stops: GradientStops };

export interface FillOptions {
  /** Default: white, or none if there is a border. */
  color?: UiColor;
  /** In place of `color`. */
  gradient?: Gradient;
  /** It lies inside the edge, over the fill. */
  border?: { width: number; color: UiColor };
}

export interface QuadOptions extends RoundedRect, FillOptions {}

export interface CircleOptions extends FillOptions {
  /** The centre. */
  x?: number;
  y?: number;
  radius: number;
}

export interface QuadBatch {
  /** x, y, width and height for each quad. */
  rects: Float32Array;
  /** For each quad, four sRGB bytes (red, green, blue, alpha) or one number, `0xRRGGBBAA`. */
  colors?: Uint8Array | Uint8ClampedArray | Uint32Array;
  /** For all, in place of `colors`. Default: white. */
  color?: UiColor;
  /** For all, or one for each. */
  radius?: number | Float32Array;
}

/** As CSS's `box-shadow`. The rectangle is the box that casts it, inside which it does not show. */
export interface ShadowOptions extends RoundedRect {
  /** Default: black at 50%. */
  color?: UiColor;
  /** Twice the standard deviation. Default: 8. */
  blur?: number;
  spread?: number;
  offsetX?: number;
  offsetY?: number;
}

export interface BlurOptions extends RoundedRect {
  /** The standard deviation, as in CSS's `blur()`. Default: 8. */
  blur?: number;
}

/** The size is by default that of `source`. With one side given, the other keeps the proportions. */
export interface ImageOptions extends Partial<RoundedRect> {
  /** The part of the texture, in texels. Default: all. */
  source?: Rect;
  /** Multiplies its colours and alpha. */
  tint?: UiColor;
  /** `nearest` keeps enlarged texels square. Default: `linear`. */
  filter?: 'linear' | 'nearest';
}

/** All of it reaches `shadeItem`. */
export interface CustomOptions extends RoundedRect {
  /** Tells your kinds of item apart. Default: 0. */
  kind?: number;
  color?: UiColor;
  /** Up to eight numbers. */
  values?: ArrayLike<number>;
}

/** The fields mean what they do in a 2D canvas. */
export interface StrokeOptions {
  color?: UiColor;
  /** Default: 1. */
  width?: number;
  cap?: 'butt' | 'round' | 'square';
  join?: 'miter' | 'round' | 'bevel';
  /** Default: 10. */
  miterLimit?: number;
  /** The lengths of dashes and gaps, in turn. */
  dash?: ArrayLike<number>;
  dashOffset?: number;
  /** Joins the end to the start. */
  closed?: boolean;
}

/** x and y for each point, in one array or in pairs. */
export type Points = ArrayLike<number> | readonly (readonly [number, number])[];

export type TextAlign = 'start' | 'end' | 'left' | 'center' | 'right';

export interface FontStyle {
  /**
   * Loaded fonts, and CSS families for the browser. Each grapheme takes the first loaded font that has it, and
   * then the browser's. Default: `sans-serif`.
   */
  font?: Font | string | readonly (Font | string)[];
  /** Default: 16. */
  size?: number;
  /** From 1 to 1000, for variable fonts and the browser's. Default: 400. */
  weight?: number;
  italic?: boolean;
  /** Axes of a variable font, as in `{ wdth: 80 }`. */
  variations?: Readonly<Record<string, number>>;
  /** OpenType features of a loaded font, as in `{ liga: false, tnum: true }`. */
  features?: Readonly<Record<string, number | boolean>>;
  letterSpacing?: number;
  /** Default: `auto`, where the first strong letter of each paragraph decides. */
  direction?: 'auto' | 'ltr' | 'rtl';
}

export interface TextStyle extends FontStyle {
  /** Lines wrap to it, and are aligned within it. */
  maxWidth?: number;
  /** Without `maxWidth`, lines are aligned within the longest. Default: `start`. */
  align?: TextAlign;
  /** As a multiple of `size`. Default: the font's own. */
  lineHeight?: number;
}

export interface TextOptions extends TextStyle {
  /** The top left. */
  x?: number;
  y?: number;
  /** Default: white. */
  color?: UiColor;
  /**
   * `lcd` uses a screen's subpixels, over what is opaque. `sdf` draws every size from one distance field, which
   * suits zooming; text that is rotated, huge or in a group always does. Default: `greyscale`.
   */
  mode?: 'greyscale' | 'lcd' | 'sdf';
}

export interface TextMeasure {
  /** Of the longest line. */
  width: number;
  height: number;
  /** From the top to the first line's baseline. */
  baseline: number;
  lines: number;
}

export interface WidgetColors {
  background?: UiColor;
  border?: UiColor;
  text?: UiColor;
  accent?: UiColor;
}

/** Its text has the size 14 by default. */
export interface WidgetOptions extends Rect, FontStyle {
  /** Those left out are from a dark theme. */
  colors?: WidgetColors;
  /** A button or a checkbox shows it. For all widgets it is the name that a screen reader says. */
  label?: string;
  hovered?: boolean;
  pressed?: boolean;
  focused?: boolean;
  disabled?: boolean;
}

export interface LabelOptions extends Rect, FontStyle {
  color?: UiColor;
  align?: TextAlign;
}

export interface CheckboxOptions extends WidgetOptions {
  checked: boolean;
}

export interface RangeOptions extends WidgetOptions {
  value: number;
  /** Default: 0. */
  min?: number;
  /** Default: 1. */
  max?: number;
}

export interface SliderOptions extends RangeOptions {
  /** What an interaction rounds the value to. Default: no rounding. */
  step?: number;
}

/** Places in the text are indices of the string. */
export interface TextFieldOptions extends WidgetOptions {
  value: string;
  placeholder?: string;
  /** Where the selection started, and where the caret is. Default: both at the end. */
  selection?: readonly [number, number];
  /** The start and end of what an input method is composing. */
  composition?: readonly [number, number];
  /** How many pixels the text has moved left. */
  scroll?: number;
}
