import type { BatchedMesh, Color, GeometryGroup, InstancedMesh, Mesh, SkinnedMesh } from 'three';
import type { NodeOptions } from '../scene/types.js';
import { Stamped, type Wanted } from './changes.js';
import { type Range, rangesOf } from './geometry.js';
import type { AnyMaterial } from './materials.js';
import type { Report } from './types.js';

/** The triangles of a mesh that have one material, and become one node. @internal */
export interface Piece {
  /** Tells it from the other pieces of the geometry. */
  part: number;
  ranges: Range[];
  material: AnyMaterial;
  /** In a batch, its instances. */
  pose?: Wanted<NodeOptions>;
}

function jointMatricesOf({ skeleton, bindMatrix, bindMatrixInverse }: SkinnedMesh): number[] {
  return skeleton.bones.flatMap((bone, at) => {
    const matrix = bindMatrixInverse.clone();
    if (bone) matrix.multiply(bone.matrixWorld).multiply(skeleton.boneInverses[at]);
    return matrix.multiply(bindMatrix).elements;
  });
}

function instancesOf({
  instanceMatrix: matrices,
  instanceColor: colors,
  count,
}: InstancedMesh): Wanted<NodeOptions> {
  return {
    instances: new Stamped([matrices, matrices.version, count], matrices.array.subarray(0, 16 * count)),
    instanceColors:
      colors && new Stamped([colors, colors.version, count], colors.array.subarray(0, 3 * count)),
    // A node with no instances would be placed once.
    ...(count === 0 && { visible: false }),
  };
}

/** One for each geometry in the batch that has a visible instance. */
function batchPieces(batch: BatchedMesh): Piece[] {
  const poses = new Map<number, { instances: number[]; instanceColors: number[] }>();
  const matrix = batch.matrix.clone();
  // three.js has no public way to ask which instances are in use, or whether they have colours.
  const { _instanceInfo: slots, _colorsTexture: colors } = batch as unknown as {
    _instanceInfo: { active: boolean; visible: boolean }[];
    _colorsTexture: unknown;
  };
  const color = (batch.material as { color?: Color }).color?.clone();
  for (const [id, { active, visible }] of slots.entries()) {
    if (!active || !visible) continue;
    const part = batch.getGeometryIdAt(id);
    if (!poses.has(part)) poses.set(part, { instances: [], instanceColors: [] });
    poses.get(part)!.instances.push(...batch.getMatrixAt(id, matrix).elements);
    if (colors && color) poses.get(part)!.instanceColors.push(...batch.getColorAt(id, color).toArray());
  }
  return Array.from(poses, ([part, pose]) => {
    const ranges = rangesOf(batch.geometry, [batch.getGeometryRangeAt(part)!]);
    return { part, ranges, material: batch.material, pose };
  });
}

/** @internal */
export function piecesOf(mesh: Mesh): Piece[] {
  if ('isBatchedMesh' in mesh) return batchPieces(mesh as BatchedMesh);
  const { geometry, material } = mesh;
  if (!Array.isArray(material)) return [{ part: -1, ranges: rangesOf(geometry), material }];
  const groups = Array.from(material, (): GeometryGroup[] => []);
  for (const group of geometry.groups) groups[group.materialIndex ?? 0]?.push(group);
  return material.flatMap((one, part) =>
    one ? [{ part, ranges: rangesOf(geometry, groups[part]), material: one }] : [],
  );
}

/** What places a mesh's triangles beside its matrix, if anything does. @internal */
export function poseOf(mesh: Mesh, report: Report): Wanted<NodeOptions> | undefined {
  const { geometry, morphTargetInfluences: weights } = mesh;
  const { isSkinnedMesh, isInstancedMesh, morphTexture } = mesh as Partial<SkinnedMesh & InstancedMesh>;
  if (morphTexture) report(mesh, 'its instances all take one morph pose');
  if ('isInstancedBufferGeometry' in geometry) report(mesh, 'an InstancedBufferGeometry is placed only once');
  if (!weights && !isSkinnedMesh && !isInstancedMesh) return undefined;
  return {
    weights,
    ...(isSkinnedMesh && { jointMatrices: jointMatricesOf(mesh as SkinnedMesh) }),
    ...(isInstancedMesh && instancesOf(mesh as InstancedMesh)),
  };
}
