import type { TaskOptions } from '../task.js';
import type { TransformKeys } from './keyframes.js';
import type { MaterialColor, MaterialOptions } from './material-types.js';
import type { Material } from './material.js';
import type { SceneNode } from './node.js';

export type Vector3 = [number, number, number];

/** An axis-aligned box in world space. */
export interface SceneBounds {
  min: Vector3;
  max: Vector3;
  center: Vector3;
  size: Vector3;
}

/** A light shines along its node's -Z axis. */
export interface LightParameters {
  type: 'point' | 'spot' | 'directional';
  /** Default: white. */
  color: MaterialColor;
  /** Radiant intensity of a point or spot light, irradiance of a directional one, radiance of an area. Default: 1. */
  intensity: number;
  /** Where a point or spot light has faded to nothing. Default: `Infinity`. */
  range: number;
  /** Degrees from a spot light's axis, between which it fades. Default: 0 and 45. */
  innerAngle: number;
  outerAngle: number;
}

/** What `node.set` takes. What is left out stays as it is. Transforms are relative to the parent. */
export interface NodeOptions {
  name?: string;
  parent?: SceneNode | null;
  /** A hidden node hides its descendants and their lights. */
  visible?: boolean;
  translation?: ArrayLike<number>;
  /** A quaternion (x, y, z, w), or degrees about X, Y and Z, in three.js's default order. */
  rotation?: ArrayLike<number>;
  scale?: number | ArrayLike<number>;
  /** In place of those three: 16 numbers, column-major. */
  matrix?: ArrayLike<number>;
  /** Turns -Z to a point in the parent's space. */
  lookAt?: ArrayLike<number>;
  /** Replaces the materials of its mesh; null brings them back. */
  material?: Material | null;
  /** Of the morph targets. */
  weights?: ArrayLike<number>;
  /** Places its mesh once for each 16 numbers, in the node's space; null places it once. */
  instances?: ArrayLike<number> | null;
  /** Three linear numbers for each instance, which multiply its base colour. */
  instanceColors?: ArrayLike<number> | null;
  /** Poses a mesh that was given `joints`: 16 numbers for each joint, from the mesh's space to the node's. */
  jointMatrices?: ArrayLike<number> | null;
  /** Of an area light, only the colour and intensity change. */
  light?: Partial<LightParameters> | null;
}

/** What `node.get` returns. */
export interface NodeValues {
  name: string;
  visible: boolean;
  translation: Vector3;
  /** A quaternion. */
  rotation: [number, number, number, number];
  scale: Vector3;
  matrix: number[];
  weights: number[];
  light:
    | (Omit<LightParameters, 'type' | 'color'> & { type: LightParameters['type'] | 'area'; color: Vector3 })
    | null;
}

export interface SceneGeometry extends TaskOptions {
  /** Three numbers a vertex. */
  positions: ArrayLike<number>;
  /** Three a triangle, anticlockwise from the front. Without them, the vertices are taken three at a time. */
  indices?: ArrayLike<number>;
  /** Without them, the triangles are flat. */
  normals?: ArrayLike<number>;
  /** Four numbers a vertex, or the coordinates to generate them from. `addMesh` does that if its material needs it. */
  tangents?: ArrayLike<number> | 'uvs' | 'uvs1';
  /** (0, 0) is the top left of a texture. */
  uvs?: ArrayLike<number>;
  uvs1?: ArrayLike<number>;
  /** Three or four linear numbers a vertex. */
  colors?: ArrayLike<number>;
  /** Four a vertex: places in the node's `jointMatrices`. */
  joints?: ArrayLike<number>;
  /** Four a vertex. They are scaled to sum to 1. */
  jointWeights?: ArrayLike<number>;
  /** Offsets, three a vertex, that the node's `weights` blend in. */
  morphTargets?: readonly { positions?: ArrayLike<number>; normals?: ArrayLike<number> }[];
}

export interface SceneMeshOptions extends SceneGeometry, Omit<NodeOptions, 'material'> {
  /** A material of this scene, or the parameters of a new one. */
  material?: Material | MaterialOptions;
}

export interface LightOptions extends Omit<NodeOptions, 'light'>, Partial<Omit<LightParameters, 'type'>> {
  type: LightParameters['type'] | 'rectangle' | 'disc';
  /** Of a rectangle or disc. Default: 1. */
  width?: number;
  /** Default: the width. */
  height?: number;
}

/** A camera of the file, in world space. A path tracer takes it as its `camera`. */
export interface SceneCamera {
  name: string;
  position: Vector3;
  /** Straight ahead, about as far away as the scene. */
  target: Vector3;
  up: Vector3;
  /** Of a perspective camera: the full vertical angle in degrees. */
  fovY?: number;
  /** Of an orthographic camera: the full height of its view. */
  height?: number;
  /** Width over height, where the file fixes it. */
  aspect?: number;
}

export interface SceneHit {
  node: SceneNode;
  material: Material;
  /** From the ray's origin, in scene units. */
  distance: number;
  position: Vector3;
  /** Of the triangle's front. */
  normal: Vector3;
}

export interface AnimationInfo {
  name: string;
  /** Seconds. */
  duration: number;
}

/** Animations by name or by place in `scene.animations`. Several play together. */
export type AnimationChoice = string | number | readonly (string | number)[];

export interface PlayOptions {
  /** Seconds to start from. */
  time?: number;
  /** Negative plays backward. Default: 1. */
  speed?: number;
  /** Default: true. */
  loop?: boolean;
}

export interface AnimationOptions {
  name?: string;
  tracks: readonly (TransformKeys & { node: SceneNode; weights?: ArrayLike<number> })[];
}

export interface SceneEvents {
  /** After each edit. */
  change: CustomEvent<undefined>;
}
