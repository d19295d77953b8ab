import { buffersOf, type FromWorker, type Host } from './protocol.js';

const unanswered = new Map<number, (value: never) => void>();
let nextId = 0;

/** @internal */
export function send(message: FromWorker, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}

/** Calls the page. If that fails, the page ends this worker and no answer comes. @internal */
export function ask<Method extends keyof Host>(
  method: Method,
  ...parameters: Parameters<Host[Method]>
): Promise<Awaited<ReturnType<Host[Method]>>> {
  return new Promise((resolve) => {
    unanswered.set(++nextId, resolve);
    send({ type: 'ask', id: nextId, method, parameters }, buffersOf(parameters));
  });
}

/** @internal */
export function receiveAnswer(id: number, value: unknown): void {
  unanswered.get(id)?.(value as never);
  unanswered.delete(id);
}
