import { numbersOf } from '../bytes.js';
import { rawOf, Resource } from '../resource.js';
import type { Texture } from '../texture.js';
import { Op, RawList } from '../wasm/ui.js';
import { choice, invalid, number, rect, rounded } from './arguments.js';
import type { Numbers } from './queue.js';
import type { Shared } from './shared.js';
import type * as T from './types.js';

const WHITE = '#ffffff';
const MODES = ['greyscale', 'lcd', 'sdf'] as const;

/** The items of a list, and its transforms and clips. Call order is draw order. */
export abstract class UiShapes extends Resource<RawList> {
  /** @internal */
  readonly shared: Shared;
  /** What the list draws that may be destroyed before it. */
  readonly #uses = new Set<Texture | UiShapes>();

  /** @internal */
  constructor(shared: Shared, kind: 'UI' | 'group') {
    super(new RawList(kind === 'group'), kind);
    this.shared = shared;
  }

  /** Empties the list, and forgets its transforms and clips. */
  clear(): void {
    this.push(Op.Clear, []);
    this.#uses.clear();
  }

  quad(options: T.QuadOptions): void {
    const width = number('width', options?.width);
    const { x = 0, y = 0, radius = 0, color, border, gradient } = options;
    const { queue, colors } = this.shared;
    const packed = color === undefined && border ? 0 : colors.pack(color ?? WHITE);
    if (typeof radius !== 'number' || border || gradient) {
      const edge = border ? [number('border.width', border.width), colors.pack(border.color)] : [0, 0];
      return this.push(Op.Fill, [...rounded(options), packed, ...edge], colors.gradient(gradient));
    }
    // The commonest call, so it makes no array.
    const height = number('height', options.height);
    const at = queue.reserve(this.raw, 7);
    const { words } = queue;
    words[at] = Op.Quad;
    words[at + 1] = x;
    words[at + 2] = y;
    words[at + 3] = width;
    words[at + 4] = height;
    words[at + 5] = radius;
    words[at + 6] = packed;
  }

  /** Many quads at once. The arrays are copied, so they can be changed for the next frame. */
  quads(batch: T.QuadBatch): void {
    if (!(batch?.rects instanceof Float32Array)) throw invalid('rects', 'a Float32Array');
    const {
      rects,
      radius = 0,
      colors = Uint32Array.of(this.shared.colors.pack(batch.color ?? WHITE)),
    } = batch;
    const isRgba = colors instanceof Uint8Array || colors instanceof Uint8ClampedArray;
    if (!isRgba && !(colors instanceof Uint32Array)) throw invalid('colors', 'a Uint8Array or a Uint32Array');
    const aligned = colors.byteOffset % 4 === 0 ? colors : colors.slice();
    const words = new Uint32Array(aligned.buffer, aligned.byteOffset, aligned.byteLength >> 2);
    const radii = radius instanceof Float32Array ? radius : Float32Array.of(number('radius', radius));
    this.flushed().quads(rects, radii, words, isRgba);
  }

  circle(options: T.CircleOptions): void {
    const radius = number('radius', options?.radius);
    const { x = 0, y = 0, color, border, gradient } = options;
    this.quad({
      x: x - radius,
      y: y - radius,
      width: 2 * radius,
      height: 2 * radius,
      radius,
      color,
      border,
      gradient,
    });
  }

  /** Straight lines through points. A NaN leaves a gap. Where it overlaps itself, it is blended once. */
  polyline(points: T.Points, options: T.StrokeOptions = {}): void {
    this.#stroke(Op.Polyline, points, options ?? {});
  }

  /** A quadratic curve from three points, or cubic curves from one point and three more for each. */
  bezier(points: T.Points, options: T.StrokeOptions = {}): void {
    this.#stroke(Op.Bezier, points, options ?? {});
  }

  /** The image follows later writes to the texture. */
  image(texture: Texture, options?: T.ImageOptions): void {
    options ??= {};
    const { raw, shared } = this;
    const slot = shared.slotOf(texture);
    const source = rect(options.source ?? texture);
    const aspect = source[2] / source[3];
    const width = options.width ?? (options.height ?? source[3]) * aspect;
    const shape = rounded({ ...options, width, height: options.height ?? width / aspect });
    const isNearest = choice('filter', options.filter, ['linear', 'nearest']);
    shared.queue.push(raw, Op.Image, [
      ...shape,
      slot,
      ...source,
      shared.colors.pack(options.tint ?? WHITE),
      isNearest,
    ]);
    this.#uses.add(texture);
  }

  shadow(options: T.ShadowOptions): void {
    const shape = rounded(options);
    const { color = '#00000080', offsetX = 0, offsetY = 0, blur = 8, spread = 0 } = options;
    this.push(Op.Shadow, [...shape, this.shared.colors.pack(color), offsetX, offsetY, blur, spread]);
  }

  /** Blurs all that the frame holds behind the shape. A translucent quad over it makes frosted glass. */
  blur(options: T.BlurOptions): void {
    this.push(Op.Blur, [...rounded(options), options.blur ?? 8]);
  }

  /** An item whose colour comes from the `shadeItem` given to `createUi`. */
  custom(options: T.CustomOptions): void {
    const shape = rounded(options);
    const { kind = 0, color = WHITE, values = [] } = options;
    if (!(values.length <= 8)) throw invalid('values', 'at most eight numbers');
    const padded = Array.from({ length: 8 }, (_, index) => values[index] ?? 0);
    this.push(Op.Custom, [...shape, kind, this.shared.colors.pack(color), ...padded]);
  }

  text(text: string, options?: T.TextOptions): void {
    options ??= {};
    const { raw, shared } = this;
    const { x = 0, y = 0, color = WHITE, mode } = options;
    const layout = shared.texts.layout(String(text), options);
    shared.queue.push(raw, Op.Text, [layout, x, y, shared.colors.pack(color), choice('mode', mode, MODES)]);
  }

  measureText(text: string, style: T.TextStyle = {}): T.TextMeasure {
    const [width, height, baseline, lines] = this.shared.texts.raw.measure(this.#layout(text, style));
    return { width, height, baseline, lines };
  }

  /** Where a caret before `text[index]` is, from the text's top left. */
  caretAt(text: string, index: number, style: T.TextStyle = {}): { x: number; y: number; height: number } {
    const [x, y, height] = this.shared.texts.raw.caret(this.#layout(text, style), Math.max(index, 0));
    return { x, y, height };
  }

  /** The index whose caret is nearest to a point, measured from the text's top left. */
  indexAt(text: string, point: { x?: number; y?: number }, style: T.TextStyle = {}): number {
    return this.shared.texts.raw.indexAt(this.#layout(text, style), point?.x ?? 0, point?.y ?? 0);
  }

  /** Remembers the transform and the clips, for `restore()`. */
  save(): void {
    this.push(Op.Save, []);
  }

  restore(): void {
    this.push(Op.Restore, []);
  }

  translate(x: number, y: number): void {
    this.transform([1, 0, 0, 1, number('x', x), number('y', y)]);
  }

  scale(x: number, y: number = x): void {
    this.transform([number('x', x), 0, 0, y, 0, 0]);
  }

  /** Clockwise. */
  rotate(degrees: number): void {
    const angle = (number('degrees', degrees) * Math.PI) / 180;
    this.transform([Math.cos(angle), Math.sin(angle), -Math.sin(angle), Math.cos(angle), 0, 0]);
  }

  /** Multiplies the transform by the columns `[a, b, c, d, e, f]`, as a 2D canvas does. */
  transform(matrix: ArrayLike<number>): void {
    if (matrix?.length !== 6) throw invalid('matrix', 'six numbers');
    this.push(Op.Transform, Array.from(matrix));
  }

  /** Until `restore()`, items show only inside this shape and all earlier clips. */
  clip(shape: T.RoundedRect): void {
    this.push(Op.Clip, rounded(shape));
  }

  /** Draws a group under the present transform and clips. It shows what the group holds at each draw. */
  group(group: UiShapes): void {
    const raw = rawOf(group, UiShapes, 'group() takes a group from ui.createGroup()');
    if (group.shared !== this.shared) throw invalid('group', 'from this UI');
    this.flushed().group(raw);
    this.#uses.add(group);
  }

  override destroy(): void {
    if (!this.destroyed) this.shared.queue.flush();
    this.shared.parts.delete(this);
    this.#uses.clear();
    super.destroy();
  }

  /** @internal */
  push(op: Op, numbers: Numbers, arrays?: readonly ArrayLike<number>[]): void {
    this.shared.queue.push(this.raw, op, numbers, arrays);
  }

  /** The wasm list, with all calls so far in it. @internal */
  flushed(): RawList {
    const { raw } = this;
    this.shared.queue.flush();
    return raw;
  }

  /** Throws if it draws something that was destroyed. @internal */
  check(): void {
    const lists = new Set<UiShapes>([this]);
    for (const list of lists)
      for (const used of list.#uses) if (used.raw && used instanceof UiShapes) lists.add(used);
  }

  #layout(text: string, style: T.TextStyle): number {
    this.flushed();
    return this.shared.texts.layout(String(text), style ?? {});
  }

  #stroke(op: Op, points: T.Points, options: T.StrokeOptions): void {
    const flat = (
      Array.isArray(points) && Array.isArray(points[0]) ? points.flat() : points
    ) as ArrayLike<number>;
    if (numbersOf(flat, 'points').length % 2 !== 0) throw invalid('points', 'an x and a y for each point');
    if (op === Op.Bezier && flat.length !== 6 && flat.length % 6 !== 2)
      throw invalid('points', 'three points, or one and three more for each cubic curve');
    const { color = WHITE, width = 1, miterLimit = 10, dash = [], dashOffset = 0, closed = false } = options;
    const cap = choice('cap', options.cap, ['butt', 'round', 'square']);
    const join = choice('join', options.join, ['miter', 'round', 'bevel']);
    this.push(
      op,
      [this.shared.colors.pack(color), width, cap, join, miterLimit, dashOffset, closed],
      [numbersOf(dash, 'dash'), flat],
    );
  }
}
