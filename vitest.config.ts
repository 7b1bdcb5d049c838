import { playwright } from '@vitest/browser-playwright';
import { defineConfig, mergeConfig } from 'vitest/config';
import { ensureChromium, SOFTWARE_FLAGS } from './scripts/chromium.ts';
import { listModelFiles } from './scripts/models-folder.ts';
import { savePicture } from './scripts/save-picture.ts';
import { sourceConfig } from './scripts/source-config.ts';
import { hostCommands } from './test/browser/stream/host-commands.ts';
import { scriptCommands } from './test/support/script-commands.ts';

declare module 'vitest' {
  interface ProvidedContext {
    /** Paths under `R3F_LOD_MODELS`, which the browser finds at `/models/<path>`. */
    modelFiles: string[];
    /** From `R3F_LOD_SEED` and `R3F_LOD_APPS`, for a long run of the differential test. */
    randomApps: { firstSeed: number; count: number };
  }
}

declare module 'vitest/browser' {
  interface BrowserCommands {
    /** Writes `.cache/pictures/<name>.png`. */
    savePicture(name: string, dataUrl: string): Promise<string>;
  }
}

/** Generous, because a software renderer on a busy machine is slow. */
const TIMEOUT_MS = 180_000;
const shared = {
  testTimeout: TIMEOUT_MS,
  hookTimeout: TIMEOUT_MS,
  provide: {
    modelFiles: listModelFiles(),
    randomApps: { firstSeed: Number(process.env.R3F_LOD_SEED ?? 1), count: Number(process.env.R3F_LOD_APPS ?? 24) },
  },
  tags: [{ name: 'models', description: 'Needs the folder that R3F_LOD_MODELS names.' }],
};

export default defineConfig({
  test: {
    // R3F causes this warning with every canvas.
    onConsoleLog: (text) => !text.startsWith('THREE.Clock: This module has been deprecated'),
    projects: [
      {
        resolve: sourceConfig().resolve,
        test: { ...shared, name: 'node', include: ['test/node/**/*.test.{ts,tsx}'] },
      },
      mergeConfig(sourceConfig(), {
        optimizeDeps: {
          noDiscovery: true,
          include: ['@testing-library/react', '@testing-library/user-event', 'fast-check'],
        },
        test: {
          ...shared,
          name: 'browser',
          include: ['test/browser/**/*.test.{ts,tsx}'],
          fileParallelism: false,
          // After the Node tests, which would otherwise compete for the cores.
          sequence: { groupOrder: 1 },
          browser: {
            enabled: true,
            headless: true,
            provider: playwright({ launchOptions: { executablePath: ensureChromium(), args: SOFTWARE_FLAGS } }),
            instances: [{ browser: 'chromium' }],
            viewport: { width: 1280, height: 1024 },
            api: { strictPort: false },
            connectTimeout: TIMEOUT_MS,
            screenshotFailures: false,
            commands: {
              ...hostCommands,
              ...scriptCommands,
              savePicture: (_context: unknown, name: string, dataUrl: string) =>
                savePicture(`pictures/${name}`, dataUrl),
            },
          },
        },
      }),
    ],
  },
});
