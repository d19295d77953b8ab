import assert from 'node:assert/strict';
import { test } from 'node:test';
import { FULL, inPage } from '../harness/index.js';

function assertAllRight(outcomes) {
  assert.ok(outcomes.length > 0);
  for (const [step, { rays, found, wrong }] of outcomes.entries()) {
    assert.deepEqual(wrong, [], `step ${step}`);
    assert.ok(found > rays / 4, `step ${step}: only ${found} of ${rays} rays hit`);
  }
}

test('instances are added, moved, changed and removed in bulk', async () => {
  const { outcomes, firsts, count } = await inPage(async () => {
    const { cube, many, seeded, skewed, soup, vector, verify } =
      await import('/tests/browser/accel-helper.js');
    const gpu = await harness.gpu();
    const random = seeded(1);
    const shapes = [cube(), soup(random, 6, 1)];
    const meshes = await Promise.all(shapes.map((shape) => gpu.createMesh(shape)));
    const tlas = await gpu.createTlas();
    const [scene, outcomes] = [[], []];
    const check = async () => outcomes.push(await verify(tlas, scene, random, 100));
    const matrices = (count) =>
      new Float32Array(many(count, () => [...skewed(random, vector(random, 5), 0.4)]).flat());
    const note = (first, all, geometry) => {
      for (let i = 0; i < all.length / 16; i++) {
        scene[first + i] = {
          geometry: geometry ?? scene[first + i].geometry,
          transform: all.subarray(16 * i, 16 * i + 16),
        };
      }
      return first;
    };
    const add = (shape, all, onGpu) =>
      note(
        tlas.add({ mesh: meshes[shape], transforms: onGpu ? gpu.createBuffer(all) : all }),
        all,
        shapes[shape],
      );

    const firsts = [add(0, matrices(70)), add(1, matrices(50), true)];
    await check();
    const [moved, copied] = [matrices(60), matrices(31)];
    tlas.setTransforms(moved, { first: 40 });
    tlas.setTransforms(gpu.createBuffer(copied), { first: 3, byteOffset: 64 });
    note(40, moved);
    note(3, copied.subarray(16));
    await check();
    const gone = [2, 50, 51, 52, 53, 118, 119];
    tlas.remove(gone);
    gone.forEach((index) => (scene[index] = undefined));
    tlas.set(7, { mesh: meshes[1] });
    scene[7].geometry = shapes[1];
    await check();
    firsts.push(add(1, matrices(4)), add(0, matrices(3)), add(0, matrices(1)));
    await check();
    return { outcomes, firsts, count: tlas.instanceCount };
  });
  assertAllRight(outcomes);
  assert.deepEqual([...firsts, count], [0, 70, 50, 118, 2, 121]);
});

test('a mesh refits and rebuilds as it deforms, and outlives two lost devices', async () => {
  assertAllRight(
    await inPage(
      async () => {
        const { placed, seeded, soup, verify, withScene } = await import('/tests/browser/accel-helper.js');
        const { loseDevice } = await import('/tests/browser/device-helper.js');
        const gpu = await rayfront.createGpu({ limits: 'default' });
        const random = seeded(2);
        const counts = [700, 1, 40, 300];
        const scene = counts.map((count, i) => ({
          geometry: soup(random, count),
          transform: placed([i, 0, 0]),
        }));
        const outcomes = await withScene(gpu, scene, async (tlas, meshes) => {
          const outcomes = [];
          const check = async () => outcomes.push(await verify(tlas, scene, random, 100));
          const deform = (i, send = (it) => it) => {
            scene[i].geometry = { positions: soup(random, counts[i]).positions.map((it) => it * 2) };
            meshes[i].update({ positions: send(scene[i].geometry.positions) });
          };
          [0, 1, 2].forEach((i) => deform(i, (positions) => gpu.createBuffer(positions)));
          await check();
          meshes[0].rebuild();
          await check();
          [0, 1, 2].forEach((i) => deform(i));
          await check();
          for (let loss = 0; loss < 2; loss++) {
            await loseDevice(gpu);
            await check();
          }
          return outcomes;
        });
        gpu.destroy();
        return outcomes;
      },
      undefined,
      { allow: /lost|destroyed/i },
    ),
  );
});

test('meshes made from GPU buffers, of triangles and of boxes, follow them', async () => {
  const distances = await inPage(async () => {
    const { down, many } = await import('/tests/browser/accel-helper.js');
    const gpu = await harness.gpu();
    const row = (z) => new Float32Array(many(40, (i) => [i, 0, z - 1, 0, i + 1, 1, z, 0]).flat());
    const boxes = { data: gpu.createBuffer(row(0)), stride: 16 };
    const mesh = await gpu.createMesh({ boxes });
    const flag = await gpu.createMesh({
      positions: gpu.createBuffer(new Float32Array([-3, 0, 1, -1, 0, 1, -2, 1, 1])),
    });
    const tlas = await gpu.createTlas([{ mesh }, { mesh: flag }]);
    const trace = async () =>
      [...(await tlas.intersect([...down(33.5, 0.5), ...down(-2, 0.5)])).t].map((t) => t.toFixed(3));
    const before = await trace();
    boxes.data.write(row(3));
    mesh.update({ boxes });
    return [before, await trace()].join();
  });
  assert.equal(distances, '5.000,4.000,2.000,4.000');
});

test('meshes stay right while the shared arrays grow and shrink, and return their memory', async () => {
  const { outcomes, memory } = await inPage(async (rounds) => {
    const { cube, seeded, soup, verify, withScene } = await import('/tests/browser/accel-helper.js');
    const gpu = await rayfront.createGpu({ limits: 'default' });
    const random = seeded(3);
    const [scene, outcomes, memory] = [[{ geometry: soup(random, 50) }], [], []];
    await withScene(gpu, scene, async (tlas) => {
      const note = async () => {
        outcomes.push(await verify(tlas, scene, random, 50));
        memory.push(gpu.memory);
      };
      await note();
      await withScene(gpu, [{ geometry: cube(70) }], note);
      for (let round = 0; round < rounds; round++) {
        await withScene(gpu, [{ geometry: cube(14) }], (other) => other.occluded(new Float32Array(8)));
        if (round === 3 || round === rounds - 1) await note();
      }
    });
    gpu.destroy();
    return { outcomes, memory };
  }, 100);
  assertAllRight(outcomes);
  const [start, peak, early, late] = memory;
  assert.deepEqual(late, early);
  assert.ok(late.gpuBytes - start.gpuBytes < (peak.gpuBytes - start.gpuBytes) / 10, JSON.stringify(memory));
});

const instances = FULL ? 1_000_000 : 100_000;
const cuts = FULL ? 409 : 130;

test(`${instances} instances and ${12 * cuts ** 2} triangles fit default limits`, async () => {
  const wrong = await inPage(
    async ({ instances, cuts }) => {
      const { cube, down, many, placed } = await import('/tests/browser/accel-helper.js');
      const gpu = await rayfront.createGpu({ limits: 'default' });
      const transforms = new Float32Array(16 * instances);
      const place = (i) => [(i * 7) % 1000, Math.floor(i / 1000), -(i % 3)];
      for (let i = 0; i < instances; i++) transforms.set(placed(place(i), 0.25), 16 * i);
      const tlas = await gpu.createTlas({ mesh: await gpu.createMesh(cube(cuts)), transforms });
      const picks = many(2000, (i) => (i * 48271) % instances);
      const hits = await tlas.intersect(picks.flatMap((i) => down(place(i)[0] + 0.1, place(i)[1] - 0.2)));
      gpu.destroy();
      return picks.filter(
        (pick, i) => hits.instance[i] !== pick || Math.abs(hits.t[i] - 4.75 - (pick % 3)) > 1e-4,
      );
    },
    { instances, cuts },
  );
  assert.deepEqual(wrong, []);
});
