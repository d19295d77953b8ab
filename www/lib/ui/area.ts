import { number, rect } from './arguments.js';
import type { Rect } from './types.js';

/** A rectangle to carve a layout from. Each cut removes a strip, and a gap after it, and returns the strip. */
export class Area implements Rect {
  x: number;
  y: number;
  width: number;
  height: number;

  /** @internal */
  constructor(given: Rect) {
    [this.x, this.y, this.width, this.height] = rect(given);
  }

  cutLeft(width: number, gap = 0): Area {
    return this.#cut('x', 'width', width, gap, false);
  }

  cutRight(width: number, gap = 0): Area {
    return this.#cut('x', 'width', width, gap, true);
  }

  cutTop(height: number, gap = 0): Area {
    return this.#cut('y', 'height', height, gap, false);
  }

  cutBottom(height: number, gap = 0): Area {
    return this.#cut('y', 'height', height, gap, true);
  }

  /** A new area, smaller by this much on each side. */
  inset(x: number, y: number = x): Area {
    const width = Math.max(this.width - 2 * number('x', x), 0);
    const height = Math.max(this.height - 2 * number('y', y), 0);
    return new Area({ x: this.x + x, y: this.y + y, width, height });
  }

  #cut(start: 'x' | 'y', side: 'width' | 'height', length: number, gap: number, isFromEnd: boolean): Area {
    const strip = new Area(this);
    strip[side] = Math.max(Math.min(number(side, length), this[side]), 0);
    const removed = Math.min(strip[side] + number('gap', gap), this[side]);
    if (isFromEnd) strip[start] += this[side] - strip[side];
    else this[start] += removed;
    this[side] -= removed;
    return strip;
  }
}
