import { numbersOf } from '../bytes.js';
import { RayfrontError } from '../error.js';
import { Material } from './material.js';
import type { Scene } from './scene.js';
import type { NodeOptions, NodeValues, SceneBounds, Vector3 } from './types.js';

type RawValues = NodeValues & { parent?: number; materials: number[] };

/** The id of what must be a node or material of this scene. Null and undefined pass through. @internal */
export function idIn(
  scene: Scene,
  type: typeof SceneNode | typeof Material,
  value: unknown,
  name: string,
): number | null | undefined {
  if (value === null || value === undefined) return value;
  if (value instanceof type && value.scene === scene) return value.id;
  throw new RayfrontError(
    'invalid-argument',
    `\`${name}\` must be a ${type === Material ? 'material' : 'node'} of this scene`,
  );
}

/** @internal */
export const vector = (component: (axis: number) => number): Vector3 => [
  component(0),
  component(1),
  component(2),
];

/** @internal */
export function boundsOf(corners: Float64Array | undefined): SceneBounds | null {
  if (!corners) return null;
  const [min, max] = [vector((axis) => corners[axis]), vector((axis) => corners[3 + axis])];
  return {
    min,
    max,
    center: vector((axis) => (min[axis] + max[axis]) / 2),
    size: vector((axis) => max[axis] - min[axis]),
  };
}

/** A node of a scene: a transform, and perhaps a mesh or a light. */
export class SceneNode {
  readonly scene: Scene;
  /** Unique in its scene. Shaders read it as `rtSceneMaterial(hit).node`. */
  readonly id: number;

  /** @internal */
  constructor(scene: Scene, id: number) {
    this.scene = scene;
    this.id = id;
  }

  get #values(): RawValues {
    return this.scene.raw.getNode(this.id) as RawValues;
  }

  get name(): string {
    return this.#values.name;
  }

  get parent(): SceneNode | null {
    const { parent } = this.#values;
    return parent === undefined ? null : this.scene.nodeById(parent);
  }

  get children(): SceneNode[] {
    return Array.from(this.scene.raw.nodeIds(this.id), (id) => this.scene.nodeById(id));
  }

  /** One for each primitive of its mesh. */
  get materials(): Material[] {
    return this.#values.materials.map((id) => this.scene.materialById(id));
  }

  /** Column-major. */
  get worldMatrix(): number[] {
    return this.scene.raw.worldMatrix(this.id);
  }

  /** Around the visible meshes of it and its descendants; null if there are none. */
  get bounds(): SceneBounds | null {
    return boundsOf(this.scene.raw.bounds(this.id));
  }

  get(): NodeValues {
    const { name, visible, translation, rotation, scale, matrix, weights, light } = this.#values;
    return { name, visible, translation, rotation, scale, matrix, weights, light };
  }

  /** Applies all of the changes or none. No edit builds a mesh's tree again. */
  set(changes: NodeOptions): this {
    const { parent, material, instances, instanceColors, jointMatrices, ...rest } = changes ?? {};
    const ids = {
      parent: idIn(this.scene, SceneNode, parent, 'parent'),
      material: idIn(this.scene, Material, material, 'material'),
    };
    const floats = (values: ArrayLike<number> | null | undefined, name: string): Float64Array | undefined =>
      values === undefined ? values : new Float64Array(numbersOf(values ?? [], name));
    const [placed, joints] = [floats(instances, 'instances'), floats(jointMatrices, 'jointMatrices')];
    const colors = floats(instanceColors, 'instanceColors');
    this.scene.raw.setNode(this.id, { ...rest, ...ids }, placed, colors && new Float32Array(colors), joints);
    this.scene.emit('change', undefined);
    return this;
  }

  /** Removes it with its descendants, and frees the meshes and loaded materials that only they used. */
  remove(): void {
    this.scene.raw.removeNode(this.id);
    this.scene.emit('change', undefined);
  }
}
