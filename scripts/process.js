// Running other programs from the scripts. Needs no npm package, so it works before `npm ci`.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** Ends the script with a message in place of a stack trace. */
export function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

/** Runs a program in the checkout, showing its output. Returns whether it succeeded. */
export function attempt(program, args, options) {
  return spawnSync(program, args, { cwd: root, stdio: 'inherit', ...options }).status === 0;
}

/** As {@link attempt}, but a failure ends the script. */
export function run(program, args, options) {
  if (!attempt(program, args, options)) fail(`\`${[program, ...args].join(' ')}\` failed`);
}

/** What a program prints, or undefined if it is missing or fails. */
export function output(program, args) {
  const { status, stdout } = spawnSync(program, args, { cwd: root, encoding: 'utf8' });
  return status === 0 ? stdout.trim() : undefined;
}
