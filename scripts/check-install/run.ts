// Installs the package as a user would, outside the checkout, and runs the README's first example.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { projectRoot } from '../source-config';
import { Project, README_EXAMPLE } from './project';
import { visit } from './visit';

const MOST_CORE_BYTES = 70_000;
const VITE_FILES = {
  'index.html': '<link rel="icon" href="data:,"><div id="root"></div><script type="module" src="/main.tsx"></script>',
  'main.tsx': `import { createRoot } from 'react-dom/client';
    import App from './App';
    createRoot(document.getElementById('root')!).render(<App />);`,
  'App.tsx': README_EXAMPLE,
  'tsconfig.json': '{ "compilerOptions": { "jsx": "react-jsx" } }',
};
const VITE_OPTIONS = ['--base', '/sub/', '--host', '127.0.0.1'];

const folder = mkdtempSync(join(tmpdir(), 'r3f-lod-install-'));
process.once('exit', () => rmSync(folder, { recursive: true }));
execFileSync('npm', ['pack', '--silent', '--pack-destination', folder], { cwd: projectRoot });
const tarball = join(folder, readdirSync(folder)[0]);

let vite: Project | undefined;
const getVite = (): Project =>
  (vite ??= new Project(join(folder, 'vite'), ['vite@8', 'three', '3d-tiles-renderer@0.5', tarball]));

function visitBuilt(
  app: Project,
  files: Record<string, string>,
  ...expected: Parameters<typeof visit>[1][]
): Promise<void> {
  app.write({ ...VITE_FILES, ...files });
  app.run('npx', 'vite', 'build', '--base', '/sub/', '--logLevel', 'error');
  return app.serve(['vite', 'preview', ...VITE_OPTIONS], async (origin) => {
    for (const expectation of expected) await visit(`${origin}/sub/`, expectation);
  });
}

/** A chunk and all that it imports at once, by path. */
function readWithImports(path: string, chunks = new Map<string, string>()): Map<string, string> {
  if (chunks.has(path)) return chunks;
  const text = readFileSync(path, 'utf8');
  chunks.set(path, text);
  for (const [, name] of text.matchAll(/(?:from|import)\s*"(\.\.?\/[^"]+)"/g))
    readWithImports(join(dirname(path), name), chunks);
  return chunks;
}

const CHECKS: Record<string, () => unknown> = {
  async vite() {
    await visitBuilt(getVite(), {}, { builds: true }, { missing: /baked-material-/, error: /a script failed to load/ });
    await getVite().serve(['vite', ...VITE_OPTIONS], (origin) => visit(`${origin}/sub/`, { builds: true }));
  },

  /** npm picks the three that all of them accept. */
  async ecosystem() {
    const packages = ['vite@8', '@react-three/drei', '@react-three/postprocessing', 'postprocessing', tarball];
    const app = new Project(join(folder, 'ecosystem'), packages);
    const effects = '<EffectComposer><Vignette /></EffectComposer><OrbitControls /></Canvas>';
    const imports = `import { OrbitControls } from '@react-three/drei';
      import { EffectComposer, Vignette } from '@react-three/postprocessing';`;
    app.run('npm', 'ls', 'three');
    await visitBuilt(app, {}, { builds: true });
    await visitBuilt(app, { 'App.tsx': imports + README_EXAMPLE.replace('</Canvas>', effects) }, { builds: true });
  },

  async oldest() {
    const app = new Project(join(folder, 'oldest'), ['vite@8', 'three@0.180', tarball]);
    await visitBuilt(app, {}, { builds: true });
    app.run('npx', 'r3f-lod', 'build', 'public/model.glb', '-o', 'public/site');
    app.run('npx', 'r3f-lod', 'verify', 'public/site');
  },

  node() {
    const entries = ['r3f-lod', 'r3f-lod/debug', 'r3f-lod/tiles', 'r3f-lod/node'];
    for (const entry of entries) getVite().run('node', '--input-type=module', '-e', `import '${entry}';`);
  },

  async command() {
    const app = getVite();
    app.run('npx', 'r3f-lod', 'build', 'public/model.glb', '-o', 'public/site');
    app.run('npx', 'r3f-lod', 'verify', 'public/site');
    await app.serve(['r3f-lod', 'view', 'public/site'], (origin) => visit(origin));
    const policy = "default-src 'self' 'wasm-unsafe-eval'; img-src 'self' data:; worker-src blob:";
    await visitBuilt(app, { 'App.tsx': README_EXAMPLE.replace('model.glb', 'site/tileset.json') }, { policy });
  },

  async policy() {
    const createWorker =
      "createWorker={() => new Worker(new URL('./lod-worker.ts', import.meta.url), { type: 'module' })}";
    const knot = '<ScreenLOD><mesh><torusKnotGeometry /><meshStandardMaterial color="red" /></mesh></ScreenLOD>';
    const files = {
      'App.tsx': README_EXAMPLE.replace('<LODWorld>', `<LODWorld ${createWorker}>`).replace(/<ScreenLOD .*/, knot),
      'lod-worker.ts': "import 'r3f-lod/worker';",
    };
    const policy = "default-src 'self' 'wasm-unsafe-eval'; img-src 'self' data:";
    await visitBuilt(getVite(), files, { policy, builds: true }, { missing: /lod-worker/, error: /the worker failed/ });
  },

  size() {
    const app = getVite();
    app.write({
      'core.ts': "export * from 'r3f-lod';",
      'core.config.ts': `export default { publicDir: false, build: { outDir: 'core', rolldownOptions: {
        input: 'core.ts', preserveEntrySignatures: 'strict', external: [/^react/, /^three$/, /^@react-three/],
        output: { entryFileNames: 'core.js' } } } };`,
    });
    app.run('npx', 'vite', 'build', '--config', 'core.config.ts', '--logLevel', 'error');
    const code = [...readWithImports(join(app.folder, 'core/core.js')).values()].join('');
    console.log(`  the core entry is ${gzipSync(code).length} bytes gzipped`);
    // How a WebAssembly module starts, in base64.
    assert(!code.includes('AGFzbQ'), 'the core entry holds WebAssembly');
    assert(gzipSync(code).length <= MOST_CORE_BYTES, `the core entry is over ${MOST_CORE_BYTES} bytes gzipped`);
  },

  manifest() {
    getVite().run('npx', '--yes', 'publint', '--strict', tarball);
    getVite().run('npx', '--yes', '@arethetypeswrong/cli', '--profile', 'esm-only', tarball);
  },

  async next() {
    const app = new Project(join(folder, 'next'), ['next@16', 'three', tarball]);
    app.write({
      'next.config.js': "export default { basePath: '/sub', trailingSlash: true };",
      'app/layout.jsx': 'export default function Layout({ children }) { return <html><body>{children}</body></html>; }',
      'app/page.jsx': `'use client';\n${README_EXAMPLE}`,
    });
    app.run('npx', 'next', 'build');
    await app.serve(['next', 'start', '--hostname', '127.0.0.1'], (origin) =>
      visit(`${origin}/sub/`, { builds: true }),
    );
  },

  async git() {
    await visitBuilt(
      new Project(join(folder, 'git'), ['vite@8', 'three', `git+file://${projectRoot}`]),
      {},
      { builds: true },
    );
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CHECKS)) {
  try {
    await CHECKS[name]();
    console.log(`${name}: passed`);
  } catch (error) {
    console.error(`${name}: failed`, (error as { stdout?: string }).stdout ?? '', (error as Error).message);
    process.exitCode = 1;
  }
}
