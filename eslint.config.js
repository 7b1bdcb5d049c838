import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig, globalIgnores } from 'eslint/config';
import typescript from 'typescript-eslint';
import { noImportCycles } from './scripts/no-import-cycles.js';

/** What runs in a frame, lowest first. Each folder may import those before it. */
const LAYERS = [
  'core',
  'levels',
  'formats',
  'worker',
  'render',
  'graph',
  'picking',
  'sources',
  'style',
  'skinned',
  'world',
  'react',
];

/** The folders of src/ that each may import. */
const MAY_IMPORT = {
  ...Object.fromEntries(LAYERS.map((layer, at) => [layer, LAYERS.slice(0, at)])),
  debug: LAYERS,
  tiles: LAYERS,
  cli: ['core', 'levels', 'formats'],
  node: ['core', 'levels', 'formats', 'cli'],
};

const DOM_GLOBALS = ['window', 'document', 'navigator', 'location', 'requestAnimationFrame', 'devicePixelRatio'];

function importRules([layer, allowed]) {
  const forbidden = Object.keys(MAY_IMPORT).filter((other) => other !== layer && !allowed.includes(other));
  const patterns = [
    {
      regex: `^(r3f-lod|(\\.\\./)+(${forbidden.join('|')}))(/|$)`,
      message: `Imports point towards core: src/${layer} may import ${allowed.join(', ') || 'no other folder'}.`,
    },
  ];
  if (layer !== 'react' && !allowed.includes('react')) {
    patterns.push({
      regex: '^(react|react-dom|@react-three)(/|$)|^zustand(/react)?$',
      message: `src/${layer} has no React.`,
    });
  }
  return { files: [`src/${layer}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default defineConfig(
  globalIgnores(['dist', 'storybook-static', '.cache']),
  js.configs.recommended,
  typescript.configs.recommended,
  {
    // Only the two classic rules: the React Compiler's forbid the mutation by ref that three is driven with.
    plugins: { 'react-hooks': reactHooks },
    rules: {
      'react-hooks/rules-of-hooks': 'error',
      'react-hooks/exhaustive-deps': 'error',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  {
    plugins: { local: { rules: { 'no-import-cycles': noImportCycles } } },
    rules: { 'local/no-import-cycles': 'error' },
  },
  { files: ['src/**'], rules: { '@typescript-eslint/explicit-module-boundary-types': 'error' } },
  // meshoptimizer's `useWorkers` is no hook.
  { files: ['src/sources/files/**'], rules: { 'react-hooks/rules-of-hooks': 'off' } },
  { files: ['test/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  Object.entries(MAY_IMPORT).map(importRules),
  { files: ['src/core/**'], rules: { 'no-restricted-globals': ['error', ...DOM_GLOBALS] } },
);
