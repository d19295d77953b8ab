// These run in Node. shader-passes.test.js runs what is translated.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { reflect, translate } from 'rayfront/shader';
import { FULL } from '../harness/index.js';

const file = (name) => readFileSync(new URL(`../shaders/${name}`, import.meta.url));
const sprite = file('sprite.wgsl').toString();
const compute = { from: 'glsl', stage: 'compute' };
const pick = (list, ...keys) => list.map((item) => keys.map((key) => item[key]));

test('reflection gives stages, varyings, bindings and struct offsets', async () => {
  const { entryPoints, bindings } = await reflect(sprite);
  const [place, paint] = entryPoints;
  assert.deepEqual(pick(entryPoints, 'name', 'stage').flat(), ['place', 'vertex', 'paint', 'fragment']);
  assert.deepEqual(pick(place.inputs, 'location', 'type').flat(), [0, 'vec3<f32>', 3, 'vec2<f32>']);
  assert.deepEqual(pick(place.outputs, 'builtin', 'location').flat(), ['position', null, null, 0]);
  assert.deepEqual([place.bindings, paint.bindings], [['view'], ['view', 'image', 'smoothly']]);
  assert.deepEqual(
    pick(bindings, 'group', 'binding', 'kind').join(' '),
    '0,2,uniform 1,0,texture 1,1,sampler',
  );
  assert.equal(bindings[0].size, 112);
  assert.equal(
    pick(bindings[0].members, 'name', 'offset').join(' '),
    'transform,0 tint,64 opacity,76 corners,80',
  );
  assert.deepEqual(pick(bindings[0].members, 'stride', 'length')[3], [16, 2]);
});

test('GLSL and its SPIR-V reflect alike, and the Metal table describes the MSL', async () => {
  for (const [source, options] of [
    [file('scale.comp'), compute],
    [file('scale.spv'), {}],
  ]) {
    const { entryPoints, bindings } = await reflect(source, options);
    assert.deepEqual(entryPoints[0].workgroupSize, [4, 1, 1]);
    assert.equal(
      pick(bindings, 'name', 'kind', 'access').sort().join(' '),
      'Result,storage,read-write settings,push-constant,read source0,storage,read',
    );
    const { metal } = entryPoints[0];
    const msl = await translate(source, { ...options, to: 'msl' });
    assert.ok(msl.includes(`kernel void ${metal.function}(`));
    assert.equal(metal.buffers.length, 3);
    metal.buffers.forEach((name, i) => assert.match(msl, new RegExp(`${name}_? \\[\\[buffer\\(${i}\\)`)));
    assert.ok(msl.includes(`_buffer_sizes [[buffer(${metal.sizesBuffer})]]`));
  }
});

test('every stage is written in every language', async () => {
  const shaders = [
    [sprite, { entryPoint: 'place' }, 'vertex'],
    [sprite, { stage: 'fragment' }, 'fragment'],
    [file('scale.comp'), compute, 'compute'],
  ];
  const marks = {
    vertex: { msl: /vertex .* place\(/, hlsl: /SV_Position/, glsl: /gl_Position =/ },
    fragment: { msl: /\[\[texture\(0\)\]\]/, hlsl: /SV_Target0/, glsl: /uniform sampler2D/ },
    compute: { msl: /thread_position_in_grid/, hlsl: /numthreads\(4, 1, 1\)/, glsl: /local_size_x = 4/ },
  };
  for (const [source, options, stage] of shaders) {
    for (const [to, mark] of Object.entries(marks[stage]))
      assert.match(await translate(source, { ...options, to }), mark);
    const words = await translate(source, { ...options, to: 'spirv' });
    assert.deepEqual(pick((await reflect(await translate(words))).entryPoints, 'stage'), [[stage]]);
  }
  await assert.rejects(translate(sprite, { to: 'glsl' }), {
    code: 'invalid-argument',
    message: /entryPoint/,
  });
  await assert.rejects(translate(sprite, { entryPoint: 'main' }), {
    code: 'not-found',
    message: /place, paint/,
  });
});

test('includes and defines are filled in, in untidy files too', async () => {
  const source = [
    '\ufeff#version 430',
    '#extension GL_GOOGLE_include_directive : require',
    '#include "lib/size.glsl"',
    '#include <lib/size.glsl>',
    '/*\n#include "broken.glsl"\n*/',
    '#ifdef NEVER\n#include "absent.glsl"\n#endif',
    'layout(local_size_x = WIDTH, local_size_y = HEIGHT) in;',
    'void main() {}',
  ].join('\r\n');
  const includes = {
    'lib/size.glsl': '#pragma once\n#include "./base.glsl"\nconst int WIDTH = 2 * BASE;',
    'lib/base.glsl': '#include "../lib/size.glsl"\n#define BASE 8',
    'broken.glsl': '*/ not code',
  };
  const { entryPoints } = await reflect(source, { ...compute, includes, defines: { HEIGHT: 3 } });
  assert.deepEqual(entryPoints[0].workgroupSize, [16, 3, 1]);

  const wgsl = 'override depth: u32;\n#include "a"\n@compute @workgroup_size(X, Y, depth) fn main() {}';
  const options = { includes: { a: 'const Y = 5;' }, defines: { X: 7 } };
  const size = async (constants) =>
    (await reflect(wgsl, { ...options, constants })).entryPoints[0].workgroupSize;
  assert.deepEqual([await size(), await size({ depth: 2 })], [null, [7, 5, 2]]);
});

test('#pragma once counts only the branches that are taken', async () => {
  const includes = { a: '#include "c"', b: '#include "c"', c: '#pragma once\nconst int SIZE = 3;' };
  const main = 'layout(local_size_x = SIZE) in;\nvoid main() {}';
  for (const head of [
    '#ifdef A\n#include "a"\n#else\n#include "b"\n#endif',
    '#if A\n#include "a"\n#endif\n#include "b"',
  ]) {
    for (const defines of [{ A: 1 }, head.includes('ifdef') ? {} : { A: 0 }]) {
      const { entryPoints } = await reflect(`${head}\n${main}`, { ...compute, includes, defines });
      assert.deepEqual(entryPoints[0].workgroupSize, [3, 1, 1]);
    }
  }
});

test("defines go with WGSL's directives, and lines may end in CR alone", async () => {
  for (const end of ['\n', '\r']) {
    const lines = [
      '// Halves.',
      'enable f16;',
      '#include "y"',
      '@compute @workgroup_size(X, Y) fn main() {}',
    ];
    const { entryPoints } = await reflect(lines.join(end), {
      includes: { y: 'const Y = 5;' },
      defines: { X: 7 },
    });
    assert.deepEqual(entryPoints[0].workgroupSize, [7, 5, 1]);
  }
});

test('subgroups keep their directive, and entry points their names, by way of SPIR-V', async () => {
  const source = `enable subgroups;
    @group(0) @binding(0) var<storage, read_write> sum: u32;
    @compute @workgroup_size(4) fn pass2() { sum = subgroupAdd(1u); }`;
  assert.match(await translate(await translate(source, { to: 'spirv' })), /^enable subgroups;[^]*fn pass2\(/);
  assert.doesNotMatch(await translate(sprite), /enable/);
});

test('an error names its file and line', async () => {
  const fails = (source, options, expected) =>
    assert.rejects(translate(source, options), { code: 'invalid-shader', ...expected });
  const includes = { 'a.glsl': '// one\nfloat f() { return nothing; }' };
  await fails(
    '#version 450\n#include "a.glsl"\nvoid main() {}',
    { ...compute, includes },
    { file: 'a.glsl', line: 2, message: /nothing/ },
  );
  await fails(
    '#version 450\n\n#include "b.glsl"',
    { ...compute, defines: { A: 1 } },
    { line: 3, message: /no file "b.glsl"/ },
  );
  await fails('\n#include "b.wgsl"', {}, { line: 2, message: /no file "b.wgsl"/ });
  await fails(
    '// é\nfn f() {\n  let x: u32 = 1.5;\n}',
    { fileName: 'f.wgsl' },
    { message: /^f\.wgsl:3:\d+: [^]*let x: u32/ },
  );
  await fails('#version 450\nvoid main() {\n  double d = 1.0lf;\n}', compute, { line: 3, message: /64Bit/ });
  await fails('#version 450\n\nlayout(binding = 0) uniform sampler2D image;', compute, { line: 3 });
  await fails(file('double.spv'), {}, { file: 'double.comp', line: 6 });
  await fails(file('scale.spv').subarray(0, 402), {}, { message: /cut short/ });
  await fails('void main() {}', { from: 'spirv' }, { message: /magic number/ });
});

test('bad options and oversized shaders are refused', async () => {
  const cases = [{ to: 'metal' }, { flipy: true }, { from: 'glsl' }, { defines: { 'A B': 1 } }, null];
  for (const options of cases) await assert.rejects(translate(sprite, options), { code: 'invalid-argument' });
  const includes = Object.fromEntries(
    Array.from({ length: 40 }, (_, i) => [i, `#include "${i + 1}"${' '.repeat(4000)}\n`.repeat(2)]),
  );
  await assert.rejects(translate('#include "0"', { ...compute, includes }), { code: 'limit-exceeded' });
});

test('damaged SPIR-V and endless nesting give errors, and the tools go on working', async () => {
  const good = await translate(file('histogram.spv'));
  let seed = 1;
  const random = (below) => (seed = (seed * 48271) % 0x7fffffff) % below;
  for (let round = 0; round < (FULL ? 5000 : 200); round++) {
    const words = new Uint32Array(Uint8Array.from(file('histogram.spv')).buffer);
    words[5 + random(words.length - 5)] ^= 1 << random(20);
    await translate(words).catch((error) => assert.equal(error.code, 'invalid-shader', error));
  }
  const nested = `void main() { int a = ${'('.repeat(50_000)}1${')'.repeat(50_000)}; }`;
  await assert.rejects(translate(nested, compute), { code: 'invalid-shader' });
  assert.equal(await translate(file('histogram.spv')), good);
});
