import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** What tests/harness/page.js gives the functions that tests run in a page. */
const pageGlobals = { rayfront: 'readonly', harness: 'readonly' };

export default defineConfig(
  globalIgnores(['.gpu', 'bench-output', 'dist', 'site-output', 'target', 'test-output', 'www/lib/wasm']),
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: ['error', 'smart'], 'prefer-const': 'error' },
  },
  { files: ['*.js', 'scripts/**', 'bench/**', 'tests/**'], languageOptions: { globals: globals.node } },
  { files: ['**/*.jsx'], languageOptions: { parserOptions: { ecmaFeatures: { jsx: true } } } },
  { files: ['tests/**'], languageOptions: { globals: pageGlobals } },
  { files: ['**/*.ts'], extends: [typescript.configs.recommended] },
);
