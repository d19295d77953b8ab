import type { Object3D } from 'three';
import type { SceneMesh } from '../scene/build.js';
import type { Material } from '../scene/material.js';
import type { SceneNode } from '../scene/node.js';
import type { LightOptions, NodeOptions } from '../scene/types.js';
import { InUse, same, Sent, type Wanted } from './changes.js';
import type { Context } from './context.js';

/** What cannot change once a node is added. */
type Shape = SceneMesh | LightOptions;

/** Room for one of an object's nodes. */
interface Slot {
  readonly owner: Object3D;
  placed: { shape: Shape; node: SceneNode; sent: Sent<NodeOptions> } | undefined;
}

const noSlots = (): Slot[] => [];

/** The nodes of three.js's objects. They have no parents: each takes a world matrix. @internal */
export class Nodes {
  readonly owners = new WeakMap<SceneNode, Object3D>();
  readonly #context: Context;
  readonly #slots = new InUse<Object3D, Slot[]>();
  readonly #unused: SceneNode[] = [];
  /** Every mesh's own material, under the one that its node sets. */
  readonly #blank: Material;

  constructor(context: Context) {
    this.#context = context;
    this.#blank = context.scene.addMaterial();
  }

  has(owner: Object3D): boolean {
    return this.#slots.has(owner);
  }

  /** Keeps an object's first `count` nodes through this sync. */
  slotsOf(owner: Object3D, count: number): Slot[] {
    const slots = this.#slots.use(owner, noSlots);
    while (slots.length > count) this.#empty(slots.pop()!);
    while (slots.length < count) slots.push({ owner, placed: undefined });
    return slots;
  }

  drop(owner: Object3D): void {
    this.slotsOf(owner, 0);
  }

  /** Another shape gets another node, and no shape gets none. */
  place(slot: Slot, shape: Shape | undefined, wanted: Wanted<NodeOptions>): void {
    if (!same(shape, slot.placed?.shape)) this.#empty(slot);
    if (!shape) return;
    const { node, sent } = (slot.placed ??= this.#add(slot.owner, shape));
    const hadFailed = sent.failure !== undefined;
    sent.update(wanted, (changes) => node.set(changes));
    if (sent.failure === undefined) return;
    // It lets go of its material, which may be freed before it is mended.
    if (!hadFailed) node.set({ visible: false, material: wanted.material && null });
    this.#context.report(slot.owner, sent.failure);
  }

  /** Ends a sync, and removes the nodes that it did not keep. */
  sweep(): void {
    for (const slot of this.#slots.sweep().flat()) this.#empty(slot);
    if (this.#unused.length === 0) return;
    // A removal takes time by the size of the scene, so they go in one.
    const parent = this.#context.scene.addNode();
    for (const node of this.#unused.splice(0)) node.set({ parent });
    parent.remove();
  }

  #add(owner: Object3D, shape: Shape): NonNullable<Slot['placed']> {
    const { scene } = this.#context;
    const node =
      'type' in shape ? scene.addLight(shape) : scene.addNode({ mesh: shape, material: this.#blank });
    this.owners.set(node, owner);
    return { shape, node, sent: new Sent() };
  }

  #empty(slot: Slot): void {
    if (slot.placed) this.#unused.push(slot.placed.node);
    slot.placed = undefined;
  }
}
