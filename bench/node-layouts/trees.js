// Rayfront's own tree, written out in each candidate layout.

const LEAF = 2 ** 28;

/** `{ root, records }`: nested `{ min, max, link | children }`, and the triangles as traversal reads them. */
export async function buildTree(positions) {
  const boxes = new Float32Array((positions.length / 9) * 6);
  for (let at = 0; at < boxes.length; at++) {
    const first = 9 * Math.floor(at / 6) + (at % 3);
    boxes[at] = (at % 6 < 3 ? Math.min : Math.max)(
      positions[first],
      positions[first + 3],
      positions[first + 6],
    );
  }
  const { runJob } = await import(new URL('rayfront/worker/pool.js', location.href));
  const words = new Uint32Array((await runJob('buildTree', { boxes })).buffer);
  const [order, nodes] = [words.subarray(1, 1 + words[0]), words.subarray(1 + words[0])];
  const around = (parts) => ({
    min: [0, 1, 2].map((axis) => Math.min(...parts.map((it) => it.min[axis]))),
    max: [0, 1, 2].map((axis) => Math.max(...parts.map((it) => it.max[axis]))),
  });
  const boxOf = (at) => ({ min: boxes.subarray(6 * at), max: boxes.subarray(6 * at + 3) });
  const read = (link) => {
    if (link >= LEAF)
      return { link, ...around([...order.subarray(link % LEAF, (link % LEAF) + (link >>> 28))].map(boxOf)) };
    const children = [read(nodes[12 * link + 3]), read(nodes[12 * link + 7])];
    return { children, ...around(children) };
  };
  const records = Float32Array.from({ length: 12 * order.length }, (_, at) =>
    at % 4 < 3 ? positions[9 * order[Math.floor(at / 12)] + 3 * (at % 4) + ((at >> 2) % 3)] : 0,
  );
  return { root: read(0), records, nodeCount: nodes.length / 12 };
}

/** Each writes one axis of one child; `link` is the word that holds the child's link. */
export const LAYOUTS = {
  'pairs of corners, 64 B': {
    width: 2,
    words: 16,
    link: (child) => 8 * child + 3,
    write({ floats }, at, child, axis, min, max) {
      floats[at + 8 * child + axis] = min;
      floats[at + 8 * child + 4 + axis] = max;
    },
  },
  'centres and extents, 48 B': {
    width: 2,
    words: 12,
    link: (child) => 4 * child + 3,
    write({ floats, words }, at, child, axis, min, max) {
      floats[at + 4 * child + axis] = (min + max) / 2;
      floats[at + 11] = (max - min) / 2 + 1e-6;
      words[at + 8 + axis] |= ((words[at + 11] >>> 16) + 1) << (16 - 16 * child);
    },
  },
  'four children, 128 B': {
    width: 4,
    words: 32,
    link: (child) => 24 + child,
    write({ floats }, at, child, axis, min, max) {
      floats[at + 8 * axis + child] = min;
      floats[at + 8 * axis + 4 + child] = max;
    },
  },
  'four quantised children, 64 B': {
    width: 4,
    words: 16,
    link: (child) => 12 + child,
    write({ floats, bytes }, at, child, axis, min, max, parent) {
      const origin = parent.min[axis];
      const step = Math.max(1e-7, (parent.max[axis] - origin) / 254.9);
      floats[at + axis] = origin;
      floats[at + 4 * axis + 3] = step;
      bytes[4 * (at + 4 + axis) + child] = Math.min(255, Math.floor((min - origin) / step));
      bytes[4 * (at + 8 + axis) + child] = Math.max(0, Math.ceil((max - origin) / step));
    },
  },
};

const NOTHING = { link: LEAF, min: [1e30, 1e30, 1e30], max: [-1e30, -1e30, -1e30] };

function area({ min, max, children }) {
  const [x, y, z] = max.map((value, axis) => value - min[axis]);
  return children ? x * y + y * z + z * x : -1;
}

export function encode({ root, nodeCount }, layout) {
  const words = new Uint32Array(nodeCount * layout.words);
  const views = { words, floats: new Float32Array(words.buffer), bytes: new Uint8Array(words.buffer) };
  let count = 0;
  const emit = (node) => {
    if (!node.children) return node.link;
    const [index, children] = [count++, [...node.children]];
    while (children.length < layout.width) {
      const largest = children.reduce((a, b) => (area(a) >= area(b) ? a : b));
      children.splice(children.indexOf(largest), 1, ...(largest.children ?? [largest, NOTHING]));
    }
    children.forEach((it, child) => {
      const at = index * layout.words;
      words[at + layout.link(child)] = emit(it);
      for (const axis of [0, 1, 2]) layout.write(views, at, child, axis, it.min[axis], it.max[axis], node);
    });
    return index;
  };
  emit(root);
  return words.slice(0, count * layout.words);
}
