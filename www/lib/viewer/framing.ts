// The camera attributes, with the units and the framing of <model-viewer>.
import type { Scene } from '../scene/scene.js';
import type { Vector3 } from '../scene/types.js';

/** Radians from +Z toward +X, radians from +Y, and metres. */
export interface Orbit {
  theta: number;
  phi: number;
  radius: number;
}

const DEGREE = Math.PI / 180;
const ANGLES = { '': 1, rad: 1, deg: DEGREE };
const LENGTHS = { '': 1, m: 1, cm: 0.01, mm: 0.001 };
/** Straight up or down, the azimuth would be lost. */
const POLE_MARGIN = 1e-4;

/** One of the terms in `text`. Where it is absent, `auto` or unreadable, it is `auto`. */
function term(
  text: string,
  place: number,
  units: Record<string, number>,
  auto: number,
  whole = auto,
): number {
  const [, number, unit] = /^(.*?)([a-z]*|%)$/.exec(text.trim().toLowerCase().split(/\s+/)[place] ?? '')!;
  const value = (number ? Number(number) : NaN) * (unit === '%' ? whole / 100 : units[unit]);
  return Math.abs(value) < 1e15 ? value : auto;
}

/** A model's extent as it was loaded, and the views of it. @internal */
export class Framing {
  readonly center: Vector3;
  readonly size: Vector3;
  readonly radius: number;

  constructor(scene: Scene) {
    ({ center: this.center, size: this.size } = scene.bounds ?? { center: [0, 0, 0], size: [0, 0, 0] });
    this.radius = scene.radius || 1;
  }

  /** From which the model's sphere just fills the view. */
  distance(fieldOfView: string): number {
    return this.radius / Math.sin(this.#halfAngle(fieldOfView));
  }

  orbit(cameraOrbit: string, fieldOfView: string): Orbit {
    const framed = this.distance(fieldOfView);
    const radius = term(cameraOrbit, 2, LENGTHS, 1.05 * framed, framed);
    return {
      theta: term(cameraOrbit, 0, ANGLES, 0),
      phi: Math.min(Math.max(term(cameraOrbit, 1, ANGLES, 75 * DEGREE), POLE_MARGIN), Math.PI - POLE_MARGIN),
      radius: Math.max(radius, 1e-3 * this.radius),
    };
  }

  target(cameraTarget: string): Vector3 {
    return this.center.map((auto, axis) => term(cameraTarget, axis, LENGTHS, auto)) as Vector3;
  }

  /** In degrees: wide enough for the model to turn about Y in a view of this shape. */
  fovY(fieldOfView: string, aspect: number): number {
    const slope = Math.tan(this.#halfAngle(fieldOfView));
    const [width, height, depth] = this.size;
    const needed = Math.min(Math.hypot(width, depth) / 2 / (this.distance(fieldOfView) - height / 2), slope);
    return (2 * Math.atan(Math.max(slope, needed / aspect))) / DEGREE;
  }

  #halfAngle(fieldOfView: string): number {
    return Math.min(Math.max(term(fieldOfView, 0, ANGLES, 30 * DEGREE), 0.1 * DEGREE), 170 * DEGREE) / 2;
  }
}

/** @internal */
export function positionOf({ theta, phi, radius }: Orbit, [x, y, z]: Readonly<Vector3>): Vector3 {
  const ring = radius * Math.sin(phi);
  return [x + ring * Math.sin(theta), y + radius * Math.cos(phi), z + ring * Math.cos(theta)];
}

/** @internal */
export function orbitOf(position: Readonly<Vector3>, target: Readonly<Vector3>): Orbit {
  const [x, y, z] = position.map((value, axis) => value - target[axis]);
  return { theta: Math.atan2(x, z), phi: Math.atan2(Math.hypot(x, z), y), radius: Math.hypot(x, y, z) };
}
