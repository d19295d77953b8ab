import { numbersOf } from '../bytes.js';
import { RayfrontError } from '../error.js';
import { wordsOf } from '../mesh.js';
import { lend } from '../resource.js';
import { checkTask } from '../task.js';
import { runJob } from '../worker/pool.js';
import { Material } from './material.js';
import { idIn, type SceneNode } from './node.js';
import type { Scene } from './scene.js';
import type { LightOptions, NodeOptions, SceneMeshOptions } from './types.js';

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

/** @internal */
export async function addMesh(scene: Scene, options: SceneMeshOptions): Promise<SceneNode> {
  const { positions, normals, tangents, uvs, uvs1, colors, indices, material, signal, onProgress, ...rest } =
    options ?? {};
  checkTask({ signal, onProgress });
  const given = Object.entries({ positions, normals, tangents, uvs, uvs1, colors }).filter(
    ([, values]) => values,
  );
  const attributes = given.map(([name, values]): [string, Float32Array] => [
    name,
    new Float32Array(numbersOf(values!, name)),
  ]);
  const shared =
    material instanceof Material ? (idIn(scene, Material, material, 'material') as number) : undefined;
  const values = material instanceof Material ? material.get() : (material ?? {});
  const wantsTangents = Boolean(values.normalTexture ?? values.clearcoatNormalTexture ?? values.anisotropy);
  const input = { attributes, indices: indices && wordsOf(indices, '`indices`').slice(), wantsTangents };
  const transfer = attributes.map(([, array]) => array.buffer);
  const bytes = await runJob('buildSceneMesh', input, { signal, transfer });
  onProgress?.({ done: 1, total: 1 });

  const id = lend(scene.newParts(), (parts) => {
    parts.addMesh(bytes);
    return scene.raw.addNode(parts, shared);
  });
  return adopt(scene, id, (node) => {
    if (!(material instanceof Material)) node.materials[0].set(material ?? {});
    node.set(rest);
  });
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
