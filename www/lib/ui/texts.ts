import { rawOf } from '../resource.js';
import { RawStyle, type RawTexts } from '../wasm/ui.js';
import { choice, invalid } from './arguments.js';
import { Font } from './font.js';
import type { Queue } from './queue.js';
import type { FontStyle, TextAlign, TextStyle } from './types.js';

/** In the order that the wasm module numbers them. @internal */
export const ALIGNS: readonly TextAlign[] = ['start', 'end', 'left', 'center', 'right'];

/** The cache's size is in characters, with this many more for each text. */
const OVERHEAD = 16;
const LEAST_LIMIT = 1 << 15;
/** Past this, even what the latest draws used is dropped. */
const MOST_LIMIT = 1 << 22;
const RECENT_STYLES = 8;

interface Style {
  raw: RawStyle;
  layouts: Map<string, { id: number; usedIn: number }>;
}

function settings(values: Record<string, number | boolean | undefined>): string {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return given.map(([tag, value]) => `${tag}=${Number(value)}`).join();
}

function isSameList(a: TextStyle['font'], b: TextStyle['font']): boolean {
  return (
    Array.isArray(a) && Array.isArray(b) && a.length === b.length && a.every((font, at) => font === b[at])
  );
}

function createStyle(fonts: readonly (Font | string)[], options: TextStyle): RawStyle {
  const { italic, lineHeight, maxWidth, direction } = options;
  // The cache's key does not tell null from undefined.
  const [size, weight, letterSpacing] = [
    options.size ?? 16,
    options.weight ?? 400,
    options.letterSpacing ?? 0,
  ];
  for (const [name, value] of Object.entries({ size, lineHeight, letterSpacing }))
    if (value !== undefined && !(Math.abs(value) <= 1e6)) throw invalid(name, 'a finite number');
  if (size < 0) throw invalid('size', 'zero or more');
  if (!(weight >= 1 && weight <= 1000)) throw invalid('weight', 'from 1 to 1000');
  const isRtl = [undefined, false, true][choice('direction', direction, ['auto', 'ltr', 'rtl'])];
  const width = Number.isFinite(maxWidth) ? maxWidth : undefined;
  const raw = new RawStyle(
    size,
    lineHeight,
    width,
    letterSpacing,
    choice('align', options.align, ALIGNS),
    isRtl,
  );
  try {
    const axes = settings({ wght: weight, ital: italic, ...options.variations });
    // As in CSS, spaced letters form no ligatures.
    const features = settings({ ...(letterSpacing ? { liga: 0, clig: 0 } : {}), ...options.features });
    for (const font of fonts) if (font instanceof Font) raw.addFont(font, `${axes};${features}`);
    const families = [...fonts.filter((font) => typeof font === 'string'), 'sans-serif'];
    raw.addSystemFont(`${italic ? 'italic' : 'normal'} ${weight}`, families.join());
    return raw;
  } catch (error) {
    raw.free();
    throw error;
  }
}

/** Shaped texts by style and string, so that drawing one again costs two lookups. @internal */
export class Texts {
  readonly raw: RawTexts;
  readonly #queue: Queue;
  readonly #styles = new Map<string, Style>();
  /** Of this draw, with copies of their options: comparing those is quicker than making a key. */
  #recent: (TextStyle & { style: Style })[] = [];
  #draws = 0;
  #size = 0;
  #limit = LEAST_LIMIT;

  constructor(raw: RawTexts, queue: Queue) {
    this.raw = raw;
    this.#queue = queue;
  }

  /** The number of a text's layout, which holds until the next call. */
  layout(text: string, options: TextStyle): number {
    if (this.#size > this.#limit) this.#sweep(this.#size > MOST_LIMIT ? Infinity : this.#draws - 1);
    const { raw, layouts } = this.#recentStyle(options) ?? this.#style(options);
    let layout = layouts.get(text);
    if (!layout) {
      layouts.set(text, (layout = { id: this.raw.add(text, raw), usedIn: 0 }));
      this.#size += text.length + OVERHEAD;
    }
    layout.usedIn = this.#draws;
    return layout.id;
  }

  /** As a widget shows it: on one line. */
  line(text: string, options: FontStyle): number {
    const { font, size = 14, weight, italic, variations, features, letterSpacing, direction } = options;
    return this.layout(text, { font, size, weight, italic, variations, features, letterSpacing, direction });
  }

  countDraw(): void {
    this.#draws++;
    this.#recent = [];
  }

  destroy(): void {
    this.#sweep(Infinity);
    this.raw.free();
  }

  #recentStyle(a: TextStyle): Style | undefined {
    if (a.variations || a.features) return undefined;
    for (const b of this.#recent) {
      const isSameFont = a.size === b.size && a.weight === b.weight && a.italic === b.italic;
      const isSameLine = a.letterSpacing === b.letterSpacing && a.direction === b.direction;
      const isSameBlock = a.maxWidth === b.maxWidth && a.align === b.align && a.lineHeight === b.lineHeight;
      if (isSameFont && isSameLine && isSameBlock && (a.font === b.font || isSameList(a.font, b.font)))
        return b.style;
    }
    return undefined;
  }

  #style(options: TextStyle): Style {
    const { font, size, weight, italic, letterSpacing, direction, maxWidth, align, lineHeight } = options;
    const plain = { size, weight, italic, letterSpacing, direction, maxWidth, align, lineHeight };
    const fonts = [font ?? []].flat();
    const expected = '`font` must be a font from gpu.loadFont(), a CSS family, or an array of these';
    const names = fonts.map((font) =>
      typeof font === 'string' ? font : rawOf(font, Font, expected) && font.id,
    );
    const key = JSON.stringify([names, Object.values(plain).join(), options.variations, options.features]);
    let style = this.#styles.get(key);
    if (!style) this.#styles.set(key, (style = { raw: createStyle(fonts, options), layouts: new Map() }));
    if (!options.variations && !options.features)
      this.#recent = [
        { font: Array.isArray(font) ? fonts : font, ...plain, style },
        ...this.#recent.slice(0, RECENT_STYLES - 1),
      ];
    return style;
  }

  /** Drops what was last used before this draw. */
  #sweep(oldest: number): void {
    this.#queue.flush();
    this.#recent = [];
    for (const [key, { raw, layouts }] of this.#styles) {
      for (const [text, { id, usedIn }] of layouts) {
        if (usedIn >= oldest) continue;
        this.raw.remove(id);
        layouts.delete(text);
        this.#size -= text.length + OVERHEAD;
      }
      if (layouts.size === 0 && this.#styles.delete(key)) raw.free();
    }
    this.#limit = Math.min(Math.max(2 * this.#size, LEAST_LIMIT), MOST_LIMIT);
  }
}
