import type { InputEvents } from '../input-types.js';
import type { GpuWindow } from '../window.js';
import { rect } from './arguments.js';
import type { Rect } from './types.js';

type Point = readonly [number, number];
type Drag = readonly [from: Point, to: Point];

function apply(matrix: Float32Array, [x, y]: Point): Point {
  return [matrix[0] * x + matrix[2] * y + matrix[4], matrix[1] * x + matrix[3] * y + matrix[5]];
}

/** A rectangle under the transform and clips that held when it was drawn. @internal */
export class Spot {
  readonly id: string;
  /** Left, top, right and bottom in the window, as far as it shows. */
  readonly box: number[];
  readonly #rect: number[];
  readonly #inverse: Float32Array;

  /** `scope` is from the wasm list. */
  constructor(id: string, given: Rect, scope: Float32Array) {
    const [x, y, width, height] = (this.#rect = rect(given));
    const corners = [0, 1, 2, 3].map((at) => apply(scope, [x + (at & 1) * width, y + (at >> 1) * height]));
    const sides = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
    const low = sides.map((side, axis) => Math.max(Math.min(...side), scope[12 + axis]));
    this.box = [...low, ...sides.map((side, axis) => Math.min(Math.max(...side), scope[14 + axis]))];
    this.id = id;
    this.#inverse = scope.subarray(6, 12);
  }

  local(point: Point): Point {
    return apply(this.#inverse, point);
  }

  contains(point: Point): boolean {
    const isWithin = (at: number, axis: number): boolean => at >= this.box[axis] && at < this.box[axis + 2];
    const isInside = (at: number, axis: number): boolean =>
      at >= this.#rect[axis] && at < this.#rect[axis] + this.#rect[axis + 2];
    return point.every(isWithin) && this.local(point).every(isInside);
  }
}

/** Follows one pointer over the spots of the latest frame. Later spots lie over earlier ones. @internal */
export class Pointer {
  position: Point = [NaN, NaN];
  /** During a press, only the spot that it began on can be. */
  hovered: string | undefined;
  /** The spot that a press began on, while it lasts. */
  held: string | undefined;
  /** What happened since the last frame, however briefly. */
  readonly began = new Set<string>();
  readonly clicked = new Set<string>();
  readonly cleanUps: (() => void)[];
  /** Where the press was at the last frame, or where it began since. */
  #before: Point = [NaN, NaN];
  readonly #ended = new Map<string, Drag>();
  #spots: Spot[] = [];
  #pressing: number | undefined;
  #isOver = false;

  constructor({ input }: GpuWindow) {
    const types = ['pointerdown', 'pointermove', 'pointerup', 'pointercancel', 'pointerleave'] as const;
    this.cleanUps = types.map((type) => input.on(type, ({ detail }) => this.#follow(type, detail)));
  }

  /** How a press on a spot moved since the last frame, up to its release. Undefined if there was none. */
  dragOf(id: string): Drag | undefined {
    return this.held === id ? [this.#before, this.position] : this.#ended.get(id);
  }

  endFrame(spots: Spot[]): void {
    [this.#spots, this.#before] = [spots, this.position];
    for (const set of [this.began, this.#ended, this.clicked]) set.clear();
    this.#findHovered();
  }

  #follow(type: string, { id, x, y, native }: InputEvents['pointerup']['detail']): void {
    if (this.#pressing !== undefined && id !== this.#pressing) return;
    this.#isOver = type !== 'pointerleave' && type !== 'pointercancel';
    if (this.#isOver) this.position = [x, y];
    this.#findHovered();
    if (type === 'pointerdown' && native.button === 0) {
      [this.held, this.#before, this.#pressing] = [this.hovered, this.position, id];
      if (this.held !== undefined) this.began.add(this.held);
    } else if (type === 'pointerup' || type === 'pointercancel') {
      if (this.held !== undefined) this.#ended.set(this.held, [this.#before, this.position]);
      if (this.held !== undefined && this.held === this.hovered) this.clicked.add(this.held);
      this.held = this.#pressing = undefined;
    }
  }

  #findHovered(): void {
    const top = this.#isOver ? this.#spots.findLast((spot) => spot.contains(this.position))?.id : undefined;
    this.hovered = this.#pressing === undefined || top === this.held ? top : undefined;
  }
}
