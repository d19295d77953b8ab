import { RayfrontError } from './error.js';
import { loadPage } from './page-module.js';
import { Resource } from './resource.js';
import type { RawRouter } from './wasm/page.js';

/** A location, and the pattern that it matched. */
export interface Route {
  pattern: string;
  /** Still percent-encoded, and without the query. */
  path: string;
  /** Decoded once. An unnamed wildcard is `params['*']`. */
  params: Record<string, string>;
  query: URLSearchParams;
}

/** What a handler is given. */
export interface RouteVisit extends Route {
  /** Aborted on leaving the route: pass it to loads and listeners. */
  signal: AbortSignal;
  /** For redirects. The first handler runs before `createRouter` has resolved. */
  router: Router;
}

/** If it returns a function, or a promise of one, that is called on leaving the route. */
export type RouteHandler = (visit: RouteVisit) => unknown;

function cleanUpOnLeaving(result: unknown, signal: AbortSignal): void {
  if (result instanceof Promise) {
    result.then(
      (value) => cleanUpOnLeaving(value, signal),
      (error) => (signal.aborted && isAbort(error) ? undefined : reportError(error)),
    );
  } else if (typeof result === 'function') {
    if (signal.aborted) result();
    else signal.addEventListener('abort', () => result());
  }
}

function isAbort(error: unknown): boolean {
  return error instanceof RayfrontError ? error.code === 'aborted' : (error as Error)?.name === 'AbortError';
}

/** Runs a handler for whatever follows `#` in the page's URL. Made by {@link createRouter}. */
export class Router extends Resource<RawRouter> {
  /** @internal */
  protected override readonly callsBack = true;
  #current: Route | null = null;

  /** @internal */
  constructor(Raw: typeof RawRouter, routes: Record<string, RouteHandler>) {
    const enter = (route: Route | null, signal: AbortSignal): void => {
      this.#current = route;
      if (route) cleanUpOnLeaving(routes[route.pattern]({ ...route, signal, router: this }), signal);
    };
    super(new Raw(Object.keys(routes), enter), 'router');
    this.raw.start();
  }

  /** The route being shown, or null if no pattern matches. */
  get current(): Route | null {
    return this.#current;
  }

  /** Goes to a path such as `/user/7?tab=posts`, adding a history entry. */
  push(path: string): void {
    this.raw.navigate(checked(path), false);
  }

  /** Goes to a path in place of the current history entry. */
  replace(path: string): void {
    this.raw.navigate(checked(path), true);
  }

  /** As the browser's back button; the handler runs a moment later. */
  back(): void {
    this.raw.go(-1);
  }

  /** As the browser's forward button. */
  forward(): void {
    this.raw.go(1);
  }

  /** The route that a path would lead to, without going there. */
  match(path: string): Route | null {
    return this.raw.match(checked(path));
  }

  /** Leaves the current route, running its clean-up, and stops following the URL. */
  override destroy(): void {
    this.#current = null;
    super.destroy();
  }
}

function checked(path: unknown): string {
  if (typeof path !== 'string') throw new RayfrontError('invalid-argument', 'a path must be a string');
  return path;
}

/**
 * Starts a hash router, and runs the handler of the current URL. It needs no GPU.
 *
 * A pattern's segments are literal text, `:name`, or a final `*name`; `'*'` is the not-found route.
 * The most specific pattern wins, whatever their order.
 */
export async function createRouter(routes: Record<string, RouteHandler>): Promise<Router> {
  if (!routes || Object.values(routes).some((handler) => typeof handler !== 'function')) {
    throw new RayfrontError('invalid-argument', 'createRouter takes an object of patterns and functions');
  }
  return new Router((await loadPage()).RawRouter, { ...routes });
}
