// Runs the tests: `node scripts/test.js [--full] [stage...]`. Every stage runs even if an earlier one fails.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { attempt, fail, root, run } from './process.js';
import {
  ensureBrowser,
  ensureFirefox,
  ensurePackages,
  ensureRust,
  ensureWasmBindgen,
  ensureWasmPack,
} from './setup.js';

function nodeTests(folder) {
  const files = readdirSync(join(root, folder)).filter((file) => file.endsWith('.test.js'));
  // One file at a time: the software adapter already uses every core.
  const flags = ['--test', '--test-concurrency=1', '--test-reporter=spec', '--test-timeout=1800000'];
  return attempt(process.execPath, [...flags, ...files.map((file) => join(folder, file))]);
}

const stages = {
  native: () => attempt('cargo', ['test', '--workspace', '--exclude', 'rayfront', '--no-fail-fast']),
  wasm() {
    ensureWasmBindgen();
    ensureWasmPack();
    const env = { WASM_BINDGEN_TEST_TIMEOUT: '180', ...process.env };
    return attempt('wasm-pack', ['test', '--headless', '--chrome', '--mode', 'no-install'], { env });
  },
  browser: () => nodeTests('tests/browser'),
  package: () => nodeTests('tests/package'),
};

const { values, positionals } = parseArgs({ options: { full: { type: 'boolean' } }, allowPositionals: true });
const chosen = positionals.length > 0 ? positionals : Object.keys(stages);
if (!chosen.every((name) => name in stages)) fail(`the stages are: ${Object.keys(stages).join(', ')}`);
if (values.full) process.env.FULL = '1';

ensurePackages();
ensureRust();
await ensureBrowser();
if (process.env.FULL) await ensureFirefox();
if (chosen.includes('browser') || chosen.includes('package')) run(process.execPath, ['scripts/build.js']);

const failed = chosen.filter((name) => {
  console.log(`\n== ${name} tests`);
  return !stages[name]();
});
if (failed.length > 0) fail(`these tests failed: ${failed.join(', ')}`);
