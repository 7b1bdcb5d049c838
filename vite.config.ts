import { defineConfig } from 'vite';
import manifest from './package.json' with { type: 'json' };

const packages = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });

/** `.` is built from `src/index.ts`, and `./debug` from `src/debug/index.ts`. */
const entry = Object.fromEntries(
  Object.keys(manifest.exports)
    .filter((subpath) => !subpath.endsWith('.json'))
    .map((subpath) => `${subpath}/index`.slice('./'.length))
    // The command, and the modules that its threads load.
    .concat('cli/main', 'cli/jobs/job', 'cli/make/build-pieces')
    .map((name) => [name, `src/${name}.ts`]),
);

/** The decoders that src/sources imports from three with `?url` are embedded. */
const isExternal = (id: string): boolean =>
  id.startsWith('node:') || (!id.endsWith('?url') && packages.some((name) => id === name || id.startsWith(`${name}/`)));

export default defineConfig({
  build: {
    lib: { entry, formats: ['es'] },
    target: 'es2022',
    minify: false,
    sourcemap: true,
    rolldownOptions: {
      external: isExternal,
      // A file for each module, so that an app's bundler can leave out what the app does not import.
      output: {
        preserveModules: true,
        preserveModulesRoot: 'src',
        // npm packs no folder named node_modules.
        entryFileNames: ({ name }) =>
          name.includes('node_modules/') ? `decoders/${name.replace(/^.*\/|\W/g, '')}.js` : '[name].js',
      },
    },
  },
});
