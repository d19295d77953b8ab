import type { Sampling, Texture } from '../texture.js';

/** A CSS colour, which is sRGB, or three linear numbers. */
export type MaterialColor = string | ArrayLike<number>;

/** How a texture lies on a mesh. Coordinates are scaled, sheared, rotated, and then offset. */
export interface TexturePlacement extends Sampling {
  /** Which of the mesh's two sets of coordinates it follows. Default: 0. */
  uvSet?: 0 | 1;
  offset?: readonly [number, number];
  /** Degrees. */
  rotation?: number;
  scale?: readonly [number, number];
  /** How much of v is added to u. */
  shear?: number;
  /** In place of those four: 9 numbers, column-major. */
  matrix?: ArrayLike<number>;
}

/** A texture, or null for none. Whatever is left out stays as the slot had it. */
export type MaterialTexture = Texture | (TexturePlacement & { texture?: Texture }) | null;

/** Each multiplies the parameter of its name, and has its channels where glTF has them. `opacityTexture` is green. */
export type TextureSlot = `${
  | 'baseColor'
  | 'metallicRoughness'
  | 'metallic'
  | 'roughness'
  | 'opacity'
  | 'normal'
  | 'emissive'
  | 'specular'
  | 'specularColor'
  | 'glossiness'
  | 'transmission'
  | 'clearcoat'
  | 'clearcoatRoughness'
  | 'clearcoatNormal'
  | 'sheenColor'
  | 'sheenRoughness'
  | 'iridescence'
  | 'iridescenceThickness'
  | 'anisotropy'
  | 'diffuseTransmission'
  | 'diffuseTransmissionColor'}Texture`;

/** The parameters of glTF 2.0 and its KHR_materials extensions. Numbers run from 0 to 1 unless it says otherwise. */
export interface MaterialParameters<Color = MaterialColor> {
  name: string;
  baseColor: Color;
  /** It counts only where `alphaMode` is not `opaque`. */
  opacity: number;
  alphaMode: 'opaque' | 'mask' | 'blend';
  alphaCutoff: number;
  /** When false, the camera sees through the back of a surface. */
  doubleSided: boolean;
  metallic: number;
  roughness: number;
  /** Any number: it scales the tilt of `normalTexture`. */
  normalScale: number;
  /** A further factor on the green channel's tilt: -1 for a map made for DirectX. */
  normalScaleY: number;
  /** From 1 up. */
  ior: number;
  /** Times `emissiveStrength`, it is the radiance. */
  emissive: Color;
  /** From 0 up. */
  emissiveStrength: number;
  specular: number;
  specularColor: Color;
  transmission: number;
  /** 0 for a thin wall. Anything more makes the mesh a solid that refracts and absorbs. */
  thickness: number;
  /** What white light becomes after `attenuationDistance` in a solid. */
  attenuationColor: Color;
  /** In scene units, up to `Infinity`. */
  attenuationDistance: number;
  /** 20 over the Abbe number, from 0 up. */
  dispersion: number;
  clearcoat: number;
  clearcoatRoughness: number;
  clearcoatNormalScale: number;
  clearcoatNormalScaleY: number;
  sheenColor: Color;
  sheenRoughness: number;
  iridescence: number;
  iridescenceIor: number;
  /** Nanometres where `iridescenceThicknessTexture` is 0, and where it is 1 or absent. */
  iridescenceThickness: readonly [number, number];
  anisotropy: number;
  /** Degrees from the tangent. */
  anisotropyRotation: number;
  diffuseTransmission: number;
  diffuseTransmissionColor: Color;
  /** It shows its base colour, whatever the light. */
  unlit: boolean;
  /** It shows only the shadows that fall on it. */
  shadowCatcher: boolean;
  /** Unless 0, the WGSL of `scene.setMaterialCode` has the last word, and reads this as `point.program`. */
  program: number;
  /** Any four numbers, for that WGSL: `point.inputs`. */
  programInputs: readonly [number, number, number, number];
}

/** What `material.set` takes. What is left out stays as it is. */
export type MaterialOptions = Partial<MaterialParameters & Record<TextureSlot, MaterialTexture>>;

/** A texture in use. */
export interface TextureInfo extends Required<Omit<TexturePlacement, 'wrap' | 'matrix'>> {
  width: number;
  height: number;
}

/** What `material.get` returns. Its colours are linear. */
export type MaterialValues = MaterialParameters<[number, number, number]> &
  Partial<Record<TextureSlot, TextureInfo>>;
