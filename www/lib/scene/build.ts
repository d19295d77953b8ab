import { numbersOf } from '../bytes.js';
import { RayfrontError } from '../error.js';
import { wordsOf } from '../mesh.js';
import { lend, Resource } from '../resource.js';
import { checkTask } from '../task.js';
import type { RawParts } from '../wasm/main.js';
import { runJob } from '../worker/pool.js';
import type { MaterialOptions, TexturePlacement } from './material-types.js';
import { Material } from './material.js';
import { idIn, type SceneNode } from './node.js';
import type { Scene } from './scene.js';
import type { LightOptions, NodeOptions, SceneGeometry, SceneMeshOptions } from './types.js';

/** Sets up a node that was just added, or takes it out again. @internal */
export function adopt(scene: Scene, id: number, setUp: NodeOptions | ((node: SceneNode) => void)): SceneNode {
  const node = scene.nodeById(id);
  try {
    if (typeof setUp === 'function') setUp(node);
    else node.set(setUp);
    return node;
  } catch (error) {
    node.remove();
    throw error;
  }
}

/** Triangles that any number of a scene's nodes can show. Those nodes keep them after `destroy()`. */
export class SceneMesh extends Resource<RawParts> {
  readonly scene: Scene;

  private constructor(scene: Scene) {
    super(scene.newParts(), 'mesh');
    this.scene = scene;
    scene.meshes.add(this);
    this.on('destroy', () => scene.meshes.delete(this));
  }

  /** @internal */
  static async create(scene: Scene, geometry: SceneGeometry): Promise<SceneMesh> {
    const { positions, normals, tangents, uvs, uvs1, colors, indices, joints, jointWeights } = geometry ?? {};
    checkTask(geometry ?? {});
    const transfer: ArrayBuffer[] = [];
    const copy = (values: ArrayLike<number> | undefined, name: string): Float32Array => {
      const array = new Float32Array(numbersOf(values ?? [], name));
      transfer.push(array.buffer);
      return array;
    };
    const [stored, tangentsFrom] = typeof tangents === 'string' ? [undefined, tangents] : [tangents];
    const given = Object.entries({ positions, normals, tangents: stored, uvs, uvs1, colors });
    const input = {
      attributes: given.map(([name, values]): [string, Float32Array] => [name, copy(values, name)]),
      indices: indices && wordsOf(indices, '`indices`').slice(),
      skin:
        joints &&
        ([copy(joints, 'joints'), copy(jointWeights, 'jointWeights')] as [Float32Array, Float32Array]),
      morphs: Array.from(geometry?.morphTargets ?? [], (it) =>
        [it?.positions, it?.normals].map((part) => part && copy(part, 'morphTargets')),
      ),
      tangentsFrom,
    };
    const bytes = await runJob('buildSceneMesh', input, { signal: geometry?.signal, transfer });
    geometry.onProgress?.({ done: 1, total: 1 });
    if (scene.destroyed) throw new RayfrontError('destroyed', 'the scene was destroyed');
    const mesh = new SceneMesh(scene);
    try {
      mesh.raw.addMesh(bytes);
      return mesh;
    } catch (error) {
      mesh.destroy();
      throw error;
    }
  }
}

/** @internal */
export function addNode(scene: Scene, { mesh, ...options }: NodeOptions & { mesh?: SceneMesh }): SceneNode {
  if (mesh === undefined)
    return adopt(
      scene,
      lend(scene.newParts(), (parts) => scene.raw.addNode(parts)),
      options,
    );
  if (!(mesh instanceof SceneMesh && mesh.scene === scene)) {
    throw new RayfrontError('invalid-argument', "`mesh` must be from this scene's createMesh");
  }
  const { material, ...rest } = options;
  return adopt(scene, scene.raw.addNode(mesh.raw, idIn(scene, Material, material, 'material')), rest);
}

/** The texture coordinates that a material's tangents follow, if it needs any. */
function tangentSource(
  material: Partial<Record<keyof MaterialOptions, unknown>>,
): 'uvs' | 'uvs1' | undefined {
  const map = (material.normalTexture ?? material.clearcoatNormalTexture ?? material.anisotropyTexture) as
    TexturePlacement | undefined;
  return map?.uvSet === 1 ? 'uvs1' : map || material.anisotropy ? 'uvs' : undefined;
}

const GEOMETRY =
  'positions indices normals tangents uvs uvs1 colors joints jointWeights morphTargets signal onProgress'.split(
    ' ',
  );

/** @internal */
export async function addMesh(scene: Scene, options: SceneMeshOptions): Promise<SceneNode> {
  const { material = {}, ...rest } = options ?? {};
  const shared = material instanceof Material ? material : undefined;
  const tangents =
    options?.tangents ?? tangentSource(shared?.get() ?? (material as MaterialOptions | null) ?? {});
  const mesh = await SceneMesh.create(scene, { ...options, tangents });
  try {
    return adopt(scene, addNode(scene, { mesh, material: shared }).id, (node) => {
      if (!shared) node.materials[0].set(material as MaterialOptions);
      node.set(Object.fromEntries(Object.entries(rest).filter(([key]) => !GEOMETRY.includes(key))));
    });
  } finally {
    mesh.destroy();
  }
}

/** @internal */
export function addLight(scene: Scene, options: LightOptions): SceneNode {
  const {
    type,
    color,
    intensity,
    range,
    innerAngle,
    outerAngle,
    width = 1,
    height = width,
    ...rest
  } = options ?? {};
  if (type !== 'rectangle' && type !== 'disc') {
    return scene.addNode({ ...rest, light: { type, color, intensity, range, innerAngle, outerAngle } });
  }
  if (![width, height].every((side) => Number.isFinite(side) && side > 0)) {
    throw new RayfrontError('invalid-argument', "a light's `width` and `height` must be numbers above zero");
  }
  const id = lend(scene.newParts(), (parts) => scene.raw.addAreaLight(parts, type === 'disc', width, height));
  return adopt(scene, id, { ...rest, light: { color, intensity } });
}
