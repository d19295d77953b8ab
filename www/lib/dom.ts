import { demand } from './error.js';
import { loadPage } from './page-module.js';

type Wasm = Awaited<ReturnType<typeof loadPage>>;

/** Strings and numbers become text. Null, undefined and false are left out. */
export type DomChild = DomElement | Node | string | number | null | undefined | false;

export type DomListener<K extends keyof HTMLElementEventMap> = (event: HTMLElementEventMap[K]) => void;

/** What {@link DomElement.set} changes. */
export interface DomProperties {
  /** Replaces the content. It is never parsed as HTML. */
  text?: string | number;
  /** `true` sets an empty attribute; `false` and null remove it. Those that would run script are refused. */
  attributes?: Record<string, string | number | boolean | null>;
  /** By `fontSize`, `font-size` or `--custom` names. Null removes a property. */
  style?: Record<string, string | number | null>;
  /** Listeners to add. */
  on?: { [K in keyof HTMLElementEventMap]?: DomListener<K> };
  /** Replaces the content. */
  children?: DomChild[];
}

/** An element of the page. */
export class DomElement<T extends HTMLElement = HTMLElement> {
  readonly #wasm: Wasm;
  /** The browser's own element. */
  readonly node: T;

  /** @internal */
  constructor(wasm: Wasm, node: T) {
    this.#wasm = wasm;
    this.node = node;
  }

  /** The text of this element and all below it. */
  get text(): string {
    return this.node.textContent;
  }

  /** An attribute's value, or null. */
  attribute(name: string): string | null {
    return this.node.getAttribute(name);
  }

  /** Changes the properties that are given, and keeps the others. */
  set(properties: DomProperties): this {
    const { text, attributes, style, on, children } = properties ?? {};
    demand(!children || Array.isArray(children), '`children` must be an array');
    for (const [name, value] of Object.entries(attributes ?? {})) {
      const absent = value === false || value == null;
      this.#wasm.setAttribute(this.node, name, absent ? null : value === true ? '' : String(value));
    }
    for (const [name, value] of Object.entries(style ?? {}))
      this.#wasm.setStyle(this.node, name, String(value ?? ''));
    for (const [event, listener] of Object.entries(on ?? {})) this.on(event, listener as EventListener);
    if (text !== undefined || children) this.#wasm.setText(this.node, String(text ?? ''));
    return children ? this.append(...children) : this;
  }

  /** Adds a listener. Returns a function that removes it. */
  on<K extends keyof HTMLElementEventMap>(event: K, listener: DomListener<K>): () => void;
  on(event: string, listener: (event: Event) => void): () => void;
  on(event: string, listener: (event: Event) => void): () => void {
    demand(typeof event === 'string' && typeof listener === 'function', 'on takes a name and a function');
    this.#wasm.listen(this.node, event, listener, true);
    return () => this.#wasm.listen(this.node, event, listener, false);
  }

  /** Adds children after the present ones. */
  append(...children: DomChild[]): this {
    const present = children.filter((child) => child != null && child !== false);
    this.#wasm.append(
      this.node,
      present.map((child) => (child instanceof DomElement ? child.node : child)),
    );
    return this;
  }

  /** The first descendant that matches a CSS selector, or null. */
  find<E extends HTMLElement = HTMLElement>(selector: string): DomElement<E> | null {
    const found = this.#wasm.find(this.node, String(selector));
    return found ? new DomElement(this.#wasm, found as E) : null;
  }

  /** Every descendant that matches a CSS selector. */
  findAll<E extends HTMLElement = HTMLElement>(selector: string): DomElement<E>[] {
    return this.#wasm
      .findAll(this.node, String(selector))
      .map((node) => new DomElement(this.#wasm, node as E));
  }

  /** Takes the element out of the page. It can be appended again. */
  remove(): void {
    this.node.remove();
  }
}

/** The page's root element, and the maker of new ones. Returned by {@link createDom}. */
export class Dom extends DomElement {
  readonly #wasm: Wasm;

  /** @internal */
  constructor(wasm: Wasm) {
    super(wasm, wasm.document().documentElement);
    this.#wasm = wasm;
  }

  /** The page's `<body>`. */
  get body(): DomElement {
    return this.wrap(this.node.ownerDocument.body);
  }

  /** A new element, not yet in the page. */
  create<K extends keyof HTMLElementTagNameMap>(
    tag: K,
    properties?: DomProperties,
  ): DomElement<HTMLElementTagNameMap[K]>;
  create(tag: string, properties?: DomProperties): DomElement;
  create(tag: string, properties: DomProperties = {}): DomElement {
    return this.wrap(this.#wasm.create(String(tag)) as HTMLElement).set(properties);
  }

  /** This API for an element that you have already. */
  wrap<T extends HTMLElement>(node: T): DomElement<T> {
    demand(node?.nodeType === Node.ELEMENT_NODE, 'wrap takes an element');
    return new DomElement(this.#wasm, node);
  }
}

/** Loads the element API. It needs no GPU. */
export async function createDom(): Promise<Dom> {
  return new Dom(await loadPage());
}
