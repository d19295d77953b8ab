import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/process.js';

/** The folders of examples/ that have a page. */
export const examples = readdirSync(join(root, 'examples')).filter((name) =>
  existsSync(join(root, 'examples', name, 'index.html')),
);

/** How each expected.png was taken. With reduced motion, no picture depends on the clock. */
export const EXAMPLE_VIEW = {
  viewport: { width: 480, height: 320 },
  deviceScaleFactor: 0.5,
  reducedMotion: 'reduce',
};

/** Resolves once the page's script has run to its end. */
export const exampleStarted = (tab) =>
  tab.run(async () => void (await import(document.querySelector('script[src]').src)));
