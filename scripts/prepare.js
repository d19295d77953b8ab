// npm runs this before it packs the package or installs it from git. It also runs it when it only installs
// this checkout's own dependencies, and then there is nothing to build.
import { resolve } from 'node:path';
import { root } from './process.js';

const { npm_command: command, INIT_CWD: startedIn = '' } = process.env;
if (!['install', 'ci'].includes(command) || resolve(startedIn) !== resolve(root)) await import('./build.js');
