import type { BufferGeometry, Camera, Light, LOD, Mesh, Object3D } from 'three';
import type { SceneMesh } from '../scene/build.js';
import type { MaterialOptions } from '../scene/material-types.js';
import type { Material } from '../scene/material.js';
import type { NodeOptions } from '../scene/types.js';
import { InUse, Sent, type Wanted } from './changes.js';
import { type Context, unreadable } from './context.js';
import { meshOf } from './geometry.js';
import { describeLight, type Fill, fillOf } from './lights.js';
import { type AnyMaterial, describeMaterial, needsOf, refusalOf } from './materials.js';
import { Nodes } from './nodes.js';
import { piecesOf, poseOf } from './pieces.js';

type Kinds = Partial<
  Record<`is${'Mesh' | 'Light' | 'LOD' | 'Points' | 'Line' | 'Sprite' | 'LineSegments2'}`, boolean>
>;

/** A piece of a mesh, converted. It has no `mesh` while that loads, or if there can be none. */
interface Look {
  mesh?: SceneMesh;
  material?: Material;
  isVisible: boolean;
  problem?: string;
  pose?: Wanted<NodeOptions>;
}

/** Walks a three.js scene, and keeps the nodes and materials that stand for its own. @internal */
export class Objects {
  readonly nodes: Nodes;
  readonly #context: Context;
  /** For meshes without stored tangents, and with. */
  readonly #materials = [0, 1].map(
    () => new InUse<AnyMaterial, { material: Material; sent: Sent<MaterialOptions> }>(),
  );
  /** Of this sync, so that meshes which look alike are worked out once. For rigid meshes, and skinned. */
  readonly #looks = [0, 1].map(() => new Map<BufferGeometry, Map<Mesh['material'], Look[]>>());

  constructor(context: Context) {
    this.#context = context;
    this.nodes = new Nodes(context);
  }

  /** Returns the ambient and hemisphere lights, which have no nodes. */
  update(root: Object3D, camera: Camera | undefined): Map<Light, Fill> {
    const fills = new Map<Light, Fill>();
    const { report } = this.#context;
    const visit = (object: Object3D & Kinds, isParentVisible: boolean): void => {
      const isVisible = isParentVisible && object.visible;
      let coarser: Object3D[] | undefined;
      try {
        const isShown = isVisible && (!camera || object.layers.test(camera.layers));
        if (object.isPoints || object.isLine || object.isSprite || object.isLineSegments2) {
          if (isShown) report(object, `a ${object.type} has no surface to trace`);
        } else if (object.isMesh) {
          // It is converted when it is first shown, and kept while it is hidden.
          if (isShown || this.nodes.has(object)) this.#updateMesh(object as Mesh, isShown);
        } else if (object.isLight && isShown) {
          const fill = fillOf(object as Light);
          if (fill) fills.set(object as Light, fill);
          else this.#updateLight(object as Light);
        } else if (object.isLOD && (object as LOD).autoUpdate) {
          const lod = object as LOD;
          if (camera) lod.update(camera);
          else if (lod.levels[0]?.object.visible) coarser = lod.levels.slice(1).map((it) => it.object);
        }
      } catch (error) {
        this.nodes.drop(object);
        report(object, unreadable(error));
      }
      for (const child of object.children) visit(child, isVisible && !coarser?.includes(child));
    };
    visit(root, true);
    this.nodes.sweep();
    for (const materials of this.#materials) for (const { material } of materials.sweep()) material.remove();
    for (const looks of this.#looks) looks.clear();
    return fills;
  }

  #updateMesh(object: Mesh, isShown: boolean): void {
    const { report } = this.#context;
    const { name, matrixWorld } = object;
    const [looks, pose] = [this.#looksOf(object), poseOf(object, report)];
    const slots = this.nodes.slotsOf(object, looks.length);
    for (let at = 0; at < looks.length; at++) {
      const { mesh, material, isVisible, problem, pose: own = pose } = looks[at];
      const visible = isShown && isVisible;
      if (problem && visible) report(object, problem);
      const wanted = { name, matrix: matrixWorld.elements, material, visible };
      this.nodes.place(slots[at], mesh, own ? { ...wanted, ...own } : wanted);
    }
  }

  #looksOf(object: Mesh): Look[] {
    const { geometry, material } = object;
    const isSkinned = 'isSkinnedMesh' in object;
    const all = this.#looks[Number(isSkinned)];
    const ofGeometry = all.get(geometry) ?? all.set(geometry, new Map()).get(geometry)!;
    const known = ofGeometry.get(material);
    if (known) return known;
    const looks = piecesOf(object).map(({ part, ranges, material: source, pose }): Look => {
      const isVisible = source.visible && source.colorWrite;
      if (ranges.length === 0) return { isVisible };
      const refusal = refusalOf(source);
      if (refusal) return { isVisible, problem: refusal };
      const needs = needsOf(source, isSkinned);
      const material = this.#materialOf(source, !needs.isFlat && 'tangent' in geometry.attributes);
      const { value: mesh, failure: problem } = meshOf(this.#context, geometry, part, ranges, needs);
      return { mesh, material, isVisible, problem, pose };
    });
    ofGeometry.set(material, looks);
    return looks;
  }

  #updateLight(light: Light): void {
    const described = describeLight(light, this.#context.report);
    if (!described) return;
    const [slot] = this.nodes.slotsOf(light, 1);
    this.nodes.place(slot, described.shape, { name: light.name, visible: true, ...described.options });
  }

  #materialOf(source: AnyMaterial, hasTangents: boolean): Material {
    const context = this.#context;
    return this.#materials[Number(hasTangents)].use(
      source,
      () => ({ material: context.scene.addMaterial(), sent: new Sent() }),
      ({ material, sent }) => {
        sent.update(describeMaterial(context, source, hasTangents), (changes) => material.set(changes));
        if (sent.failure) context.report(source, sent.failure);
      },
    ).material;
  }
}
