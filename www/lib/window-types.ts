import type { Input } from './input.js';
import type { RawFrame } from './wasm/main.js';

export type WindowCanvas = HTMLCanvasElement | OffscreenCanvas;

/** What `window.set` changes. */
export interface WindowSettings {
  /** What each frame starts as: a CSS colour, or linear numbers. Default: black, or clear if `transparent`. */
  clearColor?: string | readonly number[];
  /**
   * `'on-demand'` draws only after input, a resize or `requestFrame()`, and while a drawable has more to show.
   * Default: `'continuous'`.
   */
  redraw?: 'continuous' | 'on-demand';
  /** Pixels for each CSS pixel. Default, or null: the display's. */
  pixelRatio?: number | null;
  /** The page's title. */
  title?: string;
  /** A CSS cursor, shown over the canvas. */
  cursor?: string;
}

export interface WindowOptions extends WindowSettings {
  /** In place of the first argument. */
  canvas?: WindowCanvas;
  /** Lets the page show through where the frame is not opaque. */
  transparent?: boolean;
  /** What a canvas made by the window fills. Default: the whole viewport. */
  parent?: Element;
}

export interface WindowSize {
  /** In device pixels. */
  width: number;
  height: number;
  /** Device pixels for each CSS pixel. */
  pixelRatio: number;
}

export interface WindowEvents {
  resize: CustomEvent<WindowSize>;
  fullscreenchange: CustomEvent<{ active: boolean }>;
  pointerlockchange: CustomEvent<{ active: boolean }>;
}

/** What `frame.draw` takes: a path tracer, a ray pipeline, a compute pass. */
export interface Drawable<Options = undefined> {
  /** Called by `frame.draw`, not by users. @hidden */
  drawInto(frame: RawFrame, options?: Options): void;
}

/** One picture in the making. It can be drawn on only until its callback returns. */
export interface Frame extends WindowSize {
  /** Seconds since the page was opened. */
  time: number;
  /** Seconds since the last frame: at most 0.25, and 1/60 after a rest. */
  delta: number;
  /** Counted from 0. */
  index: number;
  input: Input;
  /** Draws over what the frame holds so far. */
  draw<Options>(drawable: Drawable<Options>, options?: NoInfer<Options>): void;
}
