import { Op } from '../wasm/ui.js';
import { choice, number, rect } from './arguments.js';
import { UiShapes } from './shapes.js';
import { ALIGNS } from './texts.js';
import type * as T from './types.js';

/** Packed, as `0xRRGGBBAA`. */
const THEME = { background: 0x2a2f3aff, border: 0x566072ff, text: 0xf2f4f8ff, accent: 0x3d8bfdff };

function shareOf({ value, min = 0, max = 1 }: T.RangeOptions): number {
  return (number('value', value) - min) / (max - min);
}

/** A list of items. Its widgets only draw the state that they are given; an `Interaction` makes them respond. */
export class UiList extends UiShapes {
  /** Text in the middle of a rectangle's height, cut off at its edges. */
  label(text: string, options: T.LabelOptions): void {
    const box = rect(options);
    const color = this.#color(options.color, THEME.text);
    this.push(Op.Label, [...box, this.#line(text, options), choice('align', options.align, ALIGNS), color]);
  }

  button(options: T.WidgetOptions): void {
    this.#widget(Op.Button, options, [...rect(options), this.#line(options.label, options)]);
  }

  checkbox(options: T.CheckboxOptions): void {
    this.#widget(Op.Checkbox, options, [
      ...rect(options),
      this.#line(options.label, options),
      options.checked,
    ]);
  }

  slider(options: T.RangeOptions): void {
    this.#widget(Op.Slider, options, [...rect(options), shareOf(options)]);
  }

  progressBar(options: T.RangeOptions): void {
    this.#widget(Op.ProgressBar, options, [...rect(options), shareOf(options)]);
  }

  textField(options: T.TextFieldOptions): void {
    const box = rect(options);
    const { value = '', placeholder, composition = [0, 0], scroll = 0 } = options;
    const { 0: anchor = value.length, 1: caret = anchor } = options.selection ?? [];
    const text = this.#line(value || placeholder, options);
    this.#widget(Op.TextField, options, [
      ...box,
      text,
      anchor,
      caret,
      composition[0],
      composition[1],
      scroll,
      !value,
    ]);
  }

  #line(text: string | undefined, style: T.FontStyle): number {
    return this.raw && this.shared.texts.line(String(text ?? ''), style);
  }

  #color(given: T.UiColor | undefined, otherwise: number): number {
    return given == null ? otherwise : this.shared.colors.pack(given);
  }

  /** Takes `numbers` over. */
  #widget(op: Op, options: T.WidgetOptions, numbers: (number | boolean)[]): void {
    const { colors, hovered = false, pressed = false, focused = false, disabled = false } = options;
    numbers.push(
      this.#color(colors?.background, THEME.background),
      this.#color(colors?.border, THEME.border),
      this.#color(colors?.text, THEME.text),
      this.#color(colors?.accent, THEME.accent),
    );
    numbers.push(hovered, pressed, focused, disabled);
    this.push(op, numbers);
  }
}
