import { fileURLToPath } from 'node:url';
import type { UserConfig } from 'vite';
import { serveModels } from './models-folder.ts';

export const projectRoot = fileURLToPath(new URL('..', import.meta.url));

/** With `R3F_LOD_THREE=oldest`, the oldest three that the kit supports. The decoders that the package embeds stay. */
const isOldest = process.env.R3F_LOD_THREE === 'oldest';
const OLDEST_THREE = { find: /^three(\/[^?]*)?$/, replacement: 'three-oldest$1' };

/** What the tests, the stories and the benchmark share: `r3f-lod` is the source, and the models are served. */
export function sourceConfig(): UserConfig {
  return {
    plugins: [serveModels()],
    ...(isOldest && { cacheDir: 'node_modules/.vite-oldest' }),
    resolve: {
      alias: [
        { find: /^r3f-lod$/, replacement: `${projectRoot}src/index.ts` },
        { find: /^r3f-lod\/(.+)$/, replacement: `${projectRoot}src/$1/index.ts` },
        ...(isOldest ? [OLDEST_THREE] : []),
      ],
    },
    optimizeDeps: {
      // Left as it is, so that its Draco and KTX2 loaders find their decoders beside them.
      exclude: ['three', 'three-oldest'],
      // A dependency that is discovered late, as a worker's are, reloads the page.
      include: [
        ...['core', 'core/plugins', 'three', 'three/plugins'].map((entry) => `3d-tiles-renderer/${entry}`),
        '@react-three/drei',
        '@react-three/fiber',
        'comlink',
        'meshoptimizer',
        ...['clusterizer', 'decoder', 'encoder', 'simplifier'].map((entry) => `meshoptimizer/${entry}`),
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
