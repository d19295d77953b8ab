// A one-level traversal for each layout of trees.js, in raw WGSL.
import { LAYOUTS } from './trees.js';

const eachAxis = (text) => ['x', 'y', 'z'].map(text).join('\n');

const PICK_OF_TWO = `
  link = select(links.y, links.x, near.x <= near.y);
  if max(near.x, near.y) < FAR { stack[top] = select(links.x, links.y, near.x <= near.y); top++; }
  else if min(near.x, near.y) == FAR { top--; link = stack[top]; }`;

const order = ([a, b]) => `if near.${a} > near.${b} {
  let was = vec2(bitcast<u32>(near.${a}), links.${a});
  near.${a} = near.${b}; links.${a} = links.${b}; near.${b} = bitcast<f32>(was.x); links.${b} = was.y; }`;

const PICK_OF_FOUR = `
  let entry = max(max(nearx, neary), max(nearz, vec4f()));
  var near = select(vec4f(FAR), entry, entry <= min(min(farx, fary), min(farz, vec4f(tMax))));
  ${['xy', 'zw', 'xz', 'yw', 'yz'].map(order).join('\n')}
  ${['w', 'z', 'y'].map((it) => `if near.${it} < FAR { stack[top] = links.${it}; top++; }`).join('\n')}
  link = links.x;
  if near.x == FAR { top--; link = stack[top]; }`;

/** In the order of LAYOUTS. */
const STEPS = [
  `let links = vec2u(node(link, 0).w, node(link, 2).w);
  var near: vec2f;
  for (var child = 0u; child < 2; child++) {
    let a = floats(node(link, 2 * child)).xyz * inverse - scaled;
    let b = floats(node(link, 2 * child + 1)).xyz * inverse - scaled;
    near[child] = enter(min(a, b), max(a, b), tMax);
  } ${PICK_OF_TWO}`,

  `let links = vec2u(node(link, 0).w, node(link, 1).w);
  var near: vec2f;
  for (var child = 0u; child < 2; child++) {
    let middle = floats(node(link, child)).xyz * inverse - scaled;
    let extent = floats(node(link, 2) << vec4u(16 * child)).xyz;
    near[child] = enter(middle - extent * abs(inverse), middle + extent * abs(inverse), tMax);
  } ${PICK_OF_TWO}`,

  `var links = node(link, 6);
  ${eachAxis(
    (
      it,
      axis,
    ) => `let near${it} = floats(node(link, ${2 * axis} + u32(inverse.${it} < 0))) * inverse.${it} - scaled.${it};
    let far${it} = floats(node(link, ${2 * axis} + u32(inverse.${it} >= 0))) * inverse.${it} - scaled.${it};`,
  )} ${PICK_OF_FOUR}`,

  `var links = node(link, 3);
  let low = node(link, 1);
  let high = node(link, 2);
  let cell = floats(vec4u(node(link, 0).w, low.w, high.w, 0)).xyz * inverse;
  let corner = floats(node(link, 0)).xyz * inverse - scaled;
  ${eachAxis(
    (
      it,
    ) => `let near${it} = bytes(select(low.${it}, high.${it}, inverse.${it} < 0)) * cell.${it} + corner.${it};
    let far${it} = bytes(select(high.${it}, low.${it}, inverse.${it} < 0)) * cell.${it} + corner.${it};`,
  )} ${PICK_OF_FOUR}`,
];

const table = (name, binding, size, isTexture) =>
  isTexture
    ? `@group(0) @binding(${binding}) var ${name}s: texture_2d<u32>;
      fn ${name}(i: u32, k: u32) -> vec4u { return textureLoad(${name}s, vec2u((i * ${size} + k) % 4096, (i * ${size} + k) / 4096), 0); }`
    : `@group(0) @binding(${binding}) var<storage> ${name}s: array<vec4u>;
      fn ${name}(i: u32, k: u32) -> vec4u { return ${name}s[i * ${size} + k]; }`;

/** Rays are an origin and a direction, as vec4f. The result is each one's distance. */
export const traversal = ({ layout, steps, stack, group, nodesIn, trianglesIn }) => /* wgsl */ `
  ${table('node', 0, LAYOUTS[layout].words / 4, nodesIn === 'texture')}
  ${table('triangle', 1, 3, trianglesIn === 'texture')}
  @group(0) @binding(2) var<storage> rays: array<mat2x3f>;
  @group(0) @binding(3) var<storage, read_write> distances: array<f32>;
  const FAR = 3e38f;
  const LEAF = 0x10000000u;
  fn floats(words: vec4u) -> vec4f { return bitcast<vec4f>(words); }
  fn bytes(word: u32) -> vec4f { return vec4f((vec4u(word) >> vec4u(0, 8, 16, 24)) & vec4u(255)); }
  fn enter(near: vec3f, far: vec3f, tMax: f32) -> f32 {
    let t = max(max(near.x, near.y), max(near.z, 0));
    return select(FAR, t, t <= min(min(far.x, far.y), min(far.z, tMax)));
  }

  @compute @workgroup_size(${group}) fn main(@builtin(global_invocation_id) id: vec3u) {
    let origin = rays[id.x][0];
    let direction = rays[id.x][1];
    let inverse = 1 / select(direction, vec3f(1e-20), abs(direction) < vec3f(1e-20));
    let scaled = origin * inverse;
    let size = abs(direction);
    let k = (select(select(0u, 2u, size.y > size.z), 1u, size.x > max(size.y, size.z)) + vec3u(0, 1, 2)) % 3;
    let start = vec3f(origin[k.x], origin[k.y], origin[k.z]);
    let shear = vec3f(-direction[k.x], -direction[k.y], 1) / direction[k.z];
    var stack: array<u32, ${stack}>;
    stack[0] = ~0u;
    var top = 1u;
    var link = 0u;
    var tMax = 1e30;
    for (var turn = 0u; turn < 0xffffffffu; turn++) {
      for (var step = 0u; step < ${steps}; step++) {
        if link >= LEAF { break; }
        ${STEPS[Object.keys(LAYOUTS).indexOf(layout)]}
      }
      if link == ~0u { break; }
      if link >= LEAF {
        let z = floats(triangle(link % LEAF, k.z)).xyz - start.z;
        let x = z * shear.x + (floats(triangle(link % LEAF, k.x)).xyz - start.x);
        let y = z * shear.y + (floats(triangle(link % LEAF, k.y)).xyz - start.y);
        let products = mat2x3f(x.yzx * y.zxy, y.yzx * x.zxy);
        if all(products[0] >= products[1]) != all(products[0] <= products[1]) {
          let areas = abs(products[0] - products[1]);
          let t = dot(areas, z) * shear.z / dot(areas, vec3f(1));
          tMax = select(tMax, t, t > 0 && t < tMax);
        }
        link -= LEAF - 1;
        if link < LEAF { top--; link = stack[top]; }
      }
    }
    distances[id.x] = tMax;
  }`;
