import type * as THREE from 'three';
import type { MaterialOptions, MaterialTexture, TextureSlot } from '../scene/material-types.js';
import type { Context } from './context.js';
import type { Needs } from './geometry.js';
import { textureOf } from './textures.js';

/** Any of three.js's mesh materials, or the node material that stands for it. @internal */
export type AnyMaterial = THREE.Material &
  Partial<Omit<THREE.MeshPhysicalMaterial, keyof THREE.Material>> &
  Partial<Pick<THREE.MeshPhongMaterial, 'shininess' | 'specularMap'>>;

const BACK_SIDE: typeof THREE.BackSide = 1;
const DOUBLE_SIDE: typeof THREE.DoubleSide = 2;
const NO_BLENDING: typeof THREE.NoBlending = 0;
const NORMAL_BLENDING: typeof THREE.NormalBlending = 1;
const OBJECT_SPACE: typeof THREE.ObjectSpaceNormalMap = 1;

const KINDS = ['MeshStandard', 'MeshBasic', 'MeshLambert', 'MeshPhong', 'MeshToon', 'Shadow'].map(
  (kind) => `is${kind}Material`,
);

const MAPS = Object.entries({
  baseColorTexture: 'map',
  opacityTexture: 'alphaMap',
  emissiveTexture: 'emissiveMap',
  specularTexture: 'specularIntensityMap',
  specularColorTexture: 'specularColorMap',
  transmissionTexture: 'transmissionMap',
  clearcoatTexture: 'clearcoatMap',
  clearcoatRoughnessTexture: 'clearcoatRoughnessMap',
  clearcoatNormalTexture: 'clearcoatNormalMap',
  sheenColorTexture: 'sheenColorMap',
  sheenRoughnessTexture: 'sheenRoughnessMap',
  iridescenceTexture: 'iridescenceMap',
  iridescenceThicknessTexture: 'iridescenceThicknessMap',
  anisotropyTexture: 'anisotropyMap',
} as const satisfies Partial<Record<TextureSlot, keyof AnyMaterial>>);

/** Baked light and occlusion go without a word, since the tracer finds the real thing. */
const IGNORED = [
  'bumpMap',
  'displacementMap',
  'specularMap',
  'gradientMap',
  'diffuseRoughness',
  'retroreflectivity',
];
const NODES = [
  'color',
  'opacity',
  'emissive',
  'roughness',
  'metalness',
  'normal',
  'position',
  'fragment',
  'vertex',
  'output',
].map((input) => `${input}Node`);

const unit = (value: number): number => Math.min(Math.max(value, 0), 1);
const rgb = (color: THREE.Color | undefined, absent: number, map = unit): number[] =>
  color ? [map(color.r), map(color.g), map(color.b)] : [absent, absent, absent];
const positive = (value: number): number => Math.max(value, 0);

/** Why a material cannot be converted at all. @internal */
export function refusalOf(material: AnyMaterial): string | undefined {
  if (!KINDS.some((kind) => kind in material)) return `a ${material.type} cannot be converted`;
  return material.wireframe ? 'a wireframe cannot be converted' : undefined;
}

/** @internal */
export function needsOf(material: AnyMaterial, isSkinned: boolean): Needs {
  const map = material.normalMap ?? material.clearcoatNormalMap ?? material.anisotropyMap;
  const tangents = map?.channel === 1 ? 'uvs1' : map || material.anisotropy ? 'uvs' : undefined;
  return {
    isFlat: Boolean(material.flatShading),
    hasColors: material.vertexColors,
    isReversed: material.side === BACK_SIDE,
    isSkinned,
    tangents,
  };
}

function reportLosses({ report }: Context, material: AnyMaterial): void {
  for (const key of [...IGNORED, ...NODES]) {
    if (material[key as keyof AnyMaterial]) report(material, `its \`${key}\` is ignored`);
  }
  if (material.clippingPlanes?.length) report(material, 'its `clippingPlanes` are ignored');
  if (material.blending > NORMAL_BLENDING) report(material, 'its `blending` is ignored');
  if (Object.hasOwn(material, 'onBeforeCompile')) report(material, 'its `onBeforeCompile` is ignored');
  if (material.normalMap && material.normalMapType === OBJECT_SPACE)
    report(material, 'its object-space `normalMap` is ignored');
}

/** Without stored tangents, three.js takes green toward rising v, and glTF toward falling v. */
function tilt(scale: THREE.Vector2 | undefined, hasTangents: boolean): [number, number] {
  const x = scale ? scale.x || 1e-9 : 1;
  return [x, ((scale?.y ?? 1) / x) * (hasTangents ? 1 : -1)];
}

/** Older releases of three.js have only the range, and newer ones warn about it. */
function filmOf(material: AnyMaterial): [number, number] {
  const { iridescenceThicknessMinimum: least, iridescenceThicknessMaximum: most = 400 } = material;
  return least === undefined ? (material.iridescenceThicknessRange ?? [100, most]) : [least, most];
}

function texturesOf(context: Context, material: AnyMaterial): Partial<Record<TextureSlot, MaterialTexture>> {
  const { roughnessMap, metalnessMap, normalMap, normalMapType } = material;
  const isPacked = roughnessMap === metalnessMap;
  const textures: Partial<Record<string, MaterialTexture>> = {
    metallicRoughnessTexture: textureOf(context, isPacked ? roughnessMap : null),
    roughnessTexture: textureOf(context, isPacked ? null : roughnessMap),
    metallicTexture: textureOf(context, isPacked ? null : metalnessMap),
    normalTexture: textureOf(context, normalMapType === OBJECT_SPACE ? null : normalMap),
  };
  for (const [slot, key] of MAPS) textures[slot] = textureOf(context, material[key], key === 'emissiveMap');
  return textures;
}

/** It names every parameter, so that what was cleared in three.js is cleared here too. @internal */
export function describeMaterial(
  context: Context,
  material: AnyMaterial,
  hasTangents: boolean,
): MaterialOptions {
  reportLosses(context, material);
  const { shininess, sheen = 0, alphaTest, attenuationDistance } = material;
  const isShadow = 'isShadowMaterial' in material;
  const blends = (material.transparent && material.blending !== NO_BLENDING) || material.alphaHash;
  const isGlossy = material.roughness !== undefined || shininess !== undefined;
  const [normalScale, normalScaleY] = tilt(material.normalScale, hasTangents);
  const [clearcoatNormalScale, clearcoatNormalScaleY] = tilt(material.clearcoatNormalScale, hasTangents);
  return {
    name: material.name,
    baseColor: rgb(isShadow ? undefined : material.color, 1),
    opacity: unit(material.opacity),
    alphaMode: isShadow ? 'opaque' : blends ? 'blend' : alphaTest > 0 ? 'mask' : 'opaque',
    alphaCutoff: positive(alphaTest),
    doubleSided: material.side === DOUBLE_SIDE,
    unlit: 'isMeshBasicMaterial' in material,
    shadowCatcher: isShadow,
    metallic: unit(material.metalness ?? 0),
    // A Blinn-Phong exponent n is as wide as a GGX alpha of sqrt(2 / (n + 2)), and alpha is roughness squared.
    roughness: unit(material.roughness ?? (2 / ((shininess ?? 0) + 2)) ** 0.25),
    normalScale,
    normalScaleY,
    emissive: rgb(material.emissive, 0, positive),
    emissiveStrength: positive(material.emissiveIntensity ?? 1),
    ior: Math.min(Math.max(material.ior ?? 1.5, 1), 1000),
    specular: isGlossy ? unit(material.specularIntensity ?? 1) : 0,
    specularColor: rgb(material.specularColor, 1, positive),
    transmission: unit(material.transmission ?? 0),
    thickness: positive(material.thickness ?? 0),
    attenuationColor: rgb(material.attenuationColor, 1),
    attenuationDistance: attenuationDistance || Infinity,
    dispersion: positive(material.dispersion ?? 0),
    clearcoat: unit(material.clearcoat ?? 0),
    clearcoatRoughness: unit(material.clearcoatRoughness ?? 0),
    clearcoatNormalScale,
    clearcoatNormalScaleY,
    sheenColor: rgb(material.sheenColor, 0, (value) => unit(value * sheen)),
    sheenRoughness: unit(material.sheenRoughness ?? 0),
    iridescence: unit(material.iridescence ?? 0),
    iridescenceIor: Math.max(material.iridescenceIOR ?? 1.3, 1),
    iridescenceThickness: filmOf(material),
    anisotropy: unit(material.anisotropy ?? 0),
    anisotropyRotation: ((material.anisotropyRotation ?? 0) * 180) / Math.PI,
    ...texturesOf(context, material),
  };
}
