import { fileURLToPath } from 'node:url';
import type { UserConfig } from 'vite';
import { serveModels } from './models-folder.ts';

export const projectRoot = fileURLToPath(new URL('..', import.meta.url));

/** What the tests, the stories and the benchmark share: `r3f-lod` is the source, and the models are served. */
export function sourceConfig(): UserConfig {
  return {
    plugins: [serveModels()],
    resolve: {
      alias: [
        { find: /^r3f-lod$/, replacement: `${projectRoot}src/index.ts` },
        { find: /^r3f-lod\/(.+)$/, replacement: `${projectRoot}src/$1/index.ts` },
      ],
    },
    optimizeDeps: {
      // Left as it is, so that its Draco and KTX2 loaders find their decoders beside them.
      exclude: ['three'],
      // A dependency that is discovered late, as a worker's are, reloads the page.
      include: [
        ...['core', 'core/plugins', 'three', 'three/plugins'].map((entry) => `3d-tiles-renderer/${entry}`),
        '@react-three/drei',
        '@react-three/fiber',
        'comlink',
        'meshoptimizer',
        'meshoptimizer/decoder',
        'react',
        'react-dom',
        'react-dom/client',
        'react/jsx-dev-runtime',
        'react/jsx-runtime',
        'three-mesh-bvh',
        'tweakpane',
        'zustand',
        'zustand/vanilla',
      ],
    },
  };
}
