import type { Camera, Light, LOD, Mesh, Object3D } from 'three';
import type { MaterialOptions } from '../scene/material-types.js';
import type { Material } from '../scene/material.js';
import type { SceneNode } from '../scene/node.js';
import type { NodeOptions } from '../scene/types.js';
import { idOf, InUse, Sent, type Wanted } from './changes.js';
import type { Context } from './context.js';
import { meshOf } from './geometry.js';
import { describeLight, type Fill, fillOf } from './lights.js';
import { type AnyMaterial, describeMaterial, needsOf, refusalOf } from './materials.js';
import { piecesOf } from './pieces.js';

const UNTRACEABLE = ['isPoints', 'isLine', 'isSprite', 'isLineSegments2'];

/** The nodes and materials that stand for three.js's. Nodes have no parents: each takes a world matrix. @internal */
export class Objects {
  readonly owners = new WeakMap<SceneNode, Object3D>();
  readonly #context: Context;
  readonly #nodes = new InUse<{ node: SceneNode; sent: Sent<NodeOptions> }>();
  readonly #materials = new InUse<{ material: Material; sent: Sent<MaterialOptions> }>();
  /** An object is converted when it is first seen, and kept while it is hidden. */
  readonly #seen = new WeakSet<Object3D>();
  /** Every mesh's own material, under the one that its node sets. */
  readonly #blank: Material;

  constructor(context: Context) {
    this.#context = context;
    this.#blank = context.scene.addMaterial();
  }

  /** Returns the ambient and hemisphere lights, which have no nodes. */
  update(root: Object3D, camera: Camera | undefined): Map<Light, Fill> {
    const fills = new Map<Light, Fill>();
    const visit = (object: Object3D, isParentVisible: boolean): void => {
      const isVisible = isParentVisible && object.visible;
      const isShown = isVisible && (!camera || object.layers.test(camera.layers));
      if (isShown) this.#seen.add(object);
      if (UNTRACEABLE.some((kind) => kind in object)) {
        if (isShown) this.#context.report(object, `a ${object.type} has no surface to trace`);
      } else if ('isMesh' in object) {
        if (this.#seen.has(object)) this.#updateMesh(object as Mesh, isShown);
      } else if ('isLight' in object && isShown) {
        const fill = fillOf(object as Light);
        if (fill) fills.set(object as Light, fill);
        else this.#updateLight(object as Light);
      } else if ('isLOD' in object && camera && (object as LOD).autoUpdate) {
        (object as LOD).update(camera);
      }
      for (const child of object.children) visit(child, isVisible);
    };
    visit(root, true);
    this.#sweep();
    return fills;
  }

  #updateMesh(object: Mesh, isShown: boolean): void {
    const { scene, report } = this.#context;
    const { geometry, name, matrixWorld } = object;
    for (const { part, ranges, material: source, pose } of piecesOf(object, report)) {
      if (ranges.length === 0) continue;
      const visible = isShown && source.visible && source.colorWrite;
      const refusal = refusalOf(source);
      if (refusal) {
        if (visible) report(object, refusal);
        continue;
      }
      const needs = needsOf(source, 'isSkinnedMesh' in object);
      const material = this.#materialOf(source, !needs.isFlat && 'tangent' in geometry.attributes);
      const { value: mesh, failure } = meshOf(this.#context, geometry, part, ranges, needs);
      if (failure) report(object, failure);
      if (!mesh) continue;
      const add = (): SceneNode => scene.addNode({ mesh, material: this.#blank });
      this.#updateNode(object, `${idOf(mesh)}`, add, {
        name,
        matrix: matrixWorld.elements,
        material,
        visible,
        ...pose,
      });
    }
  }

  #updateLight(light: Light): void {
    const { scene, report } = this.#context;
    const described = describeLight(light, report);
    if (!described) return;
    const { shape, options } = described;
    this.#updateNode(light, Object.values(shape).join(), () => scene.addLight(shape), {
      name: light.name,
      visible: true,
      ...options,
    });
  }

  /** A new `key` gets a new node. */
  #updateNode(owner: Object3D, key: string, add: () => SceneNode, wanted: Wanted<NodeOptions>): void {
    const { node, sent } = this.#nodes.use(`${owner.id} ${key}`, () => {
      const node = add();
      this.owners.set(node, owner);
      return { node, sent: new Sent() };
    });
    const hadFailed = sent.failure !== undefined;
    sent.update(wanted, (changes) => node.set(changes));
    if (sent.failure === undefined) return;
    if (!hadFailed) node.set({ visible: false });
    this.#context.report(owner, sent.failure);
  }

  #materialOf(source: AnyMaterial, hasTangents: boolean): Material {
    const context = this.#context;
    return this.#materials.use(
      `${idOf(source)} ${hasTangents}`,
      () => ({ material: context.scene.addMaterial(), sent: new Sent() }),
      ({ material, sent }) => {
        sent.update(describeMaterial(context, source, hasTangents), (changes) => material.set(changes));
        if (sent.failure) context.report(source, sent.failure);
      },
    ).material;
  }

  #sweep(): void {
    const unused = this.#nodes.sweep();
    if (unused.length > 0) {
      // A removal takes time by the size of the scene, so they go in one.
      const parent = this.#context.scene.addNode();
      for (const { node } of unused) node.set({ parent });
      parent.remove();
    }
    for (const { material } of this.#materials.sweep()) material.remove();
  }
}
