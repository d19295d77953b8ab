import { lend } from '../resource.js';
import { Texture } from '../texture.js';
import type { MaterialOptions, MaterialValues, TextureSlot } from './material-types.js';
import type { Scene } from './scene.js';

/** Changes a material, or with no id adds one. Returns its id. @internal */
export function writeMaterial(scene: Scene, id: number | undefined, options: MaterialOptions): number {
  return lend(scene.newParts(), (parts) => {
    const plain: Record<string, unknown> = { ...options };
    for (const [key, value] of Object.entries(plain)) {
      const use = (value instanceof Texture ? { texture: value } : value) as { texture?: unknown } | null;
      if (use?.texture instanceof Texture)
        plain[key] = { ...use, image: parts.addTexture(use.texture.raw, use.texture.thumbnail) };
    }
    return scene.raw.setMaterial(id, plain, parts);
  });
}

/** A material of a scene. It lasts as long as the scene, or until it is removed. */
export class Material {
  readonly scene: Scene;
  /** Unique in its scene. Shaders read it as `rtSceneMaterial(hit).id`. */
  readonly id: number;

  /** @internal */
  constructor(scene: Scene, id: number) {
    this.scene = scene;
    this.id = id;
  }

  get name(): string {
    return this.get().name;
  }

  get(): MaterialValues {
    return this.scene.raw.getMaterial(this.id) as MaterialValues;
  }

  /** Applies all of the changes or none. The material keeps a texture's pixels even if that is destroyed. */
  set(changes: MaterialOptions): this {
    writeMaterial(this.scene, this.id, changes);
    this.scene.emit('change', undefined);
    return this;
  }

  /** The texture in a slot, such as one from the file, to put back or to use elsewhere. Destroy it when done. */
  getTexture(slot: TextureSlot): Texture | undefined {
    const raw = this.scene.raw.getTexture(this.id, String(slot));
    return (
      raw && new Texture(() => raw, { width: this.get()[slot]!.width, height: this.get()[slot]!.height })
    );
  }

  /** Frees a material that no node uses. */
  remove(): void {
    this.scene.raw.removeMaterial(this.id);
  }
}
