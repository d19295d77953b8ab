// Reads textures that only a renderer can decode, by drawing them. Every import is in both builds of three.js.
import {
  DataUtils,
  HalfFloatType,
  Matrix3,
  Mesh,
  MeshBasicMaterial,
  NoBlending,
  OrthographicCamera,
  PerspectiveCamera,
  PlaneGeometry,
  Scene,
  UnsignedByteType,
  WebGLRenderTarget,
  WebGPUCoordinateSystem,
} from 'three';
import type { Camera, ColorSpace, RenderTargetOptions, Texture, WebGLRenderer } from 'three';
import type { WebGPURenderer } from 'three/webgpu';
import type { EnvironmentPixels } from '../environment.js';
import type { ThreeRenderer } from './types.js';

/** Where each face of a cube looks, and its up. */
const FACES = [
  [-1, 0, 0, 0, 1, 0],
  [1, 0, 0, 0, 1, 0],
  [0, 1, 0, 0, 0, -1],
  [0, -1, 0, 0, 0, 1],
  [0, 0, 1, 0, 1, 0],
  [0, 0, -1, 0, 1, 0],
];
const FACE_SIDE = 256;
/** Older releases of WebGPURenderer pad the rows that they read back to a multiple of this many bytes. */
const ROW_ALIGNMENT = 256;

/** Its pictures are RGBA, bottom row first. @internal */
export class Capture {
  readonly #renderer: ThreeRenderer;

  constructor(renderer: ThreeRenderer) {
    this.#renderer = renderer;
  }

  /** The faces of a cube, from any texture that can be a scene's background. */
  async around(texture: Texture): Promise<EnvironmentPixels[]> {
    await (this.#renderer as Partial<WebGPURenderer>).init?.();
    const scene = Object.assign(new Scene(), { background: texture });
    const camera = new PerspectiveCamera(90, 1);
    const faces = FACES.map(async ([x, y, z, ...up]) => {
      camera.up.fromArray(up);
      camera.lookAt(x, y, z);
      const halves = await this.#draw(scene, camera, FACE_SIDE, FACE_SIDE, { type: HalfFloatType });
      const data = Float32Array.from(new Uint16Array(halves.buffer), DataUtils.fromHalfFloat);
      return { width: FACE_SIDE, height: FACE_SIDE, data };
    });
    return Promise.all(faces);
  }

  /** Bytes in the texture's own colour space. */
  async flat(map: Texture): Promise<EnvironmentPixels & { data: Uint8Array }> {
    await (this.#renderer as Partial<WebGPURenderer>).init?.();
    const { width, height } = map.image as { width: number; height: number };
    const material = new MeshBasicMaterial({
      map,
      blending: NoBlending,
      transparent: true,
      toneMapped: false,
    });
    const quad = new Mesh(new PlaneGeometry(2, 2), material);
    const { matrix, matrixAutoUpdate, channel, colorSpace } = map;
    Object.assign(map, { matrix: new Matrix3(), matrixAutoUpdate: false, channel: 0 });
    const camera = new OrthographicCamera(-1, 1, 1, -1, -1, 1);
    const reading = this.#draw(new Scene().add(quad), camera, width, height, {
      type: UnsignedByteType,
      colorSpace: colorSpace as ColorSpace,
    });
    Object.assign(map, { matrix, matrixAutoUpdate, channel });
    return {
      width,
      height,
      data: await reading.finally(() => [material, quad.geometry].forEach((it) => it.dispose())),
    };
  }

  /** It draws before it first waits, and leaves the renderer as it found it. */
  async #draw(
    scene: Scene,
    camera: Camera,
    width: number,
    height: number,
    options: RenderTargetOptions,
  ): Promise<Uint8Array> {
    const renderer = this.#renderer as WebGLRenderer;
    const target = new WebGLRenderTarget(width, height, { ...options, depthBuffer: false });
    const row = width * (options.type === HalfFloatType ? 8 : 4);
    const bytes = new Uint8Array(row * height);
    const previous = renderer.getRenderTarget();
    try {
      renderer.setRenderTarget(target);
      renderer.render(scene, camera);
    } finally {
      renderer.setRenderTarget(previous);
    }
    try {
      if ('isWebGLRenderer' in this.#renderer) {
        const texels = options.type === HalfFloatType ? new Uint16Array(bytes.buffer) : bytes;
        await renderer.readRenderTargetPixelsAsync(target, 0, 0, width, height, texels);
        return bytes;
      }
      const { buffer } = await (this.#renderer as WebGPURenderer).readRenderTargetPixelsAsync(
        target,
        0,
        0,
        width,
        height,
      );
      if (this.#renderer.coordinateSystem !== WebGPUCoordinateSystem) return new Uint8Array(buffer);
      const stride =
        buffer.byteLength === bytes.length ? row : Math.ceil(row / ROW_ALIGNMENT) * ROW_ALIGNMENT;
      for (let y = 0; y < height; y++)
        bytes.set(new Uint8Array(buffer, y * stride, row), (height - 1 - y) * row);
      return bytes;
    } finally {
      target.dispose();
    }
  }
}
