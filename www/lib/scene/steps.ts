import { throwIfAborted } from '../task.js';

/** A task takes no further step once its steps have run for this long. */
const MILLISECONDS_A_TASK = 4;
const WORDS_A_SLICE = 2 ** 18;

/** Lets the page breathe. Unlike a timer, a message is not held back in a hidden tab. @internal */
export function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = resolve)).finally(() => port1.close());
}

/** Runs `work` after all earlier steps, and again for as long as `isDone` refuses its result. @internal */
export type Step = <T>(work: () => T, isDone?: (result: T) => boolean) => Promise<T>;

/**
 * Makes a function that runs steps of work in the order given, in short tasks. Once one fails or the signal
 * is aborted, all later ones fail too.
 * @internal
 */
export function stepper(signal?: AbortSignal): Step {
  let last: Promise<unknown> = Promise.resolve();
  let spent = 0;
  return (work, isDone = () => true) => {
    const next = last.then(async () => {
      for (;;) {
        if (spent >= MILLISECONDS_A_TASK) {
          await nextTask();
          spent = 0;
        }
        throwIfAborted(signal);
        const began = performance.now();
        const result = work();
        spent += performance.now() - began;
        if (isDone(result)) return result;
      }
    });
    last = next;
    return next;
  };
}

/** Adds a step for each slice of `words`. A later step reports their failure. @internal */
export function stepSlices(step: Step, words: Uint32Array, take: (slice: Uint32Array) => void): void {
  for (let at = 0; at < words.length; at += WORDS_A_SLICE)
    ahead(step(() => take(words.subarray(at, at + WORDS_A_SLICE))));
}

/** For work that starts early. Whatever needs it later reports its failure. @internal */
export function ahead<T>(work: Promise<T>): Promise<T> {
  work.catch(() => undefined);
  return work;
}
