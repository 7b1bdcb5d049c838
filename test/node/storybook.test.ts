import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { chromium, type Browser, type Page } from 'playwright';
import sharp from 'sharp';
import { preview, type PreviewServer } from 'vite';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { ensureChromium, SOFTWARE_FLAGS } from '../../scripts/chromium.ts';
import { projectRoot } from '../../scripts/source-config.ts';

interface Entry {
  id: string;
  type: 'story' | 'docs';
}

const OUT_DIR = join(projectRoot, '.cache/storybook');
const VIEWPORT = { width: 400, height: 300 };
const WAIT = { timeout: 90_000, interval: 250 };
const ONLY_CANVASES =
  'body * { visibility: hidden !important } body canvas { visibility: visible !important } .panes { gap: 0 !important }';

// Before the tests are listed, as there is one for each story. Vitest's own NODE_ENV would make it a development build.
await promisify(execFile)(
  process.execPath,
  ['node_modules/storybook/dist/bin/dispatcher.js', 'build', '--quiet', '-o', OUT_DIR],
  {
    cwd: projectRoot,
    env: { ...process.env, NODE_ENV: 'production' },
  },
);
const entries: Entry[] = Object.values(JSON.parse(await readFile(join(OUT_DIR, 'index.json'), 'utf8')).entries);
const idsOf = (type: Entry['type']): string[] => entries.filter((entry) => entry.type === type).map(({ id }) => id);

let server: PreviewServer;
let browser: Browser;
beforeAll(async () => {
  server = await preview({ configFile: false, build: { outDir: OUT_DIR }, preview: { port: 0 } });
  browser = await chromium.launch({ executablePath: ensureChromium(), args: SOFTWARE_FLAGS });
});
afterAll(() => Promise.all([browser.close(), server.close()]));

/** The faults are its console errors, and the requests that it makes of other hosts, which are not sent. */
async function open(query: string, viewport = VIEWPORT): Promise<{ page: Page; faults: string[] }> {
  const [origin] = server.resolvedUrls!.local;
  const page = await browser.newPage({ viewport });
  onTestFinished(() => page.close());
  page.setDefaultTimeout(WAIT.timeout);
  const faults: string[] = [];
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(error.message));
  await page.route(
    (url) => url.protocol.startsWith('http') && !url.href.startsWith(origin),
    (route) => (faults.push(`Asked for ${route.request().url()}`), route.abort()),
  );
  await page.goto(`${origin}iframe.html?${query}`);
  return { page, faults };
}

/** The share of channels that differ sharply from those to their left. Sky, ground and its grid have none. */
async function measureEdges(page: Page): Promise<number> {
  const rgb = await sharp(await page.screenshot({ style: ONLY_CANVASES }))
    .removeAlpha()
    .raw()
    .toBuffer();
  const isInRow = (at: number): boolean => at % (3 * VIEWPORT.width) >= 3;
  return rgb.filter((value, at) => isInRow(at) && Math.abs(value - rgb[at - 3]) > 40).length / rgb.length;
}

test('the park comes first', () => {
  expect(idsOf('story')[0]).toBe('scenes-park--park');
});

test.for(idsOf('story'))('%s draws a picture, with no error and no network', async (id) => {
  const { page, faults } = await open(`id=${id}`);
  await page.locator('canvas').first().waitFor();
  await expect.poll(async () => faults.length > 0 || (await measureEdges(page)) > 0.001, WAIT).toBe(true);
  expect(faults).toEqual([]);
});

test.for(idsOf('docs'))('%s lists the props', async (id) => {
  const { page, faults } = await open(`id=${id}&viewMode=docs`);
  await page
    .locator('#storybook-docs .docblock-argstable-body tr td:nth-child(2)', { hasText: /\w+ \w+ \w+/ })
    .first()
    .waitFor();
  expect(faults).toEqual([]);
});

test('your model shows a chosen file, and says what is wrong with a bad one', async () => {
  const { page } = await open('id=tools-your-model--your-model');
  const input = page.getByLabel('Choose files');
  await input.setInputFiles({ name: 'notes.txt', mimeType: 'text/plain', buffer: Buffer.from('') });
  await page.getByText('There is no .glb or .gltf file').waitFor();
  await input.setInputFiles({ name: 'cut off.glb', mimeType: 'model/gltf-binary', buffer: Buffer.from('glTF') });
  await page.getByRole('alert').filter({ hasText: 'cut%20off.glb' }).waitFor();

  await input.setInputFiles(join(projectRoot, 'test/browser/stream/fixtures/ball-meshopt.glb'));
  await page.getByText('0 source').waitFor();
  expect(await page.getByRole('alert').count()).toBe(0);
});

test('the operations story goes to a room and isolates its storey', async () => {
  const { page, faults } = await open('id=scenes-operations--operations', { width: 600, height: 400 });
  await page.getByLabel('Go to').selectOption('Room 302');
  await page.getByRole('heading', { name: 'Office › Storey 3 › Room 302' }).waitFor();
  await page.locator('.tag', { hasText: /Room 302.*ppm/ }).waitFor();
  expect(await page.getByRole('button', { name: '3', exact: true }).getAttribute('aria-pressed')).toBe('true');
  expect(faults).toEqual([]);
});
