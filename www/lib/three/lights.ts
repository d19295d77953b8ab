import type { DirectionalLight, HemisphereLight, Light, RectAreaLight, SpotLight } from 'three';
import type { EnvironmentPixels } from '../environment.js';
import type { LightOptions, NodeOptions } from '../scene/types.js';
import type { Report } from './types.js';

const DEGREES = 180 / Math.PI;

/** `shape` is what cannot change once the light is added. @internal */
export function describeLight(
  light: Light,
  report: Report,
): { shape: LightOptions; options: NodeOptions } | undefined {
  const { matrixWorld, position, quaternion, scale } = light;
  const shine = { color: light.color.toArray(), intensity: light.intensity };
  const translation = matrixWorld.elements.slice(12, 15);
  if ('isRectAreaLight' in light) {
    // `isCircular` is from three-gpu-pathtracer's ShapedAreaLight. As in three.js, scale has no effect.
    const { width, height, isCircular } = light as RectAreaLight & { isCircular?: boolean };
    const rotation = quaternion.clone();
    matrixWorld.decompose(position.clone(), rotation, scale.clone());
    const options = { translation, rotation: rotation.toArray(), light: shine };
    return width > 0 && height > 0
      ? { shape: { type: isCircular ? 'disc' : 'rectangle', width, height }, options }
      : undefined;
  }
  const type = (['directional', 'spot', 'point'] as const)[
    ['isDirectionalLight', 'isSpotLight', 'isPointLight'].findIndex((kind) => kind in light)
  ];
  if (!type) return void report(light, `a ${light.type} cannot be converted`);
  const { distance = 0, decay = 2, angle = 0, penumbra = 0, map } = light as Partial<SpotLight>;
  if (decay !== 2) report(light, 'its `decay` is taken as 2');
  if (map) report(light, 'its `map` is ignored');
  const lookAt = (light as Partial<DirectionalLight>).target?.matrixWorld.elements.slice(12, 15);
  const outerAngle = Math.min(angle * DEGREES, 90);
  const parameters = {
    ...shine,
    range: distance || Infinity,
    innerAngle: outerAngle * (1 - penumbra),
    outerAngle,
  };
  const toward = lookAt?.map((value, axis) => value - translation[axis]) ?? [0, 0, -1];
  const aim = quaternion
    .clone()
    .setFromUnitVectors(position.clone().set(0, 0, -1), position.clone().fromArray(toward).normalize());
  return { shape: { type }, options: { translation, rotation: aim.toArray(), light: parameters } };
}

/** An ambient or hemisphere light: the radiance of its two halves, and the way to the first. @internal */
export interface Fill {
  sky: number[];
  ground: number[];
  up: number[];
}

/** @internal */
export function fillOf(light: Light): Fill | undefined {
  if (!('isAmbientLight' in light || 'isHemisphereLight' in light)) return undefined;
  const { color, groundColor = color, intensity, matrixWorld } = light as Light & Partial<HemisphereLight>;
  // Their intensity is an irradiance.
  const [sky, ground] = [color, groundColor].map((it) =>
    it.toArray().map((value) => (value * intensity) / Math.PI),
  );
  return { sky, ground, up: 'isAmbientLight' in light ? [0, 1, 0] : matrixWorld.elements.slice(12, 15) };
}

/** The sky that lights an open surface as these lights do. @internal */
export function skyOf(fills: Fill[]): EnvironmentPixels {
  const [width, height] = [64, 32];
  const data = new Float32Array(4 * width * height);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const turn = (((pixel % width) + 0.5) / width - 0.5) * 2 * Math.PI;
    const tilt = ((Math.floor(pixel / width) + 0.5) / height) * Math.PI;
    const way = [Math.cos(turn) * Math.sin(tilt), Math.cos(tilt), Math.sin(turn) * Math.sin(tilt)];
    for (const { sky, ground, up } of fills) {
      const isAbove = way.reduce((sum, value, axis) => sum + value * up[axis], 0) > 0;
      (isAbove ? sky : ground).forEach((value, channel) => (data[4 * pixel + channel] += value));
    }
  }
  return { width, height, data };
}
