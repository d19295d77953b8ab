export interface InputSettings {
  /** Keeps the wheel, touches and right clicks from the browser, as camera controls do. Default: false. */
  capture?: boolean;
  /** The radius within which a stick counts as centred. Default: 0.15. */
  deadZone?: number;
}

/** Positions are CSS pixels from the top left of the canvas. */
export interface PointerState {
  id: number;
  type: 'mouse' | 'touch' | 'pen';
  x: number;
  y: number;
  /** The movement since the last frame, or in an event since the last event. */
  dx: number;
  dy: number;
  /** A bit for each held button, as in `MouseEvent.buttons`. */
  buttons: number;
  /** From 0 to 1. */
  pressure: number;
  /** In degrees. */
  tiltX: number;
  tiltY: number;
}

export interface GamepadState {
  index: number;
  id: string;
  /** From 0 to 1, in the order of the standard mapping. */
  buttons: number[];
  /** Left x and y, then right x and y, from -1 to 1, with the dead zone taken out. */
  axes: number[];
}

export interface RumbleOptions {
  /** Default: 0.2. */
  seconds?: number;
  /** The strength of each motor, from 0 to 1. Default: 1. */
  strong?: number;
  weak?: number;
  /** One gamepad's index. Default: all. */
  gamepad?: number;
}

/** `detail.native` is the browser's own event, with its modifier keys and `preventDefault()`. */
export type EventFrom<Native, Detail> = CustomEvent<Detail & { native: Native }>;

export type KeyInput = EventFrom<KeyboardEvent, { code: string; key: string; repeat: boolean }>;
export type PointerInput = EventFrom<PointerEvent, PointerState>;
export type GamepadPlugged = EventFrom<GamepadEvent, { index: number; id: string }>;

export interface InputEvents {
  /** `code` is the key's place, whatever the layout. `key` is what it means. */
  keydown: KeyInput;
  keyup: KeyInput;
  /** Typed, or committed by an input method. */
  text: EventFrom<Event, { text: string }>;
  /** What an input method is composing. It is empty when composing ends. */
  composition: EventFrom<CompositionEvent, { text: string }>;
  pointerdown: PointerInput;
  pointermove: PointerInput;
  pointerup: PointerInput;
  pointercancel: PointerInput;
  pointerleave: PointerInput;
  /** `dx` and `dy` are CSS pixels, whatever unit the device counts in. */
  wheel: EventFrom<WheelEvent, { x: number; y: number; dx: number; dy: number }>;
  drop: EventFrom<DragEvent, { x: number; y: number; files: File[] }>;
  /** Set `detail.text` to what should be copied. */
  copy: EventFrom<ClipboardEvent, { text: string | null }>;
  cut: EventFrom<ClipboardEvent, { text: string | null }>;
  /** Images are among the `files`. */
  paste: EventFrom<ClipboardEvent, { text: string; files: File[] }>;
  gamepadconnected: GamepadPlugged;
  gamepaddisconnected: GamepadPlugged;
  /** A named action went down or up. */
  action: CustomEvent<{ name: string; down: boolean }>;
}
