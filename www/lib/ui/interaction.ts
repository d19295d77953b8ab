import { RayfrontError } from '../error.js';
import { widgetInsets } from '../wasm/ui.js';
import type { GpuWindow } from '../window.js';
import { invalid } from './arguments.js';
import { type Mirror, Mirrors } from './mirrors.js';
import { Pointer, Spot } from './pointer.js';
import type * as T from './types.js';
import type { Ui } from './ui.js';

export interface RegionOptions extends T.Rect {
  /** With a name, it is also a button to keyboards and screen readers. */
  label?: string;
  disabled?: boolean;
}

/** What the user is doing with a rectangle. Lengths are in the units that it was given in. */
export interface Region {
  hovered: boolean;
  /** From a press on it until the release, wherever the pointer goes. The briefest press is seen once. */
  pressed: boolean;
  /** For one frame, after a release over it, or Enter or Space. */
  clicked: boolean;
  /** Whether to draw a focus ring. */
  focused: boolean;
  /** The pointer. */
  x: number;
  y: number;
  /** How far it was dragged since the last frame. */
  dx: number;
  dy: number;
}

/**
 * Draws widgets that respond. Call its methods in each frame, before `frame.draw(ui)`, each with an `id` that stays
 * the same; they return the new value for you to keep. Every widget has an unseen twin in the page, which
 * keyboards, input methods and screen readers use.
 */
export class Interaction {
  readonly #ui: Ui;
  readonly #window: GpuWindow;
  readonly #pointer: Pointer;
  readonly #mirrors: Mirrors;
  readonly #insets = widgetInsets();
  #spots: Spot[] = [];
  #ended = -1;
  #cleanUps: (() => void)[] | undefined;

  /** @internal */
  constructor(ui: Ui, window: GpuWindow) {
    const canvas = window?.raw && (window.canvas as HTMLCanvasElement);
    if (!canvas?.ownerDocument) throw invalid('window', 'a window on a canvas element');
    this.#ui = ui;
    this.#window = window;
    this.#pointer = new Pointer(window);
    this.#mirrors = new Mirrors(canvas, () => window.requestFrame());

    const listening = new AbortController();
    const overMirror = (type: string, action: (mirror: Mirror, event: Event) => void): void => {
      const listener = (event: Event): void => {
        const mirror = this.#mirrors.find(this.#pointer.hovered);
        if (mirror) action(mirror, event);
      };
      canvas.addEventListener(type, listener, { signal: listening.signal });
    };
    // A tap sends this too, and phones open their keyboard only from within it.
    overMirror('mousedown', ({ element }, event) => {
      event.preventDefault();
      element.focus({ preventScroll: true, focusVisible: false } as FocusOptions);
    });
    overMirror('dblclick', (mirror) => {
      mirror.isDoubleClicked = true;
      window.requestFrame();
    });
    const endFrame = (): void => this.#endFrame();
    ui.afterDraw.add(endFrame);
    ui.shared.parts.add(this);
    this.#cleanUps = [
      ...this.#pointer.cleanUps,
      window.on('destroy', () => this.destroy()),
      // A canvas that is hidden or removed has no more frames.
      window.on('resize', ({ detail }) => this.#mirrors.setHidden(!detail.width || !detail.height)),
      () => listening.abort(),
      () => ui.afterDraw.delete(endFrame),
    ];
  }

  /** Whether the pointer is over a widget or region, or dragging one. Camera controls should then stand still. */
  get hasPointer(): boolean {
    return (this.#pointer.hovered ?? this.#pointer.held) !== undefined;
  }

  /** A rectangle that you draw yourself. It also keeps the pointer from those that came before it. */
  region(id: string, options: RegionOptions): Region {
    return this.#track(id, options, options?.label === undefined ? undefined : 'input button')[0];
  }

  /** Text that screen readers also find. */
  label(id: string, text: string, options: T.LabelOptions): void {
    const { element } = this.#mirrors.show(this.#spot(id, options), 'span');
    if (element.textContent !== text) element.textContent = text;
    this.#ui.label(text, options);
  }

  /** Returns whether it was clicked. */
  button(id: string, options: T.WidgetOptions): boolean {
    const [region] = this.#track(id, options, 'input button');
    this.#ui.button({ ...options, ...stateOf(region) });
    return region.clicked;
  }

  checkbox(id: string, options: T.CheckboxOptions): boolean {
    const [region, { element }] = this.#track(id, options, 'input checkbox');
    const checked = (element.checked = Boolean(options.checked) !== region.clicked);
    this.#ui.checkbox({ ...options, ...stateOf(region), checked });
    return checked;
  }

  slider(id: string, options: T.SliderOptions): number {
    const [region, mirror] = this.#track(id, options, 'input range');
    const { x = 0, width, min = 0, max = 1, step } = options;
    const [{ element }, [inset]] = [mirror, this.#insets];
    mirror.describe({ min, max, step: step || 'any' });
    // The element clamps the value, and rounds it to the step.
    const dragged = min + ((max - min) * (region.x - x - inset)) / (width - 2 * inset);
    if (!mirror.isUsed) element.value = String(region.pressed ? dragged : options.value);
    const value = region.pressed || mirror.isUsed ? element.valueAsNumber : options.value;
    this.#ui.slider({ ...options, ...stateOf(region), value });
    return value;
  }

  progressBar(id: string, options: T.RangeOptions): void {
    const mirror = this.#mirrors.show(this.#spot(id, options), 'div');
    const { label, value, min = 0, max = 1 } = options;
    const range = { 'aria-valuenow': value, 'aria-valuemin': min, 'aria-valuemax': max };
    mirror.describe({ role: 'progressbar', 'aria-label': label, ...range });
    this.#ui.progressBar(options);
  }

  textField(id: string, options: T.TextFieldOptions): string {
    const [region, mirror] = this.#track(id, options, 'input text');
    const [{ element }, { texts }, [, inset]] = [mirror, this.#ui.shared, this.#insets];
    mirror.describe({ placeholder: options.placeholder });
    if (!mirror.isUsed && element.value !== options.value) element.value = options.value ?? '';
    const { value } = element;
    const layout = texts.line(value, options);
    if (region.pressed) {
      const indexAt = (x: number): number =>
        texts.raw.indexAt(layout, x - (options.x ?? 0) - inset + mirror.scroll, 0);
      if (this.#pointer.began.has(id)) mirror.anchor = indexAt(region.x - region.dx);
      const [anchor, caret] = [mirror.anchor, indexAt(region.x)];
      element.setSelectionRange(
        Math.min(anchor, caret),
        Math.max(anchor, caret),
        caret < anchor ? 'backward' : 'forward',
      );
    }
    if (mirror.isDoubleClicked) element.select();

    const ends = [element.selectionStart ?? 0, element.selectionEnd ?? 0];
    const [anchor, caret] = element.selectionDirection === 'backward' ? ends.reverse() : ends;
    const focused = mirror.hasFocus;
    const [room, [caretX], [width]] = [
      options.width - 2 * inset,
      texts.raw.caret(layout, caret),
      texts.raw.measure(layout),
    ];
    const following = Math.min(Math.max(mirror.scroll, caretX - room), caretX);
    const scroll = (mirror.scroll = focused ? Math.max(Math.min(following, width - room), 0) : 0);
    const editing = {
      selection: [focused ? anchor : caret, caret],
      composition: mirror.composition,
      scroll,
    } as const;
    this.#ui.textField({ ...options, ...stateOf(region), ...editing, focused, value });
    return mirror.isUsed ? value : options.value;
  }

  /** Removes its elements and listeners. */
  destroy(): void {
    this.#cleanUps?.forEach((cleanUp) => cleanUp());
    this.#cleanUps = undefined;
    this.#mirrors.destroy();
    this.#ui.shared.parts.delete(this);
  }

  #spot(id: string, rect: T.Rect): Spot {
    if (!this.#cleanUps) throw new RayfrontError('destroyed', 'the interaction was destroyed');
    if (typeof id !== 'string') throw invalid('id', 'a string');
    return new Spot(id, rect, this.#ui.flushed().scope());
  }

  #track(id: string, options: RegionOptions, kind: string): [Region, Mirror];
  #track(id: string, options: RegionOptions, kind?: string): [Region, Mirror | undefined];
  #track(id: string, options: RegionOptions, kind?: string): [Region, Mirror | undefined] {
    const [spot, pointer] = [this.#spot(id, options), this.#pointer];
    this.#spots.push(spot);
    const mirror = kind === undefined ? undefined : this.#mirrors.show(spot, kind);
    mirror?.describe({ 'aria-label': options.label, disabled: options.disabled });

    const isOn = !options.disabled;
    const drag = isOn ? pointer.dragOf(id) : undefined;
    const pressed = drag !== undefined;
    const clicked = isOn && (pointer.clicked.has(id) || Boolean(mirror?.isUsed));
    // What the caller does with it shows in the next frame.
    if (pressed || clicked) this.#window.requestFrame();
    const [x, y] = spot.local(drag?.[1] ?? pointer.position);
    const [fromX, fromY] = drag ? spot.local(drag[0]) : [NaN, NaN];
    const focused = Boolean(mirror?.element.matches(':focus-visible'));
    const hovered = isOn && pointer.hovered === id;
    return [{ hovered, pressed, clicked, focused, x, y, dx: x - fromX || 0, dy: y - fromY || 0 }, mirror];
  }

  #endFrame(): void {
    // A UI may be drawn more than once in a frame.
    if (this.#ended === this.#window.frames) return;
    this.#ended = this.#window.frames;
    const { hovered } = this.#pointer;
    this.#pointer.endFrame(this.#spots);
    this.#spots = [];
    this.#mirrors.endFrame();
    if (hovered !== this.#pointer.hovered) this.#window.requestFrame();
  }
}

function stateOf({ hovered, pressed, focused }: Region): Partial<T.WidgetOptions> {
  return { hovered, pressed, focused };
}
