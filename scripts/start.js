// Builds the package, and serves the demo site and the examples. Arguments go to Vite.
import { run } from './process.js';
import { ensurePackages } from './setup.js';

ensurePackages();
run(process.execPath, ['scripts/build.js']);
run('vite', process.argv.slice(2));
