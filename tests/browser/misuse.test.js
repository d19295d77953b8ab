// Wrong, missing, huge, destroyed and foreign arguments. A call may accept one; if it fails, it must say why.
// So must calls that are under way when the device is lost, or when their resources or their gpu are destroyed.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { FULL, needsData, openTab } from '../harness/index.js';

/** `npm test` makes one try in so many. None divides the number of odd values, so each is still tried. */
const STEPS = {
  resources: 1,
  acceleration: 5,
  shaders: 11,
  scenes: 3,
  'path tracing': 11,
  'the page': 3,
  ui: 5,
  widgets: 5,
  fonts: 2,
  'three.js': 2,
  viewer: 5,
};

for (const [topic, step] of Object.entries(STEPS)) {
  test(
    `${topic}: every failure is a RayfrontError, and the gpu goes on`,
    topic === 'fonts' ? needsData : {},
    async (t) => {
      // Text in place of a file is a URL that the server does not have.
      const tab = await openTab({ allow: /status of 40[04]/ });
      t.after(() => tab.close());
      const { refused, wrong, distance } = await tab.run(
        async ([topic, step]) => {
          const { allAtOnce, misuse } = await import('/tests/browser/misuse-helper.js');
          const { loseDevice } = await import('/tests/browser/device-helper.js');
          const { resourcesOf, topics } = await import('/tests/browser/misuse-calls.js');
          const { sharedGpu } = await import('/dist/viewer/shared.js');
          // It is the viewers' too, so that they also lose it.
          const [gpu, otherGpu] = [await sharedGpu({ limits: 'default' }), await rayfront.createGpu()];
          const [good, destroyed, foreign] = await Promise.all([gpu, gpu, otherGpu].map(resourcesOf));
          Object.values(destroyed).forEach((resource) => resource.destroy());
          const calls = await topics[topic](gpu, good);
          const { refused, wrong } = await misuse(calls, { good, destroyed, foreign }, step);
          const { tlas } = await resourcesOf(gpu);
          const [distance] = (await tlas.intersect([0, 0, 2, 0, 0, 0, -1, 9])).t;

          wrong.push(...(await allAtOnce(calls, () => loseDevice(gpu))));
          const again = await resourcesOf(gpu);
          const destroyAll = () => Object.values(again).forEach((resource) => resource.destroy());
          wrong.push(...(await allAtOnce(await topics[topic](gpu, again), destroyAll)));
          wrong.push(...(await allAtOnce(calls, () => gpu.destroy())), ...(await allAtOnce(calls)));
          return { refused, wrong, distance };
        },
        [topic, FULL ? 1 : step],
      );
      assert.deepEqual(wrong, []);
      assert.ok(refused > 20, `only ${refused} calls were refused`);
      assert.equal(distance, 2);
    },
  );
}
