import { defineConfig } from 'vite';
import manifest from './package.json' with { type: 'json' };

const packages = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });

/** `.` is built from `src/index.ts`, and `./debug` from `src/debug/index.ts`. */
const entry = Object.fromEntries(
  Object.keys(manifest.exports)
    .filter((subpath) => !subpath.endsWith('.json'))
    .map((subpath) => `${subpath}/index`.slice('./'.length))
    .map((name) => [name, `src/${name}.ts`]),
);

export default defineConfig({
  build: {
    lib: { entry, formats: ['es'] },
    target: 'es2022',
    minify: false,
    sourcemap: true,
    rolldownOptions: {
      external: (id) => id.startsWith('node:') || packages.some((name) => id === name || id.startsWith(`${name}/`)),
      // A file for each module, so that an app's bundler can leave out what the app does not import.
      output: { preserveModules: true, preserveModulesRoot: 'src' },
    },
  },
});
