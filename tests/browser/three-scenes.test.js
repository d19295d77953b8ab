// Unusual but ordinary scenes, beside what WebGLRenderer draws of them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inPage } from '../harness/index.js';
import { cases } from './three-scenes.js';

for (const name of Object.keys(cases)) {
  test(`${name} looks as three.js draws it`, async () => {
    const { off, problems } = await inPage(async (name) => {
      const helper = await import('/tests/browser/three-helper.js');
      const { cases } = await import('/tests/browser/three-scenes.js');
      const { THREE, difference, drawnBy, withBridge } = helper;
      const renderer = (globalThis.renderer ??= new THREE.WebGLRenderer({ antialias: true }));
      const scene = Object.assign(new THREE.Scene(), { background: new THREE.Color('black') });
      const given = { ...helper, scene, camera: new THREE.PerspectiveCamera(60) };
      given.camera.position.z = 4;
      const { camera = given.camera, edit } = cases[name](given) ?? {};
      return withBridge(scene, { camera, renderer }, async (bridge) => {
        const tracer = await bridge.createPathTracer({ width: 32, height: 32, samples: 8, maxBounces: 1 });
        if (edit) await Promise.all([edit(bridge), bridge.sync()]);
        const [theirs, ours] = [drawnBy(renderer, scene, camera, 32), (await tracer.render()).toImageData()];
        await harness.savePng(`three/${name}`, ours);
        await harness.savePng(`three/${name}-three`, theirs);
        return { off: difference(ours.data, theirs.data), problems: bridge.problems.map((it) => it.message) };
      });
    }, name);
    assert.deepEqual(problems, []);
    assert.ok(off < 0.06, `off by ${off}`);
  });
}
