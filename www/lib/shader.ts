/** @module rayfront/shader */
// The `rayfront/shader` entry. It needs no GPU, and works in Node.
import { bytesOf } from './bytes.js';
import { demand, messageOf, RayfrontError } from './error.js';
import { lazyModule } from './modules.js';
import type { Reflection, ShaderOptions, ShaderSource, TranslateOptions } from './shader-types.js';

export { RayfrontError } from './error.js';
export { configure } from './modules.js';
export type * from './shader-types.js';

const loadShaderTools = lazyModule(
  'shader',
  () => import('./wasm/shader.js'),
  () => new URL('./wasm/shader_bg.wasm', import.meta.url),
);

async function call(name: 'translate' | 'reflect', source: ShaderSource, options: ShaderOptions) {
  demand(typeof options === 'object', 'the options must be an object');
  const bytes =
    typeof source === 'string'
      ? new TextEncoder().encode(source)
      : bytesOf(source, 'a shader that is not a string');
  const json = JSON.stringify(options);
  const wasm = await loadShaderTools();
  try {
    return wasm[name](bytes, json);
  } catch (cause) {
    if (cause instanceof RayfrontError) throw cause;
    // naga trapped, or ran out of stack, and left its memory in an unknown state.
    wasm.__wbg_reset_state();
    const message = `the shader is malformed, or too deeply nested to read (${messageOf(cause)})`;
    throw new RayfrontError('invalid-shader', message, { cause });
  }
}

/** Translates a shader to the words of a SPIR-V module. */
export function translate(
  source: ShaderSource,
  options: TranslateOptions & { to: 'spirv' },
): Promise<Uint32Array>;
/** Translates a shader to source text. What cannot be translated rejects with a {@link ShaderError}. */
export function translate(
  source: ShaderSource,
  options?: TranslateOptions & { to?: 'wgsl' | 'glsl' | 'hlsl' | 'msl' },
): Promise<string>;
export function translate(source: ShaderSource, options?: TranslateOptions): Promise<string | Uint32Array>;
export function translate(
  source: ShaderSource,
  options: TranslateOptions = {},
): Promise<string | Uint32Array> {
  return call('translate', source, options);
}

/** Validates a shader, and describes its entry points, resources and struct layouts. */
export async function reflect(source: ShaderSource, options: ShaderOptions = {}): Promise<Reflection> {
  return JSON.parse((await call('reflect', source, options)) as string);
}
