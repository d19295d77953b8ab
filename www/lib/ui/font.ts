import { messageOf, RayfrontError } from '../error.js';
import { type FileSource, Load } from '../files.js';
import { lazyModule } from '../modules.js';
import { Resource } from '../resource.js';
import type { TaskOptions } from '../task.js';
import type { RawFont } from '../wasm/text.js';

const loadText = lazyModule(
  'text',
  () => import('../wasm/text.js'),
  () => new URL('../wasm/text_bg.wasm', import.meta.url),
);

export interface FontAxis {
  min: number;
  default: number;
  max: number;
}

let count = 0;

/** A font file. Any UI can draw with it. */
export class Font extends Resource<RawFont> {
  /** The axes of a variable font, by tag. */
  readonly axes: Readonly<Record<string, FontAxis>>;
  /** @internal */
  readonly id = count++;

  /** @internal */
  constructor(raw: RawFont) {
    super(raw, 'font');
    const ranges = raw.axisRanges();
    const axis = (at: number): FontAxis => ({
      min: ranges[at],
      default: ranges[at + 1],
      max: ranges[at + 2],
    });
    this.axes = Object.fromEntries(raw.axisTags().map((tag, index) => [tag, axis(3 * index)]));
  }

  /** @internal */
  static async load(source: FileSource, options: TaskOptions): Promise<Font> {
    const [text, name, bytes] = await Load.run(options, async (load) => {
      const [text, { blob, name }] = await Promise.all([loadText(), load.read(source)]);
      return [text, name, new Uint8Array(await blob.arrayBuffer())] as const;
    });
    try {
      return new Font(new text.RawFont(bytes));
    } catch (cause) {
      const code = cause instanceof RayfrontError ? cause.code : 'invalid-file';
      throw new RayfrontError(code, `cannot load ${name}: ${messageOf(cause)}`, { cause });
    }
  }
}
