const [COLUMN_WIDTH, MARGIN, PADDING, GAP] = [208, 12, 14, 4];

/** Lays out rows in a panel at the top right, and starts another column where the stage is too low for one. */
export class Columns {
  #stage = { width: 0, height: 0 };
  /** How many columns, and how high: as the last frame left them, and so far in this one. */
  #last = { count: 1, height: 0 };
  #now;
  #top;

  /** Starts a frame, and returns the panel's rectangle. */
  begin({ width, height, pixelRatio }) {
    this.#stage = { width: width / pixelRatio, height: height / pixelRatio };
    [this.#now, this.#top] = [{ count: 1, height: 0 }, PADDING];
    return this.#panel;
  }

  /** The next row's rectangle, with `space` more above it. */
  row(height, space = 0) {
    this.#top += space;
    if (this.#top + height + PADDING > this.#stage.height - 2 * MARGIN) {
      this.#now.count++;
      this.#top = PADDING;
    }
    const panel = this.#panel;
    const stride = (panel.width - PADDING) / this.#last.count;
    const [x, y] = [panel.x + PADDING + stride * (this.#now.count - 1), panel.y + this.#top];
    this.#now.height = Math.max(this.#now.height, this.#top + height + PADDING);
    this.#top += height + GAP;
    return { x, y, width: stride - PADDING, height };
  }

  /** Whether the panel changed its shape, and so needs another frame. */
  end() {
    const [last, now] = [this.#last, this.#now];
    this.#last = now;
    return now.count !== last.count || now.height !== last.height;
  }

  get #panel() {
    const { count, height } = this.#last;
    const width = Math.min(count * (COLUMN_WIDTH + PADDING) + PADDING, this.#stage.width - 2 * MARGIN);
    return { x: this.#stage.width - width - MARGIN, y: MARGIN, width, height };
  }
}
