// The worker's entry point. The build bundles it into one classic script.
import { messageOf, RayfrontError } from '../error.js';
import { receiveAnswer, send } from './host.js';
import * as jobs from './jobs.js';
import { buffersOf, type ToWorker } from './protocol.js';

onmessage = async ({ data }: MessageEvent<ToWorker>) => {
  if (data.type === 'answer') return receiveAnswer(data.id, data.value);
  try {
    const result = await jobs[data.job as keyof typeof jobs](data.input as never);
    send({ type: 'done', result }, buffersOf([result instanceof ImageData ? result.data : result]));
  } catch (error) {
    if (error instanceof RayfrontError) send({ type: 'failed', code: error.code, message: error.message });
    else
      send({
        type: 'failed',
        code: 'out-of-memory',
        message: `it is too large, or corrupt (${messageOf(error)})`,
      });
  }
};
