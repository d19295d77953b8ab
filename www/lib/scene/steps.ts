import { throwIfAborted } from '../task.js';

/** A task takes no further step once its steps have run for this long. */
const MILLISECONDS_A_TASK = 4;

/** Lets the page breathe. Unlike a timer, a message is not held back in a hidden tab. */
function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = resolve)).finally(() => port1.close());
}

/**
 * Makes a function that runs steps of work in the order given, in short tasks. Once one fails or the signal
 * is aborted, all later ones fail too.
 * @internal
 */
export function stepper(signal?: AbortSignal): <T>(step: () => T) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  let spent = 0;
  return (step) => {
    const next = last.then(async () => {
      if (spent >= MILLISECONDS_A_TASK) {
        await nextTask();
        spent = 0;
      }
      throwIfAborted(signal);
      const began = performance.now();
      const result = step();
      spent += performance.now() - began;
      return result;
    });
    last = next;
    return next;
  };
}

/** For work that starts early. Whatever needs it later reports its failure. @internal */
export function ahead<T>(work: Promise<T>): Promise<T> {
  work.catch(() => undefined);
  return work;
}
