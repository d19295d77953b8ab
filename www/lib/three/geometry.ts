import type { BufferAttribute, BufferGeometry, InterleavedBufferAttribute } from 'three';
import type { SceneMesh } from '../scene/build.js';
import type { SceneGeometry } from '../scene/types.js';
import { idOf } from './changes.js';
import type { Context } from './context.js';

type Attribute = BufferAttribute | InterleavedBufferAttribute;

/** The first corner, and the one after the last. @internal */
export type Range = [start: number, end: number];

/** What a material and its object need of a geometry. @internal */
export interface Needs {
  isFlat: boolean;
  hasColors: boolean;
  /** Its triangles are seen from behind. */
  isReversed: boolean;
  isSkinned: boolean;
  /** The coordinates that tangents follow, where the material needs any. */
  tangents: 'uvs' | 'uvs1' | undefined;
}

/** The corners that three.js draws: those of `groups` within the draw range, in whole triangles. @internal */
export function rangesOf(geometry: BufferGeometry, groups = [{ start: 0, count: Infinity }]): Range[] {
  const { drawRange, index, attributes } = geometry;
  const last = Math.min(drawRange.start + drawRange.count, (index ?? attributes.position)?.count ?? 0);
  const ranges = groups.map(({ start, count }): Range => {
    const first = Math.max(start, drawRange.start);
    return [first, first + 3 * Math.floor((Math.min(start + count, last) - first) / 3)];
  });
  return ranges.filter(([start, end]) => end > start);
}

/** Where only part of a geometry is drawn, `vertices` lists the ones that the indices number. */
function trianglesOf(
  geometry: BufferGeometry,
  ranges: Range[],
): { indices?: ArrayLike<number>; vertices?: number[] } {
  const { index, attributes } = geometry;
  if (ranges[0][1] - ranges[0][0] === (index ?? attributes.position).count) return { indices: index?.array };
  const [places, indices] = [new Map<number, number>(), [] as number[]];
  for (const [start, end] of ranges) {
    for (let corner = start; corner < end; corner++) {
      const vertex = index?.getX(corner) ?? corner;
      if (!places.has(vertex)) places.set(vertex, places.size);
      indices.push(places.get(vertex)!);
    }
  }
  return { indices, vertices: [...places.keys()] };
}

function floatsOf(attribute: Attribute, width: number, count: number, vertices?: number[]): Float32Array {
  const { array, itemSize } = attribute;
  const isPacked = array instanceof Float32Array && !('isInterleavedBufferAttribute' in attribute);
  if (isPacked && !vertices && itemSize === width) return array.subarray(0, count * width);
  const floats = new Float32Array(count * width);
  const getters = [attribute.getX, attribute.getY, attribute.getZ, attribute.getW];
  for (const [part, get] of getters.slice(0, Math.min(width, itemSize)).entries()) {
    for (let at = 0; at < count; at++) floats[at * width + part] = get.call(attribute, vertices?.[at] ?? at);
  }
  return floats;
}

/** three.js draws on regardless, and so does `loadScene`. */
function finite(floats: Float32Array): Float32Array {
  for (let at = 0; at < floats.length; at++) {
    if (!Number.isFinite(floats[at])) return floats.map((value) => (Number.isFinite(value) ? value : 0));
  }
  return floats;
}

function describe(geometry: BufferGeometry, ranges: Range[], needs: Needs): SceneGeometry {
  const { position, normal, tangent, uv, uv1, color, skinIndex, skinWeight } = geometry.attributes;
  const { indices, vertices } = trianglesOf(geometry, ranges);
  const count = vertices?.length ?? position.count;
  const read = (attribute: Attribute | false | undefined, width: number): Float32Array | undefined =>
    attribute ? finite(floatsOf(attribute, width, count, vertices)) : undefined;
  const [positions, normals] = [floatsOf(position, 3, count, vertices), read(!needs.isFlat && normal, 3)];
  const offsets = (target: Attribute | undefined, rest?: Float32Array): Float32Array | undefined => {
    const values = rest && read(target, 3);
    return geometry.morphTargetsRelative ? values : values?.map((value, at) => value - rest![at]);
  };
  const { position: moves = [], normal: turns = [] } = geometry.morphAttributes;
  return {
    positions,
    indices: needs.isReversed ? Array.from(indices ?? Array(count).keys()).reverse() : indices,
    normals,
    tangents: normals && (read(tangent, 4) ?? needs.tangents),
    uvs: read(uv, 2),
    uvs1: read(uv1, 2),
    colors: read(needs.hasColors && color, color?.itemSize === 4 ? 4 : 3),
    joints: read(needs.isSkinned && skinIndex, 4),
    jointWeights: read(needs.isSkinned && skinWeight, 4),
    morphTargets: Array.from({ length: Math.max(moves.length, turns.length) }, (_, at) => ({
      positions: offsets(moves[at], positions),
      normals: offsets(turns[at], normals),
    })),
  };
}

function stampOf({ index, attributes, morphAttributes }: BufferGeometry): unknown[] {
  const stamp: unknown[] = [];
  const add = (it: Attribute): number => stamp.push(it, ('data' in it ? it.data : it).version);
  if (index) add(index);
  for (const name in attributes) add(attributes[name]);
  for (const targets of Object.values(morphAttributes)) targets?.forEach(add);
  return stamp;
}

/** Some corners of a geometry as a mesh, which all that draw them alike share. `part` names them. @internal */
export function meshOf(
  context: Context,
  geometry: BufferGeometry,
  part: number,
  ranges: Range[],
  needs: Needs,
): { value?: SceneMesh; failure?: string } {
  const { scene, signal, loads } = context;
  return loads.get(
    `mesh ${idOf(geometry)} ${part} ${Object.values(needs).join()}`,
    () => [ranges, stampOf(geometry)],
    async () => scene.createMesh({ ...describe(geometry, ranges, needs), signal }),
  );
}
