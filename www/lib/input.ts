import { permitted } from './error.js';
import type { GamepadState, InputEvents, InputSettings, PointerState, RumbleOptions } from './input-types.js';
import { withToolkit } from './main-module.js';
import { Resource } from './resource.js';
import type { RawInput } from './wasm/main.js';

/**
 * A window's keyboard, pointers and gamepads: as events, and as state to read in a frame.
 *
 * A `name` is an action, a physical key as in `KeyboardEvent.code` (`KeyW`, `Space`), or one of `MouseLeft`,
 * `MouseRight`, `MouseMiddle`, `MouseBack`, `MouseForward`, `Touch`, `Pen`, `WheelUp`, `WheelDown`, `WheelLeft`,
 * `WheelRight`, and the `Gamepad` names in docs/input.md.
 */
export class Input extends Resource<RawInput, InputEvents> {
  /** @internal */
  protected override readonly callsBack = true;

  /** @internal */
  constructor(raw: RawInput) {
    super(raw, 'window');
  }

  /** Changes the settings that are given. */
  set(settings: InputSettings): void {
    this.raw.set(settings);
  }

  /** Names actions, as in `{ jump: ['Space', 'GamepadA'] }`. Bound keys no longer scroll the page. */
  bind(actions: Record<string, readonly string[]>): void {
    this.raw.bind(actions);
  }

  /** Whether it is held now. */
  down(name: string): boolean {
    return this.raw.down(String(name));
  }

  /** Whether it went down since the last frame, however briefly. */
  pressed(name: string): boolean {
    return this.raw.pressed(String(name));
  }

  /** Whether it came up since the last frame. */
  released(name: string): boolean {
    return this.raw.released(String(name));
  }

  /** From 0 to 1. Triggers and sticks give what lies between. */
  value(name: string): number {
    return this.raw.value(String(name));
  }

  /** The pointers that are over the canvas or dragging from it, oldest first. */
  get pointers(): PointerState[] {
    return this.raw.pointers();
  }

  /** How far the wheel went since the last frame, in CSS pixels. */
  get wheel(): { dx: number; dy: number } {
    return this.raw.wheel();
  }

  /** What was typed since the last frame. */
  get text(): string {
    return this.raw.text();
  }

  get gamepads(): GamepadState[] {
    return this.raw.gamepads();
  }

  /** Takes the focus and turns on input methods and on-screen keyboards. Call it again when the caret moves. */
  startText(place?: { x?: number; y?: number }): void {
    this.raw.textEntry(true, place?.x ?? 0, place?.y ?? 0);
  }

  stopText(): void {
    this.raw.textEntry(false, 0, 0);
  }

  /** Shakes the gamepads that can be shaken. Resolves when they are still again. */
  async rumble(options?: RumbleOptions): Promise<void> {
    await withToolkit(() => permitted('rumble', () => Promise.all(this.raw.rumble(options))));
  }

  override addEventListener(...[type, ...rest]: Parameters<EventTarget['addEventListener']>): void {
    if (type === 'drop') this.raw.acceptDrops();
    super.addEventListener(type, ...rest);
  }
}
