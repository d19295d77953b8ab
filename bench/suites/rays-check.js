// Traversal against brute force, and its watertightness: only a real GPU fuses and reorders arithmetic.
import { createGpu } from 'rayfront';
import { cases } from '../../tests/browser/accel-cases.js';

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
  gpu.destroy();
  if (failures.length > 0) throw new Error(failures.join('\n'));
}
