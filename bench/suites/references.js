// Every reference case, on this machine's GPU.
//   only=REGEX
import { createGpu } from 'rayfront';
import { renderCase } from '../../tests/browser/reference-helper.js';

export default async function ({ params, report }) {
  const gpu = await createGpu({ limits: 'default' });
  const [folder, failed] = ['data/reference/', []];
  for (const [name, description] of Object.entries(await (await fetch(`${folder}cases.json`)).json())) {
    if (!new RegExp(params.only ?? '').test(name)) continue;
    const { error } = await renderCase(gpu, folder, description);
    await report('Reference cases', { name, 'share of the tolerance': error });
    if (!(error <= 1)) failed.push(name);
  }
  gpu.destroy();
  if (failed.length > 0) throw new Error(`outside the tolerance: ${failed.join(', ')}`);
}

/** The cases name this file, which the runner has to copy. */
export const DATA = ['env/noon_grass_1k.hdr'];
