// Finds or installs each tool that the other scripts need, and puts it on this process's PATH.
// Downloads are kept in the user's cache folder, so every checkout shares them.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { attempt, fail, output, root, run } from './process.js';

export const WASM_TARGET = 'wasm32-unknown-unknown';
const CONDA_RUST = '1.96.0';
const RUST_SOURCE = 'lib/rustlib/src/rust/library';

const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'rayfront');
const condaPrefix = join(cache, 'conda-rust');

const version = (program) => output(program, ['--version']);
const prependPath = (folder) => (process.env.PATH = folder + delimiter + process.env.PATH);
const appendPath = (folder) => (process.env.PATH += delimiter + folder);
const modified = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

export function ensurePackages() {
  if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
    // Without --ignore-scripts, npm would run this package's `prepare`, which is a whole build.
    run('npm', ['install', '--no-save', '--ignore-scripts', '--include=dev']);
  }
  prependPath(join(root, 'node_modules/.bin'));
}

/** conda-forge's Rust, with its source, the wasm target and wasm-pack. Returns whether it is there. */
function installCondaRust() {
  if (['bin/wasm-pack', RUST_SOURCE].every((path) => existsSync(join(condaPrefix, path)))) return true;
  const conda = ['micromamba', 'mamba', 'conda'].find(version);
  const packages = ['rust', 'rust-src', `rust-std-${WASM_TARGET}`].map((name) => `${name}=${CONDA_RUST}`);
  return (
    conda &&
    attempt(conda, ['create', '-y', '-p', condaPrefix, '-c', 'conda-forge', ...packages, 'wasm-pack'])
  );
}

/** Adds to the toolchain by rustup, or else changes to conda-forge's. */
function ensureInToolchain(path, rustupArgs) {
  const sysroot = output('rustc', ['--print', 'sysroot']);
  if (sysroot && existsSync(join(sysroot, path))) return;
  if (attempt('rustup', rustupArgs)) return;
  if (!installCondaRust())
    fail(`Rust lacks ${path}. Install rustup, then run: rustup ${rustupArgs.join(' ')}`);
  prependPath(join(condaPrefix, 'bin'));
}

export const ensureRust = () =>
  ensureInToolchain(`lib/rustlib/${WASM_TARGET}`, ['target', 'add', WASM_TARGET]);
export const ensureRustSource = () => ensureInToolchain(RUST_SOURCE, ['component', 'add', 'rust-src']);

export function ensureRustLinters() {
  const present = output('cargo', ['clippy', '--version']) && output('cargo', ['fmt', '--version']);
  if (!present) run('rustup', ['component', 'add', 'clippy', 'rustfmt']);
}

function cargoInstall(folder, args) {
  // These tools run for seconds and take minutes to optimise fully.
  const env = { ...process.env, CARGO_PROFILE_RELEASE_OPT_LEVEL: '1' };
  run('cargo', ['install', '--locked', '--root', folder, ...args], { env });
}

/** The command-line tool must have the very version of the crate. */
export function ensureWasmBindgen() {
  const lock = readFileSync(join(root, 'Cargo.lock'), 'utf8');
  const [, wanted] = /name = "wasm-bindgen"\s+version = "(.+)"/.exec(lock);
  const folder = join(cache, `wasm-bindgen-${wanted}`);
  prependPath(join(folder, 'bin'));
  if (version('wasm-bindgen') !== `wasm-bindgen ${wanted}`) {
    cargoInstall(folder, ['wasm-bindgen-cli', '--version', wanted]);
  }
}

export function ensureWasmPack() {
  const folder = join(cache, 'wasm-pack');
  appendPath(join(folder, 'bin'));
  appendPath(join(condaPrefix, 'bin'));
  if (!version('wasm-pack') && !installCondaRust()) cargoInstall(folder, ['wasm-pack']);
}

function installFromDebian(packages, needed) {
  const install = ['install', '-y', ...packages];
  if (!version('apt-get') || process.getuid() !== 0)
    fail(`The tests need ${needed}. On Debian, run: sudo apt-get ${install.join(' ')}`);
  run('apt-get', ['update']);
  run('apt-get', install, { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
}

/** Chromium, its driver, and the software Vulkan driver that the native GPU test falls back on. */
export async function ensureBrowser() {
  const { findChromium } = await import('../tests/harness/chromium.js');
  const debian = version('apt-get');
  if (findChromium() && version('chromedriver') && (!debian || existsSync('/usr/share/vulkan/icd.d'))) return;
  installFromDebian(
    ['chromium', 'chromium-driver', 'mesa-vulkan-drivers'],
    'Chromium and chromedriver on the PATH (CHROMIUM can name another Chrome)',
  );
}

export async function ensureFirefox() {
  const { findFirefox } = await import('../tests/harness/firefox.js');
  if (!findFirefox())
    installFromDebian(
      ['firefox-esr', 'fonts-liberation', 'libegl1', 'libgles2'],
      'Firefox on the PATH (FIREFOX can name another)',
    );
}
