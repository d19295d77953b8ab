import type { Op, RawList, RawTexts } from '../wasm/ui.js';

/** 64 KiB, which stays in a core's cache on its way into wasm. */
const WORDS = 8192;
const NONE: readonly never[] = [];

/** @internal */
export type Numbers = readonly (number | boolean)[];

/** Gathers the calls on a UI's lists as numbers, and hands them to wasm in batches. @internal */
export class Queue {
  words = new Float64Array(WORDS);
  #length = 0;
  #list: RawList | undefined;
  readonly #texts: RawTexts;

  constructor(texts: RawTexts) {
    this.#texts = texts;
  }

  /** Makes room in `words` for a command, and returns where it starts. */
  reserve(list: RawList, count: number): number {
    if (list !== this.#list || this.#length + count > this.words.length) {
      this.flush();
      this.#list = list;
      if (count > WORDS) this.words = new Float64Array(count);
    }
    return (this.#length += count) - count;
  }

  /** Each of `arrays` follows the numbers, after its length. */
  push(list: RawList, op: Op, numbers: Numbers, arrays: readonly ArrayLike<number>[] = NONE): void {
    let count = 1 + numbers.length;
    for (const array of arrays) count += 1 + array.length;
    // The command counts only once it is whole, as writing a BigInt throws.
    let at = (this.#length = this.reserve(list, count));
    const { words } = this;
    words[at++] = op;
    for (let index = 0; index < numbers.length; index++) words[at++] = numbers[index] as number;
    for (const array of arrays) {
      words[at++] = array.length;
      words.set(array, at);
      at += array.length;
    }
    this.#length = at;
  }

  flush(): void {
    const [words, length] = [this.words, this.#length];
    this.#length = 0;
    if (words.length > WORDS) this.words = new Float64Array(WORDS);
    if (length > 0) this.#list?.run(words.subarray(0, length), this.#texts);
  }
}
