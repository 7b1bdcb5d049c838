// `tsx bench/streaming/run.ts [street] [aerial] [flight] [--gpu]`: see docs/streaming.md.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import sharp from 'sharp';
import { savePicture } from '../../scripts/save-picture';
import { measureOffPixels, type Picture } from '../../src/levels/off-pixels';
import { openSession, RESULTS_FOLDER } from '../node/session';
import { formatNumber, startTable } from '../node/table';
import type { Load, Pose, StreamingBench } from './page';
import { TileHost, type ServerRules } from './server';
import { LARGE_SITE, writeSite } from './site';
import { listLongestTasks, TRACE_CATEGORIES } from './tasks';

const SITE_FOLDER = join(RESULTS_FOLDER, 'site');
const NETWORK: ServerRules = { delayMs: 40, bytesPerSecond: 50e6 / 8 };
const FLIGHT = { memoryMB: 256, seconds: 40 };
const MB = 2 ** 20;
// prettier-ignore
const POSES: Record<string, Pose> = {
  street: [[-320, 1.7, 300], [-290, 12, 0]],
  aerial: [[-700, 250, 700], [-300, 0, 200]],
};

const { values, positionals } = parseArgs({ options: { gpu: { type: 'boolean' } }, allowPositionals: true });
const isChosen = (name: string): boolean => positionals.length === 0 || positionals.includes(name);
if (!existsSync(join(SITE_FOLDER, 'tileset.json'))) await writeSite(SITE_FOLDER, LARGE_SITE);
const files = readdirSync(join(SITE_FOLDER, 'tiles'));
const siteBytes = files.reduce((sum, name) => sum + statSync(join(SITE_FOLDER, 'tiles', name)).size, 0);
const session = await openSession(values.gpu ?? false, 'bench/streaming');
console.log(`${session.machine}\n${files.length} files, ${formatNumber(siteBytes / MB)} MB\n`);

interface Row extends Load {
  name: string;
  bytesUntil(ms: number): number;
  offPercent?: number;
}

const print = startTable<Row>([
  ['View and viewer', 26, (row) => row.name],
  ['First picture, s', 0, (row) => formatNumber((row.firstPictureAtMs - row.startedAtMs) / 1000, 2)],
  ['% of the site', 0, (row) => formatNumber((100 * row.bytesUntil(row.firstPictureAtMs)) / siteBytes, 2)],
  ['Settled, s', 0, (row) => formatNumber((row.settledAtMs - row.startedAtMs) / 1000, 2)],
  ['MB', 5, (row) => formatNumber(row.bytesUntil(row.settledAtMs) / MB, 1)],
  ['Triangles', 9, (row) => formatNumber(row.triangles)],
  ['Off pixels from the first, %', 0, (row) => formatNumber(row.offPercent, 2)],
]);

async function withHost<Result>(
  rules: ServerRules,
  job: (src: string, host: TileHost) => Promise<Result>,
): Promise<Result> {
  const host = new TileHost(RESULTS_FOLDER, rules);
  return job(`${await host.listen()}/site/tileset.json`, host).finally(() => host.close());
}

async function measureLoad(
  view: string,
  viewer: 'kit' | 'peer',
  rules: ServerRules,
  first?: Picture,
): Promise<Picture> {
  const name = `${view}, ${viewer}${rules.failEvery ? ', faults' : ''}`;
  const row = await withHost(rules, async (src, { log }): Promise<Row> => {
    const load = await session.inPage((page) =>
      page.evaluate((args) => (window.bench as unknown as StreamingBench).load(...args), [
        viewer,
        src,
        POSES[view],
      ] as const),
    );
    // A request that had begun counts whole.
    const bytesUntil = (ms: number): number =>
      log.reduce((sum, { startedAtMs, bytes }) => sum + (startedAtMs < ms ? bytes : 0), 0);
    return { ...load, name, bytesUntil };
  });
  const path = savePicture(`bench/streaming-${name.replaceAll(', ', '-')}`, row.picture);
  const { data, info } = await sharp(path).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  const picture = { width: info.width, height: info.height, data };
  print({ ...row, offPercent: first && (100 * measureOffPixels(picture, first).count) / (info.width * info.height) });
  return picture;
}

async function measureFlight(src: string, { log }: TileHost): Promise<void> {
  const [flight, trace] = await session.inPage(async (page) => {
    const browser = page.context().browser()!;
    await browser.startTracing(page, { categories: TRACE_CATEGORIES });
    const args = [src, FLIGHT.memoryMB, FLIGHT.seconds] as const;
    const flight = await page.evaluate((args) => (window.bench as unknown as StreamingBench).fly(...args), args);
    return [flight, String(await browser.stopTracing())] as const;
  });
  const spread = (values: number[]): string => {
    const sorted = values.toSorted((a, b) => a - b);
    return [0.5, 0.99, 1].map((share) => formatNumber(sorted[Math.ceil(share * sorted.length) - 1], 1)).join(' / ');
  };
  const fetchedMB = log.reduce((sum, { bytes }) => sum + bytes, 0) / MB;
  console.log(`
Flight of ${FLIGHT.seconds} s in ${FLIGHT.memoryMB} MB: ${flight.frames} frames, ${flight.readyMs.length} tiles, ${formatNumber(fetchedMB)} MB fetched
Most memory: ${formatNumber(flight.mostBytes / MB, 1)} MB. Most effective pixel error: ${formatNumber(flight.mostPixelError, 2)}
Frames with a hole: ${flight.framesWithHoles}
Median / 99th percentile / most, in ms:
  a frame's longest task, processor time: ${spread(listLongestTasks(trace, 'tdur'))}
  a frame's longest task, wall time: ${spread(listLongestTasks(trace, 'dur'))}
  from a tile's last byte until it is drawable: ${spread(flight.readyMs)}`);
}

for (const view of Object.keys(POSES).filter(isChosen)) {
  const picture = await measureLoad(view, 'kit', NETWORK);
  await measureLoad(view, 'peer', NETWORK, picture);
  if (view === 'street') await measureLoad(view, 'kit', { ...NETWORK, failEvery: 10 }, picture);
}
if (isChosen('flight')) await withHost(NETWORK, measureFlight);
await session.close();
