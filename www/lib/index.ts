/** @module rayfront */
export { RayfrontError, type ErrorCode } from './error.js';
export { configure, type Configuration } from './modules.js';
export {
  createDom,
  type Dom,
  type DomChild,
  type DomElement,
  type DomListener,
  type DomProperties,
} from './dom.js';
export { createRouter, type Route, type RouteHandler, type Router, type RouteVisit } from './router.js';
export type { ArrayType, ByteRange, GpuBuffer } from './buffer.js';
export type { Bytes } from './bytes.js';
export type { ComputePass, ComputePassOptions, DispatchOptions } from './compute-pass.js';
export { createGpu, type Gpu, type GpuEvents, type GpuInfo, type GpuOptions, type Timing } from './gpu.js';
export type { Heap } from './heap.js';
export type { Picture, PictureType } from './picture.js';
export type { ResourceEvents } from './resource.js';
export type { Progress, TaskOptions } from './task.js';
export type {
  LoadTextureOptions,
  Sampling,
  Texture,
  TextureFormat,
  TextureOptions,
  TextureRegion,
  TextureSource,
  Wrap,
} from './texture.js';
export type { Bindings, PlainValue, ShaderOptions } from './user-shader.js';
export type { Clipboard } from './clipboard.js';
export type * from './controls.js';
export type * from './input-types.js';
export type { Input } from './input.js';
export type * from './window-types.js';
export type { GpuWindow } from './window.js';
export type { InstanceBatch, InstanceOptions } from './instances.js';
export type {
  AttributeName,
  GeometryOptions,
  Mesh,
  MeshOptions,
  MeshUpdate,
  VertexData,
  VertexFormat,
  VertexLayout,
  VertexScalar,
} from './mesh.js';
export type {
  GpuQueryOptions,
  Hits,
  IntersectOptions,
  OccludedOptions,
  PickedHit,
  PickOptions,
  QueryOptions,
  Rays,
} from './ray-query.js';
export type { Instances, Tlas, TransformRange } from './tlas.js';
export type {
  HitGroup,
  LaunchOptions,
  MaxEmits,
  RayDispatchOptions,
  RayDrawOptions,
  RayPipeline,
  RayPipelineOptions,
  RayRenderOptions,
} from './ray-pipeline.js';
export type { FileSource } from './files.js';
export type { ModelSource } from './model-files.js';
export type { Keyframes, KeyframesOptions, KeyTimes, TransformKeys } from './scene/keyframes.js';
export type { LoadSceneOptions } from './scene/load.js';
export type * from './scene/material-types.js';
export type { Material } from './scene/material.js';
export type { SceneNode } from './scene/node.js';
export type { Scene } from './scene/scene.js';
export type * from './scene/types.js';
export type { SceneMesh } from './scene/build.js';
export type {
  Environment,
  EnvironmentOptions,
  EnvironmentPicture,
  EnvironmentPixels,
} from './environment.js';
export type { PathTracer, PickResult } from './path-tracer.js';
export type * from './path-tracer-types.js';
export type { Area } from './ui/area.js';
export type { Font, FontAxis } from './ui/font.js';
export type { Interaction, Region, RegionOptions } from './ui/interaction.js';
export type { UiList } from './ui/list.js';
export type { UiShapes } from './ui/shapes.js';
export type * from './ui/types.js';
export type { Ui, UiDrawOptions, UiOptions, UiRenderOptions, UiStatistics } from './ui/ui.js';
