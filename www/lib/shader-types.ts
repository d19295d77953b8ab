import type { RayfrontError } from './error.js';

/** Text, or a SPIR-V binary. */
export type ShaderSource = string | ArrayBuffer | ArrayBufferView;

export type ShaderStage = 'compute' | 'vertex' | 'fragment';

/** How to read a shader. */
export interface ShaderOptions {
  /** Default: `'spirv'` for a SPIR-V binary, and `'wgsl'` otherwise. */
  from?: 'wgsl' | 'glsl' | 'spirv';
  /** Required for GLSL. In other languages it keeps only the entry points of this stage. */
  stage?: ShaderStage;
  /** Keeps only the entry point of this name. */
  entryPoint?: string;
  /** The source's name in errors, and what its includes are relative to. */
  fileName?: string;
  /** Macros in GLSL; `const` declarations in WGSL. */
  defines?: Record<string, string | number | boolean>;
  /** The text of each file that an `#include "path"` line can name, in GLSL or WGSL. */
  includes?: Record<string, string>;
  /** Values for overrides and specialisation constants, by name or id. */
  constants?: Record<string, number>;
  /**
   * Makes push constants a uniform buffer at this binding. WGSL and HLSL always get one, by default after
   * the last binding of group 0.
   */
  pushConstants?: { group: number; binding: number };
}

export interface TranslateOptions extends ShaderOptions {
  /** Default: `'wgsl'`. */
  to?: 'wgsl' | 'glsl' | 'hlsl' | 'msl' | 'spirv';
  /** Negates the y of vertex positions, as between Vulkan and every other API. */
  flipY?: boolean;
  /** Converts the depth of vertex positions to this range from the other. OpenGL's is -1 to 1. */
  depthRange?: 'zero-to-one' | 'minus-one-to-one';
  /** The GLSL to write, such as `'330'` or `'300 es'`. Default: `'450'`. */
  glslVersion?: string;
}

/** An `invalid-shader` error has these fields where its place in the source is known. */
export interface ShaderError extends RayfrontError {
  file?: string;
  /** Counted from 1. */
  line?: number;
  /** Counted from 1. */
  column?: number;
}

/** A type, named as in WGSL. Sizes are bytes; a run-time array counts as one element. */
export interface TypeLayout {
  type: string;
  size: number;
  /** Arrays only. */
  stride?: number;
  /** Arrays only; null when it is known only at run time. */
  length?: number | null;
  /** Structs only. A member's own members are in {@link Reflection.structs}, under its type. */
  members?: MemberLayout[];
}

export interface MemberLayout extends TypeLayout {
  name: string | null;
  offset: number;
}

/** A resource. Push constants have no group or binding. */
export interface ShaderBinding extends TypeLayout {
  name: string;
  group: number | null;
  binding: number | null;
  kind: 'uniform' | 'storage' | 'texture' | 'storage-texture' | 'sampler' | 'push-constant' | 'other';
  access: 'read' | 'write' | 'read-write';
}

/** An input or output of a stage: it has either a location or a built-in meaning. */
export interface Varying {
  name: string | null;
  type: string;
  location: number | null;
  builtin: string | null;
}

/** Where the MSL that `translate` writes expects an entry point's resources. */
export interface MetalBindings {
  /** The function's name in MSL, where `main` is reserved. */
  function: string;
  /** Resource names, each at its `[[buffer(n)]]` index. Likewise textures and samplers. */
  buffers: string[];
  textures: string[];
  samplers: string[];
  /** If not null, bind here a `uint` for each of `sizes`: that buffer's length in bytes. */
  sizesBuffer: number | null;
  sizes: string[];
}

export interface ShaderEntryPoint {
  name: string;
  stage: ShaderStage;
  /** Null outside compute stages, and while it depends on an override that has no value. */
  workgroupSize: [number, number, number] | null;
  inputs: Varying[];
  outputs: Varying[];
  /** The names of the resources that it uses. */
  bindings: string[];
  /** Null if the shader cannot be written as MSL. */
  metal: MetalBindings | null;
}

/** A shader's interface. */
export interface Reflection {
  entryPoints: ShaderEntryPoint[];
  bindings: ShaderBinding[];
  structs: TypeLayout[];
  overrides: { name: string | null; id: number | null; type: string }[];
}
