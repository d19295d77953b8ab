/** One object for each id, so that they compare equal. @internal */
export class Handles<T> {
  readonly #known = new Map<number, T>();
  readonly #make: (id: number) => T;
  readonly #ids: () => Uint32Array;
  /** Removed ids are forgotten at this size, which keeps pace with the live ones so that each look is paid for. */
  #sweepAt = 0;

  constructor(make: (id: number) => T, ids: () => Uint32Array) {
    this.#make = make;
    this.#ids = ids;
  }

  get all(): T[] {
    return Array.from(this.#ids(), (id) => this.get(id));
  }

  get(id: number): T {
    const known = this.#known;
    if (known.size >= this.#sweepAt) {
      const live = new Set(this.#ids());
      known.forEach((_, id) => live.has(id) || known.delete(id));
      this.#sweepAt = 2 * live.size + 16;
    }
    return known.get(id) ?? known.set(id, this.#make(id)).get(id)!;
  }
}
