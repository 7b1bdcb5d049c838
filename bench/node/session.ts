import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { cpus } from 'node:os';
import { chromium, type Page } from 'playwright';
import { build, mergeConfig, preview, type InlineConfig } from 'vite';
import { ensureChromium, HARDWARE_FLAGS, SOFTWARE_FLAGS, SOFTWARE_WEBGPU_FLAGS } from '../../scripts/chromium';
import { projectRoot, sourceConfig } from '../../scripts/source-config';

export const RESULTS_FOLDER = `${projectRoot}.cache/bench`;
const ISOLATION_HEADERS = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};
const HEAP_FLAGS = ['--enable-precise-memory-info', '--js-flags=--expose-gc'];

export interface Session {
  /** The browser, the renderer and the processor. */
  machine: string;
  /** Runs a job in a browser of its own, so that no job inherits a heap, a shader cache or a patched three. */
  inPage<Result>(job: (page: Page) => Promise<Result>, usesWebGPU?: boolean): Promise<Result>;
  close(): Promise<void>;
}

/** Builds the benchmark's page for production and serves it on a free port. */
export async function openSession(usesGpu: boolean, pageFolder = 'bench'): Promise<Session> {
  mkdirSync(RESULTS_FOLDER, { recursive: true });
  const outDir = mkdtempSync(`${RESULTS_FOLDER}/build-`);
  process.once('exit', () => rmSync(outDir, { recursive: true }));
  const config: InlineConfig = mergeConfig(sourceConfig(), {
    configFile: false,
    root: projectRoot + pageFolder,
    logLevel: 'error',
    // Names are kept, so that errors and profiles can be read.
    build: { outDir, minify: false, target: 'esnext', reportCompressedSize: false },
    // Isolation makes the page's clock precise to 5 microseconds instead of 100.
    preview: { port: 0, host: '127.0.0.1', headers: ISOLATION_HEADERS },
  });
  await build(config);
  const server = await preview(config);

  const inPage: Session['inPage'] = async (job, usesWebGPU = false) => {
    const flags = usesGpu ? HARDWARE_FLAGS : usesWebGPU ? SOFTWARE_WEBGPU_FLAGS : SOFTWARE_FLAGS;
    // A full-detail frame in software outlasts the watchdog's patience.
    const args = [...flags, ...HEAP_FLAGS, '--disable-gpu-watchdog'];
    const browser = await chromium.launch({ executablePath: ensureChromium(), args });
    try {
      const page = await browser.newPage();
      page.on('console', (message) => message.type() === 'error' && console.error(`  page: ${message.text()}`));
      const crashed = new Promise<never>((_, reject) => page.on('pageerror', reject));
      const run = async () => {
        await page.goto(server.resolvedUrls!.local[0]);
        await page.waitForFunction('window.bench');
        return job(page);
      };
      return await Promise.race([run(), crashed]);
    } finally {
      await browser.close();
    }
  };

  const browserAndRenderer = await inPage(async (page) => {
    const renderer = await page.evaluate(() => {
      const gl = document.createElement('canvas').getContext('webgl2')!;
      return gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info')!.UNMASKED_RENDERER_WEBGL) as string;
    });
    return `Chromium ${page.context().browser()!.version()}, ${renderer}`;
  });
  return {
    machine: `${browserAndRenderer}, ${cpus().length} cores (${process.arch})`,
    inPage,
    close: () => server.close(),
  };
}
