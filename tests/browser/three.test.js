// What three.js's objects become, read at single points of their surfaces.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inPage } from '../harness/index.js';
import { assertLike } from '../harness/like.js';

const [RED, GREEN, BLUE, WHITE] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
  [1, 1, 1],
];

test('textures follow flipY, their transform, their colour space and their channel', async () => {
  const colors = await inPage(async () => {
    const { THREE, dataTexture, probe, quadrants, sceneOf, square, withBridge } =
      await import('/tests/browser/three-helper.js');
    const bitmap = new THREE.CanvasTexture(await createImageBitmap(quadrants().image));
    const turned = Object.assign(quadrants(), { rotation: -Math.PI / 2, wrapS: THREE.RepeatWrapping });
    turned.center.set(0.5, 0.5);
    turned.repeat.set(3, 1);
    const grey = (colorSpace) =>
      Object.assign(dataTexture(Uint8Array.of(128, 128, 128, 255)), { colorSpace });
    const half = dataTexture(Uint16Array.of(0x3800, 0x3400), 1, 1, THREE.RGFormat, THREE.HalfFloatType);
    const maps = [
      quadrants(),
      Object.assign(quadrants(), { flipY: false }),
      bitmap,
      turned,
      grey('srgb'),
      grey(''),
      half,
    ];
    maps.push(Object.assign(quadrants(), { channel: 1 }));
    const meshes = maps.map((map, at) => square({ map }, 3 * at));
    meshes.at(-1).geometry.setAttribute('uv1', new THREE.Float32BufferAttribute(Array(8).fill(0.9), 2));
    const points = meshes.map((mesh) => [mesh.position.x - 0.5, 0.5]);
    const surfaces = await withBridge(sceneOf(...meshes), {}, (bridge, gpu) =>
      probe(gpu, bridge.scene, ...points),
    );
    const { x, y } = turned.transformUv(new THREE.Vector2(0.25, 0.75));
    return { found: surfaces.map((it) => it.baseColor), turned: 2 * Math.floor(2 * y) + Math.floor(2 * x) };
  });
  const turned = [RED, GREEN, BLUE, WHITE][colors.turned];
  assert.notEqual(turned, RED);
  const greys = [0.2158, 0.502].map((value) => [value, value, value]);
  assertLike(colors.found, [RED, BLUE, BLUE, turned, ...greys, [0.5, 0.25, 0], GREEN], 2e-3);
});

test('materials keep their parameters and separate maps', async () => {
  const surfaces = await inPage(async () => {
    const { THREE, dataTexture, probe, sceneOf, square, withBridge } =
      await import('/tests/browser/three-helper.js');
    const texel = (...rgb) =>
      dataTexture(Float32Array.of(...rgb, 1), 1, 1, THREE.RGBAFormat, THREE.FloatType);
    const normalMap = texel(0.5, 0.8, 0.9);
    const meshes = [
      square({
        metalness: 1,
        roughnessMap: texel(0, 0.25, 0),
        metalnessMap: texel(0, 0, 0.75),
        alphaMap: texel(0, 0.5, 0),
        transparent: true,
        opacity: 0.8,
      }),
      square({
        sheen: 0.5,
        sheenColor: 'red',
        clearcoat: 0.7,
        iridescence: 0.3,
        transmission: 1,
        thickness: 1,
        ior: 1.3,
        emissive: 'blue',
        emissiveIntensity: 3,
      }),
      square({ normalMap }),
      square({ normalMap, normalScale: new THREE.Vector2(1, -1) }),
      square({ normalMap }),
      square({ color: new THREE.Color(2, 0.5, 0) }, 0, THREE.MeshBasicMaterial),
      square({}, 0, THREE.MeshLambertMaterial),
      square({ shininess: 30 }, 0, THREE.MeshPhongMaterial),
      square({}, 0, THREE.ShadowMaterial),
    ];
    meshes[4].geometry.computeTangents();
    const points = meshes.map((mesh, at) => [(mesh.position.x = 3 * at) + 0.2, 0.1]);
    return withBridge(sceneOf(...meshes), {}, (bridge, gpu) => probe(gpu, bridge.scene, ...points));
  });
  assertLike(
    surfaces,
    [
      { roughness: 0.25, metallic: 0.75, alpha: 0.4, onlyAlpha: 0.4 },
      { sheenColor: [0.5, 0, 0], clearcoat: 0.7, iridescence: 0.3, solid: 1, ior: 1.3, emission: [0, 0, 3] },
      { normal: [0, 0.6, 0.8] },
      { normal: [0, -0.6, 0.8] },
      { normal: [0, 0.6, 0.8] },
      { unlit: 1, baseColor: [1, 0.5, 0] },
      { specular: 0, metallic: 0 },
      { roughness: 0.5 },
      { shadowCatcher: 1 },
    ],
    2e-3,
  );
});

test('instances, batches, groups and draw ranges', async () => {
  const found = await inPage(async () => {
    const { THREE, probe, sceneOf, square, withBridge } = await import('/tests/browser/three-helper.js');
    const { geometry, material } = square();
    const at = (x, y) => new THREE.Matrix4().setPosition(x, y, 0);
    const instanced = new THREE.InstancedMesh(geometry, material, 3);
    const batch = new THREE.BatchedMesh(3, 100, 100, material);
    const shapes = [geometry, new THREE.PlaneGeometry(0.5, 0.5)].map((it) => batch.addGeometry(it));
    for (const [index, color] of ['red', 'lime', 'blue'].entries()) {
      instanced.setMatrixAt(index, at(3 * index, 0));
      instanced.setColorAt(index, new THREE.Color(color));
      batch.setMatrixAt(batch.addInstance(shapes[index % 2]), at(3 * index, 3));
      batch.setColorAt(index, new THREE.Color(color));
    }
    const halves = new THREE.Mesh(
      new THREE.PlaneGeometry(4, 2, 2),
      ['red', 'blue'].map((color) => new THREE.MeshStandardMaterial({ color })),
    );
    [0, 1].forEach((index) => halves.geometry.addGroup(6 * index, 6, index));
    halves.position.set(1.5, 6, 0);
    const points = [0, 3, 6].flatMap((y) => [0, 3, 6].map((x) => [x + 0.1, y + 0.05]));
    return withBridge(sceneOf(halves, instanced, batch), {}, async (bridge, gpu) => {
      const colors = async () =>
        (await probe(gpu, bridge.scene, ...points, [3.5, 3])).map((it) => it?.baseColor ?? null);
      const before = await colors();
      instanced.count = 2;
      instanced.setColorAt(0, new THREE.Color('white'));
      instanced.instanceColor.needsUpdate = true;
      batch.setVisibleAt(0, false);
      halves.geometry.setDrawRange(6, 6);
      await bridge.sync();
      const after = await colors();
      const counts = [];
      for (instanced.count of [0, 3]) counts.push((await bridge.sync(), bridge.scene.triangleCount));
      return { before, after, counts };
    });
  });
  assertLike(found.before, [RED, GREEN, BLUE, RED, GREEN, BLUE, RED, BLUE, null, null]);
  assertLike(found.after, [WHITE, GREEN, null, null, GREEN, BLUE, null, BLUE, null, null]);
  assert.deepEqual(found.counts, [6, 12]);
});

test('sync sends only what changed', async () => {
  const steps = await inPage(async () => {
    const { THREE, probe, quadrants, sceneOf, square, withBridge } =
      await import('/tests/browser/three-helper.js');
    const [first, second] = [square({ map: quadrants() }), square({}, 3)];
    const group = new THREE.Group().add(second);
    const scene = sceneOf(first, group);
    return withBridge(scene, {}, async (bridge, gpu) => {
      const steps = {};
      async function step(name, change, ...point) {
        let [edits, loads] = [0, 0];
        const stop = bridge.scene.on('change', () => edits++);
        change();
        await bridge.sync({ onProgress: () => loads++ });
        stop();
        const [surface] = await probe(gpu, bridge.scene, point);
        steps[name] = { edits, loads, color: surface?.baseColor ?? null, nodes: bridge.scene.nodes.length };
      }
      await step('nothing', () => {}, -0.5, 0.5);
      await step('moved', () => (group.position.y = 5), 3, 5.1);
      await step('painted', () => second.material.color.set('blue'), 3, 5.1);
      await step('shifted', () => (first.material.map.offset.x = 0.5), -0.5, 0.5);
      await step(
        'redrawn',
        () => {
          first.material.map.image.getContext('2d').fillRect(0, 0, 2, 2);
          first.material.map.needsUpdate = true;
        },
        -0.5,
        0.5,
      );
      await step('unmapped', () => (first.material.map = null), -0.5, 0.5);
      await step('hidden', () => (group.visible = false), 3, 5.1);
      await step('shown', () => (group.visible = true), 3, 5.1);
      await step('copied', () => scene.add(second.clone()), 3, 0.1);
      await step('bent', () => first.geometry.translate(0, -5, 0), 0.1, -5);
      await step('swapped', () => (first.material = second.material), 0.1, -5);
      await step('removed', () => scene.remove(group, first), 3, 5.1);
      const hit = await bridge.scene.raycast([3, 0.1, 5], [0, 0, -1]);
      return {
        ...steps,
        isOwner: bridge.objectOf(hit.node) === scene.children[0],
        materials: bridge.scene.materials.length,
      };
    });
  });
  assertLike(steps, {
    nothing: { edits: 0, loads: 0, color: RED },
    moved: { edits: 1, loads: 0, color: WHITE },
    painted: { edits: 1, loads: 0, color: BLUE },
    shifted: { edits: 1, loads: 0, color: GREEN },
    redrawn: { edits: 1, loads: 1, color: [0, 0, 0] },
    unmapped: { edits: 1, loads: 0, color: WHITE },
    hidden: { edits: 1, color: null },
    shown: { edits: 1, loads: 0, color: BLUE },
    copied: { loads: 0, color: BLUE, nodes: 3 },
    bent: { loads: 1, color: WHITE, nodes: 3 },
    swapped: { edits: 1, loads: 0, color: BLUE },
    removed: { loads: 0, color: null, nodes: 1 },
    isOwner: true,
    materials: 2,
  });
});

test('what cannot be converted is reported once, and the rest is', async () => {
  const result = await inPage(async () => {
    const { THREE, quadrants, sceneOf, square, withBridge } = await import('/tests/browser/three-helper.js');
    const objects = {
      points: new THREE.Points(new THREE.PlaneGeometry()),
      shader: square({}, 0, THREE.ShaderMaterial),
      lost: square(),
      broken: square(),
      probe: new THREE.LightProbe(),
      bumpy: square({
        name: 'bumpy',
        bumpMap: quadrants(),
        map: Object.assign(new THREE.Texture(), { name: 'late' }),
      }),
      empty: new THREE.Mesh(),
      unseen: Object.assign(new THREE.Line(), { visible: false }),
    };
    for (const [name, object] of Object.entries(objects)) object.name = name;
    objects.lost.position.x = NaN;
    objects.broken.geometry.setIndex([0, 1, 99]);
    let calls = 0;
    return withBridge(sceneOf(...Object.values(objects)), { onProblem: () => calls++ }, async (bridge) => {
      let edits = 0;
      bridge.scene.on('change', () => edits++);
      await bridge.sync();
      const problems = Object.fromEntries(
        bridge.problems.map(({ object, message }) => [object.name, message]),
      );
      const before = { problems, calls, edits, triangles: bridge.scene.triangleCount };
      objects.lost.position.x = 0;
      await bridge.sync();
      return { ...before, mended: [bridge.problems.length, bridge.scene.triangleCount] };
    });
  });
  const problems = {
    points: /Points has no surface/,
    shader: /ShaderMaterial cannot/,
    lost: /matrix.*finite/,
    broken: /index 99 is out of range/,
    probe: /LightProbe cannot/,
    bumpy: /bumpMap/,
    late: /no image yet/,
  };
  assertLike(result, { problems, calls: 7, edits: 0, triangles: 2, mended: [6, 4] });
});

test('syncs that wait for one load share the walk that follows it', async () => {
  const result = await inPage(async () => {
    const { sceneOf, square, withBridge } = await import('/tests/browser/three-helper.js');
    const scene = sceneOf(square());
    return withBridge(scene, {}, async (bridge) => {
      scene.add(square({}, 3));
      const syncs = Array.from({ length: 20 }, () => bridge.sync().then(() => bridge.scene.triangleCount));
      let walks = 0;
      scene.updateMatrixWorld = () => walks++;
      return { counts: [...new Set(await Promise.all(syncs))], walks };
    });
  });
  assert.deepEqual(result, { counts: [4], walks: 1 });
});

test('meshes are read over several tasks, and a canvas at once', async () => {
  const result = await inPage(async () => {
    const { probe, quadrants, square, THREE, withBridge } = await import('/tests/browser/three-helper.js');
    const scene = new THREE.Scene();
    return withBridge(scene, {}, async (bridge, gpu) => {
      const [slow, changed, painted] = [square({}, 6), square({}, 3), square({ map: quadrants() })];
      const { uv } = slow.geometry.attributes;
      const { array } = uv;
      // Reading it takes more than a task's share of time.
      Object.defineProperty(uv, 'array', {
        get() {
          for (const end = performance.now() + 10; performance.now() < end;);
          return array;
        },
      });
      scene.add(slow, changed, painted);
      let isLater = false;
      const { position } = changed.geometry.attributes;
      const [readLater, corners] = [[], position.array];
      Object.defineProperty(position, 'array', { get: () => (readLater.push(isLater), corners) });
      const synced = bridge.sync();
      for (let microtasks = 0; microtasks < 100; microtasks++) await null;
      isLater = true;
      painted.material.map.image.getContext('2d').reset();
      changed.geometry.setIndex(new THREE.Uint16BufferAttribute([0, 2, 1], 1));
      await synced;
      const [{ baseColor }] = await probe(gpu, bridge.scene, [-0.5, 0.5]);
      const { triangleCount } = bridge.scene;
      return {
        readLater: [...new Set(readLater)],
        color: baseColor.slice(0, 3),
        triangleCount,
        problems: bridge.problems.length,
      };
    });
  });
  assertLike(result, { readLater: [true], color: [1, 0, 0], triangleCount: 5, problems: 0 });
});

test('a texture that changes while it waits to be read leaves its clone alone', async () => {
  const colors = await inPage(async () => {
    const { dataTexture, probe, square, THREE, withBridge } = await import('/tests/browser/three-helper.js');
    const scene = new THREE.Scene();
    return withBridge(scene, {}, async (bridge, gpu) => {
      const map = dataTexture(Uint8Array.of(255, 0, 0, 255));
      scene.add(square({ map }), square({ map: map.clone() }, 3));
      const synced = bridge.sync();
      map.source = dataTexture(Uint8Array.of(0, 255, 0, 255)).source;
      await synced;
      return (await probe(gpu, bridge.scene, [0, 0], [3, 0])).map(({ baseColor }) => baseColor.slice(0, 3));
    });
  });
  assertLike(colors, [
    [0, 1, 0],
    [1, 0, 0],
  ]);
});

test('a listener may sync during a sync', async () => {
  const counts = await inPage(async () => {
    const { sceneOf, square, withBridge } = await import('/tests/browser/three-helper.js');
    const scene = sceneOf(square(), square({}, 3));
    return withBridge(scene, {}, async (bridge) => {
      bridge.scene.on('change', () => bridge.sync());
      scene.children[1].position.y = 1;
      await bridge.sync();
      return [bridge.scene.triangleCount, bridge.problems.length];
    });
  });
  assert.deepEqual(counts, [4, 0]);
});

test('an object with invalid numbers can change its material, and be mended', async () => {
  const [{ baseColor }] = await inPage(async () => {
    const { probe, square, withBridge } = await import('/tests/browser/three-helper.js');
    const mesh = square();
    return withBridge(mesh, {}, async (bridge, gpu) => {
      mesh.material = square({ color: 'red' }).material;
      for (mesh.position.x of [NaN, 0]) await bridge.sync();
      return probe(gpu, bridge.scene, [0.1, 0]);
    });
  });
  assertLike(baseColor, RED);
});

test('with no camera, a LOD shows only its first level', async () => {
  const triangles = await inPage(async () => {
    const { THREE, square, withBridge } = await import('/tests/browser/three-helper.js');
    const lod = new THREE.LOD().addLevel(new THREE.Mesh(new THREE.BoxGeometry())).addLevel(square(), 10);
    return withBridge(lod, {}, (bridge) => bridge.scene.triangleCount);
  });
  assert.equal(triangles, 12);
});

test('a half-built object and a background that turns by itself are reported; no clipping planes are not', async () => {
  const result = await inPage(async () => {
    const { THREE, quadrants, sceneOf, square, withBridge } = await import('/tests/browser/three-helper.js');
    const scene = sceneOf(new THREE.SkinnedMesh(square().geometry), square({ clippingPlanes: [] }));
    scene.environment = scene.background = quadrants();
    scene.environment.mapping = THREE.EquirectangularReflectionMapping;
    scene.backgroundRotation.y = 1;
    return withBridge(scene, {}, ({ problems, scene }) => [
      scene.triangleCount,
      ...problems.map(({ object, message }) => `${object.type}: ${message}`),
    ]);
  });
  assertLike(result, [2, /^SkinnedMesh: it cannot be read/, /^Scene: its background turns/]);
});

test('meshes, images and the picture are back after a lost device', async () => {
  const [before, after] = await inPage(async () => {
    const { THREE, quadrants, sceneOf, square, withBridge } = await import('/tests/browser/three-helper.js');
    const { loseDevice } = await import('/tests/browser/device-helper.js');
    const scene = sceneOf(square({ map: quadrants() }), new THREE.AmbientLight());
    return withBridge(scene, {}, async (bridge, gpu) => {
      const tracer = await bridge.createPathTracer({ width: 4, height: 4, samples: 1, maxBounces: 1 });
      const before = [...(await tracer.render()).data];
      scene.children[0].geometry = square().geometry;
      await Promise.all([bridge.sync(), loseDevice(gpu)]);
      return [before, [...(await tracer.render()).data]];
    });
  });
  assert.ok(before.some((value, at) => at % 4 < 3 && value > 0.1));
  assertLike(after, before);
});

test('bad arguments, an abort and a destroyed bridge are clear errors, and nothing leaks', async () => {
  const { codes, bytes } = await inPage(async () => {
    const { fromThree, probe, quadrants, sceneOf, square, withBridge } =
      await import('/tests/browser/three-helper.js');
    const gpu = await harness.gpu();
    const scene = sceneOf(square({ map: quadrants() }));
    const [bytes, codes] = [[], []];
    for (let round = 0; round < 4; round++) {
      const stop = new AbortController();
      const aborted = fromThree(gpu, scene, { signal: stop.signal });
      stop.abort();
      codes[0] = (await harness.failure(aborted)).code;
      await withBridge(scene, {}, async (bridge) => {
        await probe(gpu, bridge.scene, [0.1, 0]);
        scene.add(square({ map: quadrants() }));
        const syncing = bridge.sync();
        bridge.destroy();
        await syncing;
        scene.children.pop();
        codes[1] = (await harness.failure(bridge.sync())).code;
      });
      bytes.push(gpu.memory.gpuBytes);
    }
    codes.push(
      (await harness.failure(fromThree(scene))).code,
      (await harness.failure(fromThree(gpu, scene, { camera: {} }))).code,
    );
    return { codes, bytes };
  });
  assert.deepEqual(codes, ['aborted', 'destroyed', 'invalid-argument', 'invalid-argument']);
  assert.equal(bytes[3], bytes[1]);
});

test('rayfront/three and rayfront/viewer import in plain Node', async () => {
  assert.equal(typeof (await import('rayfront/three')).fromThree, 'function');
  assert.ok((await import('rayfront/viewer')).RayfrontViewer.observedAttributes.includes('camera-orbit'));
});
