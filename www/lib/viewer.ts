/** @module rayfront/viewer */
// It defines <rayfront-viewer>. On a server it does nothing.
import { RayfrontViewer } from './viewer/element.js';

export { RayfrontViewer };
export type { ViewerAttributes } from './viewer/attributes.js';
export type { Point } from './viewer/element.js';
export type { Orbit } from './viewer/framing.js';
export type { ViewerBlobOptions, ViewerEvents } from './viewer/types.js';

declare global {
  interface HTMLElementTagNameMap {
    'rayfront-viewer': RayfrontViewer;
  }
}

// Two bundles on one page may each have a copy.
if (globalThis.customElements && !customElements.get('rayfront-viewer')) {
  customElements.define('rayfront-viewer', RayfrontViewer);
}
