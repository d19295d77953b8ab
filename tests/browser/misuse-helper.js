// Calls a method with one part of a good call's arguments replaced by something odd.
import { RayfrontError } from 'rayfront';

const PATIENCE_MS = 120_000;

const ODD = {
  undefined: undefined,
  null: null,
  true: true,
  zero: 0,
  negative: -1,
  fraction: 0.5,
  NaN: NaN,
  Infinity: Infinity,
  '2³² − 1': 2 ** 32 - 1,
  '1e300': 1e300,
  'empty text': '',
  text: 'é%\0',
  '[]': [],
  '[null]': [null],
  '{}': {},
  'huge array-like': { length: 2 ** 40 },
  function: () => {},
  'no floats': new Float32Array(0),
  'five bytes': new Uint8Array(5),
};

export const task = { signal: new AbortController().signal, onProgress() {} };

export const method = (object, name, ...good) => [(...args) => object[name](...args), ...good];

/** Calls a method that makes something, uses that, and destroys or removes it. */
export const making = (object, name, use, ...good) => [
  async (...args) => {
    const made = await object[name](...args);
    try {
      await use?.(made);
    } finally {
      await (made.destroy ?? made.remove).call(made);
    }
  },
  ...good,
];

/** Settles as `action` does in the next frame, or when there can be none. */
export function inFrame(view, action) {
  return new Promise((resolve, reject) => {
    view.on('destroy', resolve);
    view.resize(4, 4);
    const stop = view.onFrame((frame) => {
      stop();
      try {
        resolve(action(frame));
      } catch (error) {
        reject(error);
      }
    });
  });
}

const isPlain = (value) => Array.isArray(value) || value?.constructor === Object;

/** Every place in a value, as a list of keys. Of a list of numbers, only the first. */
function places(value) {
  if (!isPlain(value)) return [];
  const keys =
    Array.isArray(value) && value.length > 2 && value.every(Number.isFinite) ? [0] : Object.keys(value);
  return keys.flatMap((key) => [[key], ...places(value[key]).map((rest) => [key, ...rest])]);
}

function replaced(value, [key, ...rest], odd) {
  if (key === undefined) return odd;
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, {
    [key]: replaced(value[key], rest, odd),
  });
}

/** For a place that holds a resource: one that is destroyed, one of another gpu, and one of another kind. */
function oddResources({ good, destroyed, foreign }, value) {
  const kind = Object.keys(good).find((kind) => value instanceof good[kind].constructor);
  if (!kind) return {};
  return {
    destroyed: destroyed[kind],
    foreign: foreign[kind],
    other: kind === 'mesh' ? good.tlas : good.mesh,
  };
}

/** `gpu-error` means that a bad value got as far as WebGPU. */
export const isNamed = (error) => error instanceof RayfrontError && error.code !== 'gpu-error';

async function attempt(call, args) {
  let timer;
  const hang = new Promise((_, reject) => (timer = setTimeout(reject, PATIENCE_MS, new Error('it hangs'))));
  try {
    await Promise.race([call(...args), hang]);
  } finally {
    clearTimeout(timer);
  }
}

/**
 * `calls` maps names to `[call, ...goodArguments]`. `resources` holds a `good`, a `destroyed` and a `foreign`
 * resource of each kind. One try in `step` is made. Returns how many were refused, and those that failed with anything but a RayfrontError.
 */
export async function misuse(calls, resources, step) {
  const wrong = {};
  let [tries, refused] = [0, 0];
  for (const [name, [call, ...good]] of Object.entries(calls)) {
    await attempt(call, good);
    for (const place of places(good)) {
      const odds = oddResources(
        resources,
        place.reduce((value, key) => value[key], good),
      );
      for (const [kind, odd] of Object.entries({ ...ODD, ...odds })) {
        if (tries++ % step !== 0 && !(kind in odds)) continue;
        try {
          globalThis.trace?.(`${name} ${place.join('.')} = ${kind}`);
          await attempt(call, replaced(good, place, odd));
          if (kind in odds) throw new Error('it is accepted');
        } catch (error) {
          if (isNamed(error)) refused++;
          else (wrong[`${name} ${place.join('.')}`] ??= { error: String(error), given: [] }).given.push(kind);
        }
      }
    }
    await attempt(call, good);
  }
  const lines = Object.entries(wrong).map(([where, { error, given }]) => `${where} = ${given}: ${error}`);
  return { refused, wrong: lines };
}

/** Starts every good call at once, and then calls `meanwhile`. Returns those that fail with another error. */
export async function allAtOnce(calls, meanwhile) {
  const wrong = [];
  const running = Object.entries(calls).map(([name, [call, ...good]]) =>
    attempt(call, good).catch((error) => isNamed(error) || wrong.push(`${name}: ${error.stack}`)),
  );
  await Promise.all([meanwhile?.(), ...running]);
  return wrong;
}
