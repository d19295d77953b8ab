// three.js does not say what changed, so each sync describes the whole scene and these compare it with the last.
import { messageOf } from '../error.js';
import { stepper } from '../scene/steps.js';

type Fields = Record<string, unknown>;

const isPlain = (value: unknown): value is Fields => (value as object | null)?.constructor === Object;

/** Arrays and plain objects compare by their contents, and all else by identity. @internal */
export function same(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object') return Object.is(a, b);
  if (Array.isArray(a)) {
    if (!Array.isArray(b) || a.length !== b.length) return false;
    for (let at = 0; at < a.length; at++) if (a[at] !== b[at] && !same(a[at], b[at])) return false;
    return true;
  }
  if (!isPlain(a) || !isPlain(b)) return false;
  for (const key in a) if (!same(a[key], b[key])) return false;
  for (const key in b) if (!(key in a)) return false;
  return true;
}

function snapshot(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(snapshot);
  if (!isPlain(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, snapshot(item)]));
}

/** A value too long to compare. It counts as changed when its stamp has. @internal */
export class Stamped<T> {
  constructor(
    readonly stamp: unknown,
    readonly value: T,
  ) {}
}

/** @internal */
export type Wanted<Options> = { [Key in keyof Options]: Options[Key] | Stamped<Options[Key]> };

/** What one node, material or tracer was last told. @internal */
export class Sent<Options> {
  /** Why it refused. */
  failure: string | undefined;
  readonly #stamps: Fields = {};

  /** Calls `send` with the fields that changed, if any did. */
  update(wanted: Wanted<Options>, send: (changes: Options) => unknown): void {
    let changed: string[] | undefined;
    const fields = wanted as Fields;
    for (const key in fields) {
      const field = fields[key];
      const stamp = field instanceof Stamped ? field.stamp : field;
      if (same(stamp, this.#stamps[key])) continue;
      this.#stamps[key] = snapshot(stamp);
      (changed ??= []).push(key);
    }
    if (!changed) return;
    // A refusal applied none of its fields.
    const keys = this.failure === undefined ? changed : Object.keys(fields);
    const valueOf = (field: unknown): unknown => (field instanceof Stamped ? field.value : field);
    try {
      send(Object.fromEntries(keys.map((key) => [key, valueOf(fields[key])])) as Options);
      this.failure = undefined;
    } catch (error) {
      this.failure = messageOf(error);
    }
  }
}

/** Values that last for as long as every sync uses them. @internal */
export class InUse<Key, Value> {
  readonly #entries = new Map<Key, { value: Value; isUsed: boolean }>();

  has(key: Key): boolean {
    return this.#entries.has(key);
  }

  /** `refresh` runs at the first use in each sync. */
  use(key: Key, create: () => Value, refresh?: (value: Value) => void): Value {
    let entry = this.#entries.get(key);
    if (!entry) this.#entries.set(key, (entry = { value: create(), isUsed: false }));
    if (!entry.isUsed) refresh?.(entry.value);
    entry.isUsed = true;
    return entry.value;
  }

  /** Ends a sync. Returns the values that it did not use, and forgets them. */
  sweep(): Value[] {
    const unused: Value[] = [];
    this.#entries.forEach((entry, key) => {
      if (!entry.isUsed && this.#entries.delete(key)) unused.push(entry.value);
      entry.isUsed = false;
    });
    return unused;
  }
}

interface Slot<T> {
  value?: T;
  failure?: string;
  stamp?: unknown;
  isLoading?: boolean;
  isDropped?: boolean;
}

interface Destroyable {
  destroy(): void;
}

/** Meshes, textures and environments, which take time to make. An old one serves until the new is ready. @internal */
export class Loads {
  /** None rejects. */
  readonly pending = new Set<Promise<void>>();
  readonly #slots = new InUse<string, Slot<Destroyable>>();
  readonly #replaced: (Destroyable | undefined)[] = [];
  #all: Promise<unknown> | undefined;
  /** Of this sync. Each load starts by copying its input, and a whole scene's would block the page. */
  #step: ReturnType<typeof stepper> | undefined;

  /** Whether a load has ended since the last sync. */
  get hasNews(): boolean {
    return this.#replaced.length > 0;
  }

  /** Waits for those now pending. A sync in every frame shares one wait. */
  all(): Promise<unknown> {
    return (this.#all ??= Promise.all(this.pending));
  }

  /** A load waits its turn, unless its input `isFleeting`. `stampOf` must tell of the input as it is by then. */
  get<T extends Destroyable>(
    key: string,
    stampOf: () => unknown,
    load: () => Promise<T>,
    isFleeting = false,
  ): Readonly<Slot<T>> {
    const refresh = (slot: Slot<Destroyable>): void => {
      if (slot.isLoading || same(stampOf(), slot.stamp)) return;
      slot.isLoading = true;
      const start = async (): Promise<T | undefined> => {
        slot.stamp = snapshot(stampOf());
        return slot.isDropped ? undefined : load();
      };
      // The array keeps the next step from waiting for this load's end.
      const loading = isFleeting ? start() : (this.#step ??= stepper())(() => [start()]).then(([it]) => it);
      const settle = (value?: T, failure?: string): void => {
        this.pending.delete(task);
        if (slot.isDropped) return value?.destroy();
        this.#replaced.push(slot.value);
        Object.assign(slot, { value, failure, isLoading: false });
      };
      const task = loading.then(settle, (error) => settle(undefined, messageOf(error)));
      this.pending.add(task);
      this.#all = undefined;
    };
    return this.#slots.use(key, () => ({}), refresh) as Slot<T>;
  }

  /** Ends a sync, and frees what it did not use. */
  sweep(): void {
    this.#step = undefined;
    for (const slot of this.#slots.sweep()) {
      slot.isDropped = true;
      slot.value?.destroy();
    }
    for (const value of this.#replaced.splice(0)) value?.destroy();
  }
}

const ids = new WeakMap<object, number>();
let lastId = 0;

/** For keys. Unlike a `uuid`, it differs between two loads of one file. @internal */
export function idOf(object: object): number {
  return ids.get(object) ?? (ids.set(object, ++lastId), lastId);
}
