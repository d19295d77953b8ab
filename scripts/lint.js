// Formatters, linters and the type checker.
import { run } from './process.js';
import { ensurePackages, ensureRust, ensureRustLinters, WASM_TARGET } from './setup.js';

ensurePackages();
ensureRust();
ensureRustLinters();

const denyWarnings = ['--', '-D', 'warnings'];
run('cargo', ['fmt', '--all', '--check']);
run('prettier', ['--check', '--log-level', 'warn', '.']);
run('eslint', ['--max-warnings', '0', '.']);
run('cargo', ['clippy', '--workspace', '--lib', '--target', WASM_TARGET, ...denyWarnings]);
run('cargo', ['clippy', '--package', 'rayfront', '--tests', '--target', WASM_TARGET, ...denyWarnings]);
run('cargo', ['clippy', '--workspace', '--exclude', 'rayfront', '--all-targets', ...denyWarnings]);
// The types of the wasm bindings come out of the build, which ends by running tsc.
run(process.execPath, ['scripts/build.js']);
