import { type FileSource, Load, startsWith } from './files.js';
import type { TaskOptions } from './task.js';
import { prepareWorker, runJob } from './worker/pool.js';

const OPEN_EXR = [0x76, 0x2f, 0x31, 0x01];

/** Reads an .hdr or .exr file as the bytes of a `Sky`, with no side longer than `maxSide`. @internal */
export function loadSky(source: FileSource, maxSide: number, options: TaskOptions): Promise<Uint8Array> {
  return Load.run(options, async (load) => {
    prepareWorker();
    const { blob, name } = await load.read(source);
    const job = (await startsWith(blob, OPEN_EXR)) ? 'decodeExr' : 'decodeHdr';
    return runJob(job, { blob, maxSide }, { signal: load.signal, name });
  });
}
