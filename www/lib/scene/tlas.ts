import { RayfrontError } from '../error.js';
import { Tlas } from '../tlas.js';
import type { RawBindings, RawTlas } from '../wasm/main.js';
import { vector } from './node.js';
import type { Scene } from './scene.js';
import type { SceneHit } from './types.js';

function refuse(): never {
  throw new RayfrontError('not-allowed', "a scene's TLAS follows its nodes: edit those");
}

/** A scene's own TLAS. Every use first brings it up to date. @internal */
export class SceneTlas extends Tlas {
  readonly #scene: Scene;

  constructor(scene: Scene) {
    super(Object.assign(scene.raw.tlas(), { bindTo: (bindings: RawBindings) => scene.raw.bindTo(bindings) }));
    this.#scene = scene;
    scene.on('destroy', () => this.destroy());
  }

  override get raw(): RawTlas {
    this.#scene.raw.update();
    return super.raw;
  }

  override add = refuse;
  override remove = refuse;
  override set = refuse;
  override setTransforms = refuse;

  override destroy(): void {
    if (this.#scene.destroyed) super.destroy();
  }
}

/** @internal */
export async function raycast(
  scene: Scene,
  from: ArrayLike<number>,
  toward: ArrayLike<number>,
): Promise<SceneHit | null> {
  const length = Math.hypot(...vector((axis) => toward?.[axis]));
  if (!(length > 0 && vector((axis) => from?.[axis]).every(Number.isFinite))) {
    throw new RayfrontError('invalid-argument', 'a ray takes an origin and a direction of 3 numbers each');
  }
  const direction = vector((axis) => toward[axis] / length);
  const { origin, tlas } = scene;
  const ray = [...vector((axis) => from[axis] - origin[axis]), 0, ...direction, 1e30];
  const numbering = scene.raw.numbering();
  const hits = await tlas.intersect(ray, { normals: true });
  if (scene.raw.numbering() !== numbering) {
    throw new RayfrontError('scene-changed', 'nodes were added, hidden or removed during the raycast');
  }
  const [distance] = hits.t;
  const owners = scene.describeHit(hits.instance[0], hits.geometry[0]);
  const position = vector((axis) => from[axis] + distance * direction[axis]);
  return owners ? { ...owners, distance, position, normal: vector((axis) => hits.normal![axis]) } : null;
}
