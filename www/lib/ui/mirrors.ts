import type { Spot } from './pointer.js';

const UNSEEN = 'position:absolute;box-sizing:border-box;margin:0;opacity:0;pointer-events:none';
/** After any of these a widget may look different. */
const EVENTS = 'click input focus blur keydown keyup selectionchange compositionupdate compositionend'.split(
  ' ',
);

/** An unseen element over a widget. The browser gives it focus, keys, input methods, undo and the clipboard. @internal */
export class Mirror {
  readonly kind: string;
  readonly element: HTMLInputElement;
  /** Whether the user has clicked or changed the element since the last frame. */
  isUsed = false;
  isDoubleClicked = false;
  /** Of a text field: what an input method is composing, where a drag began, and how far the text has moved. */
  composition: [number, number] = [0, 0];
  anchor = 0;
  scroll = 0;
  #place = '';

  /** `kind` is a tag, and for an input its type after a space. */
  constructor(document: Document, kind: string, onChange: () => void) {
    const [tag, type] = kind.split(' ');
    const element = (this.element = document.createElement(tag) as HTMLInputElement);
    this.kind = kind;
    if (type) element.type = type;
    for (const name of EVENTS) element.addEventListener(name, onChange);
    element.addEventListener(type === 'button' ? 'click' : 'input', () => (this.isUsed = true));
    element.addEventListener('compositionstart', () => this.composition.fill(element.selectionStart ?? 0));
    element.addEventListener('compositionupdate', ({ data }) => {
      this.composition[1] = this.composition[0] + data.length;
    });
    element.addEventListener('compositionend', () => this.composition.fill(0));
  }

  get hasFocus(): boolean {
    return this.element.matches(':focus');
  }

  /** Writes only what differs, as each write makes work for the browser and its screen readers. */
  describe(attributes: Record<string, string | number | boolean | undefined>): void {
    for (const [name, given] of Object.entries(attributes)) {
      const value = given === undefined || given === false ? null : String(given);
      if (value === null) this.element.removeAttribute(name);
      else if (this.element.getAttribute(name) !== value) this.element.setAttribute(name, value);
    }
  }

  moveTo({ box: [left, top, right, bottom] }: Spot): void {
    const [width, height] = [right - left, bottom - top].map((side) => Math.max(side, 1));
    // 16 px text keeps iOS from zooming in on a field.
    const place = `${UNSEEN};font-size:16px;left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
    if (place !== this.#place) this.element.style.cssText = this.#place = place;
  }
}

/** The mirrors of the widgets that are drawn, in the order of drawing, which is the order of the Tab key. @internal */
export class Mirrors {
  readonly #canvas: HTMLCanvasElement;
  readonly #layer: HTMLElement;
  readonly #onChange: () => void;
  #shown = new Map<string, Mirror>();
  #next = new Map<string, Mirror>();
  #place = '';

  constructor(canvas: HTMLCanvasElement, onChange: () => void) {
    this.#canvas = canvas;
    this.#onChange = onChange;
    this.#layer = canvas.ownerDocument.createElement('div');
  }

  find(id: string | undefined): Mirror | undefined {
    return this.#shown.get(id!);
  }

  show(spot: Spot, kind: string): Mirror {
    let mirror = this.#next.get(spot.id) ?? this.#shown.get(spot.id);
    if (mirror?.kind !== kind) {
      mirror?.element.remove();
      mirror = new Mirror(this.#canvas.ownerDocument, kind, this.#onChange);
    }
    mirror.moveTo(spot);
    this.#next.set(spot.id, mirror);
    return mirror;
  }

  setHidden(isHidden: boolean): void {
    this.#layer.hidden = isHidden;
  }

  /** Removes those that were not shown again, and puts the rest in order. */
  endFrame(): void {
    for (const [id, { element }] of this.#shown) if (!this.#next.has(id)) element.remove();
    [this.#shown, this.#next] = [this.#next, new Map()];
    let following = this.#layer.firstChild;
    for (const mirror of this.#shown.values()) {
      mirror.isUsed = mirror.isDoubleClicked = false;
      // A move would take the focus away, so the others go around the one that has it.
      if (mirror.element === following || mirror.hasFocus) following = mirror.element.nextSibling;
      else this.#layer.insertBefore(mirror.element, following);
    }
    if (this.#layer.parentNode !== this.#canvas.parentNode) this.#canvas.after(this.#layer);
    const { offsetLeft, offsetTop, clientLeft, clientTop, clientWidth, clientHeight } = this.#canvas;
    const corner = `left:${offsetLeft + clientLeft}px;top:${offsetTop + clientTop}px`;
    const place = `${UNSEEN};overflow:clip;${corner};width:${clientWidth}px;height:${clientHeight}px`;
    if (place !== this.#place) this.#layer.style.cssText = this.#place = place;
  }

  destroy(): void {
    this.#layer.remove();
  }
}
