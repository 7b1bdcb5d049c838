import { defineConfig } from 'vite';
import { sourceConfig } from '../scripts/source-config.ts';

/** The page of `r3f-lod view`. It holds its own React and three, so it needs nothing else installed. */
export default defineConfig({
  base: './',
  resolve: sourceConfig().resolve,
  build: {
    outDir: '../dist/viewer',
    emptyOutDir: true,
    license: { fileName: 'LICENSES.md' },
    chunkSizeWarningLimit: 3000,
  },
});
