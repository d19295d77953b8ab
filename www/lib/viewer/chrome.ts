import type { ViewerAttributes } from './attributes.js';

const STYLE = `
  :host { display: block; position: relative; contain: strict; width: 300px; height: 150px; }
  :host([hidden]), [hidden] { display: none !important; }
  canvas, img, [name='poster'] { display: block; position: absolute; inset: 0; width: 100%; height: 100%; }
  canvas { outline-offset: -2px; touch-action: auto !important; }
  :host([camera-controls]) canvas { cursor: grab; touch-action: none !important; }
  :host([camera-controls]) canvas:active { cursor: grabbing; }
  :host([camera-controls][touch-action='pan-x']) canvas { touch-action: pan-x !important; }
  :host([camera-controls][touch-action='pan-y']) canvas { touch-action: pan-y !important; }
  img { object-fit: contain; background: var(--poster-color, transparent); }
  slot:not([name]) { display: block; position: absolute; inset: 0; pointer-events: none; }
  ::slotted(*) { pointer-events: auto; }
  [role='progressbar'] {
    position: absolute; inset: 0 0 auto; transform-origin: left; transition: transform 0.1s;
    height: var(--progress-bar-height, 5px); background: var(--progress-bar-color, rgb(128 128 128 / 0.7));
  }
  [role='alert'] {
    position: absolute; inset: auto 0 0; max-height: 100%; box-sizing: border-box; margin: 0; padding: 0.5em 0.75em;
    overflow: auto; overflow-wrap: anywhere; font: 13px/1.4 system-ui, sans-serif; color: #fff; background: #222d;
  }
  [role='alert']:empty { padding: 0; }
`;

const HINT = 'Drag or use the arrow keys to turn it. Scroll, pinch, or press plus and minus to zoom.';

function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string>,
  ...children: Node[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** The shadow tree: the canvas, and the poster, progress bar and message over it. @internal */
export class Chrome {
  readonly canvas = create('canvas', { role: 'img' });
  readonly #image = create('img', { alt: '', part: 'default-poster' });
  readonly #poster = create('slot', { name: 'poster' }, this.#image);
  readonly #bar = create('div', {
    role: 'progressbar',
    'aria-label': 'Loading',
    part: 'default-progress-bar',
  });
  readonly #progress = create('slot', { name: 'progress-bar', hidden: '' }, this.#bar);
  readonly #message = create('p', { role: 'alert', part: 'message' });
  readonly #messages = new Map<string, string>();

  constructor(host: HTMLElement) {
    const root = host.attachShadow({ mode: 'open', delegatesFocus: true });
    // Unlike a style element, this passes a strict Content-Security-Policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    root.adoptedStyleSheets = [sheet];
    root.append(this.canvas, this.#poster, create('slot', {}), this.#progress, this.#message);
    this.#image.onerror = () => (this.#image.hidden = true);
  }

  update({ alt, poster, cameraControls }: ViewerAttributes): void {
    this.canvas.ariaLabel = alt ?? '3D model';
    this.canvas.ariaDescription = cameraControls ? HINT : null;
    this.canvas.tabIndex = cameraControls ? 0 : -1;
    if (poster && poster === this.#image.getAttribute('src')) return;
    this.#image.hidden = !poster;
    if (poster) this.#image.src = poster;
    else this.#image.removeAttribute('src');
  }

  showPoster(isShown: boolean): void {
    this.#poster.toggleAttribute('hidden', !isShown);
  }

  /** From 0 to 1, where the bar goes away. */
  showProgress(share: number): void {
    this.#progress.hidden = share >= 1;
    this.#bar.ariaValueNow = String(Math.round(100 * share));
    this.#bar.style.transform = `scaleX(${share})`;
  }

  /** Each topic has one message, or none. Returns whether that changed. */
  showMessage(topic: 'model' | 'environment', text = ''): boolean {
    if (text === (this.#messages.get(topic) ?? '')) return false;
    this.#messages.set(topic, text);
    const sentences = [...this.#messages.values()]
      .filter(Boolean)
      .map((it) => it[0].toUpperCase() + it.slice(1));
    this.#message.textContent = sentences.join(' · ');
    return true;
  }
}
