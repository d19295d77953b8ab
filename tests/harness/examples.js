import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/process.js';

/** The folders of examples/ that run with no bundler. */
export const examples = readdirSync(join(root, 'examples')).filter((name) =>
  existsSync(join(root, 'examples', name, 'main.js')),
);

/** The size at which each expected.png was taken. */
export const EXAMPLE_VIEW = { viewport: { width: 480, height: 320 }, deviceScaleFactor: 0.5 };

/** Resolves once the example's script has run to its end. */
export const exampleStarted = (tab, name) =>
  tab.run(async (name) => void (await import(`/examples/${name}/main.js`)), name);
