// gzip finds repeats only within 32 KiB, so a module is smaller with its similar functions side by side.
import binaryen from 'binaryen';
import { number, Reader, SECTION, sections, sized, vector } from './binary.js';

/** Bytes in the pieces that functions are compared by. */
const PIECE = 6;
/** A piece that is in more functions than this says nothing about any of them. */
const COMMON = 60;
/** Bytes after which a function counts 1/e as much towards what should follow. */
const MEMORY = 6000;
const FUNCTION_NAMES = 1;

function piecesOf(body) {
  return new Set(
    Array.from({ length: Math.max(body.length - PIECE + 1, 0) }, (_, at) => body.readUIntLE(at, PIECE)),
  );
}

/** Greedily picks the function that has most in common with the last few. Returns each one's place. */
function rank(bodies) {
  const pieces = bodies.map(piecesOf);
  const owners = new Map();
  pieces.forEach((own, index) =>
    own.forEach((piece) => (owners.get(piece) ?? owners.set(piece, []).get(piece)).push(index)),
  );

  const [places, left, shared] = [[], new Set(bodies.keys()), new Float64Array(bodies.length)];
  for (let next = 0, place = 0; left.delete(next); place++) {
    places[next] = place;
    const fade = Math.exp(-bodies[next].length / MEMORY);
    for (const index of left) shared[index] *= fade;
    for (const piece of pieces[next]) {
      const others = owners.get(piece);
      if (others.length < COMMON) for (const index of others) shared[index] += 1 / others.length;
    }
    let best = -1;
    for (const index of left) {
      const score = shared[index] / Math.sqrt(pieces[index].size + 20);
      if (score > best) [best, next] = [score, index];
    }
  }
  return places;
}

/** Names each function after its place, and has binaryen sort by name. */
export function groupSimilar(wasm) {
  const bytes = Buffer.from(wasm);
  const section = (wanted) => new Reader(sections(bytes).find(({ id }) => id === wanted).body);
  const imports = section(SECTION.import).number();
  const places = rank(section(SECTION.code).vector((reader) => reader.sized()));
  const name = (place, index) =>
    Buffer.concat([number(imports + index), sized(Buffer.from(`z${1e6 + place}`))]);
  const names = [sized(Buffer.from('name')), Buffer.of(FUNCTION_NAMES), sized(vector(places.map(name)))];
  const module = binaryen.readBinary(
    Buffer.concat([bytes, Buffer.of(SECTION.custom), sized(Buffer.concat(names))]),
  );
  module.runPasses(['reorder-functions-by-name']);
  return Buffer.from(module.emitBinary());
}
