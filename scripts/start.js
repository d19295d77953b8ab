// Builds the package, and runs Vite on the demo site and the examples: it serves them, or with `build` writes them out.
import { run } from './process.js';
import { ensurePackages } from './setup.js';

ensurePackages();
run(process.execPath, ['scripts/build.js']);
run('vite', process.argv.slice(2));
