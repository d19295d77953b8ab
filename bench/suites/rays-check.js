// Traversal against brute force, and its watertightness: only a real GPU fuses and reorders arithmetic.
import { createGpu } from 'rayfront';
import { cases } from '../../tests/browser/accel-cases.js';
import { contendedSum, wrongPixels } from '../../tests/browser/pipeline-helper.js';

export default async function ({ params, report }) {
  const gpu = await createGpu({ limits: 'default' });
  const failures = [];
  for (const [name, run] of Object.entries(cases)) {
    for (const build of ['cpu', 'gpu']) {
      const { rays, wrong } = await run(
        gpu,
        build,
        Number(params.count ?? (/escapes/.test(name) ? 4000 : 500)),
      );
      failures.push(...wrong.map((line) => `${name}, built on the ${build}: ${line}`));
      await report('Traversal checks', { case: name, build, rays, passes: wrong.length === 0 });
    }
  }
  for (const options of [{ maxEmits: 1 }, { scheduling: 'indirect' }]) {
    const wrong = await wrongPixels(gpu, 3840, 2160, options);
    if (wrong > 0) failures.push(`${wrong} pixels of a 4K frame are wrong with ${JSON.stringify(options)}`);
    await report('Traversal checks', {
      case: `a 4K frame, ${JSON.stringify(options)}`,
      rays: 2 * 3840 * 2160,
      passes: wrong === 0,
    });
  }
  const sum = await contendedSum(gpu, 1024);
  if (sum !== 1024 ** 2) failures.push(`${1024 ** 2} additions to one pixel came to ${sum}`);
  await report('Traversal checks', {
    case: 'additions to one pixel',
    rays: 1024 ** 2,
    passes: sum === 1024 ** 2,
  });
  gpu.destroy();
  if (failures.length > 0) throw new Error(failures.join('\n'));
}
