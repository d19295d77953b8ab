// A user's project outside the checkout, with the package installed in it.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after } from 'node:test';
import { root } from '../../scripts/process.js';

/** Runs a program and returns what it printed. A failure shows all of its output. */
export function execute(cwd, program, ...args) {
  const { status, stdout, stderr, error } = spawnSync(program, args, { cwd, encoding: 'utf8' });
  assert.equal(status, 0, `${program} ${args.join(' ')}\n${error ?? stdout + stderr}`);
  return stdout;
}

/** One of the checkout's development tools. */
export const tool = (name) => join(root, 'node_modules/.bin', name);

export function createProject() {
  const folder = mkdtempSync(join(tmpdir(), 'rayfront-project-'));
  after(() => rmSync(folder, { recursive: true, force: true }));
  cpSync(join(root, 'tests/package/app'), folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  return folder;
}

/** Packs dist/ as it has been built, and installs that beside Vite. Returns the tarball's path. */
export function installTarball(project) {
  const packed = execute(root, 'npm', 'pack', '--ignore-scripts', '--silent', '--pack-destination', project);
  const tarball = join(project, packed.trim());
  const { version } = JSON.parse(readFileSync(join(root, 'node_modules/vite/package.json'), 'utf8'));
  execute(project, 'npm', 'install', '--prefer-offline', tarball, `vite@${version}`);
  return tarball;
}
