import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { formatNumber, startTable } from '../node/table';
import { writeScan } from './scan';

const FOLDER = '.cache/command';
const PEER = join(FOLDER, 'peer/node_modules/@gltf-transform/cli/bin/cli.js');
const RATIOS = [0.5, 0.25, 0.1, 0.05];
const SCAN_TRIANGLES = 2_000_000;
const TRIANGLES_PER_FILE = 250_000;

interface Usage {
  seconds: number;
  cpuSeconds: number;
  peakMB: number;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    command: { type: 'string', default: 'dist/cli/main.js' },
    millions: { type: 'string', default: '2,20' },
    threads: { type: 'string' },
  },
});
const cases = positionals.length > 0 ? positionals : ['ratios', 'full', 'files'];
if (!existsSync(values.command)) throw new Error(`${values.command} is missing. Run \`npm run build\` first.`);

const printRow = startTable<Usage & { name: string; triangles: number }>([
  ['Run', 44, ({ name }) => name],
  ['Seconds', 0, ({ seconds }) => formatNumber(seconds, 1)],
  ['CPU seconds', 0, ({ cpuSeconds }) => formatNumber(cpuSeconds, 1)],
  ['Triangles a CPU second', 0, ({ triangles, cpuSeconds }) => formatNumber(triangles / cpuSeconds)],
  ['Peak MB', 0, ({ peakMB }) => formatNumber(peakMB)],
]);

function measure(script: string, ...args: string[]): Usage {
  const startMs = performance.now();
  const hook = new URL('report-usage.mjs', import.meta.url).href;
  const { status, output } = spawnSync(process.execPath, ['--import', hook, script, ...args], {
    stdio: ['ignore', 'ignore', 'inherit', 'pipe'],
  });
  if (status !== 0) throw new Error(`${script} ${args.join(' ')} failed.`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(String(output[3])) as NodeJS.ResourceUsage;
  return {
    seconds: (performance.now() - startMs) / 1000,
    cpuSeconds: (userCPUTime + systemCPUTime) / 1e6,
    peakMB: maxRSS / 1000,
  };
}

function measureBuild(name: string, triangles: number, ...args: string[]): void {
  const output = join(FOLDER, 'output');
  rmSync(output, { recursive: true, force: true });
  const threads = values.threads ? ['--threads', values.threads] : [];
  printRow({ name, triangles, ...measure(values.command, 'build', ...args, ...threads, '-o', output) });
}

/** One run for each ratio, since it makes one level a run. With no bound on the error, it reaches each. */
function measurePeer(scan: string): void {
  if (!existsSync(PEER)) {
    spawnSync('npm', ['install', '--ignore-scripts', '--prefix', join(FOLDER, 'peer'), '@gltf-transform/cli@4'], {
      stdio: 'inherit',
    });
  }
  const runs = RATIOS.map((ratio) =>
    measure(PEER, 'simplify', scan, join(FOLDER, 'peer.glb'), '--ratio', `${ratio}`, '--error', '1'),
  );
  printRow({
    name: `gltf-transform simplify, ${RATIOS.length} ratios`,
    triangles: SCAN_TRIANGLES,
    seconds: runs.reduce((sum, { seconds }) => sum + seconds, 0),
    cpuSeconds: runs.reduce((sum, { cpuSeconds }) => sum + cpuSeconds, 0),
    peakMB: Math.max(...runs.map(({ peakMB }) => peakMB)),
  });
}

async function getScan(triangles: number, column = 0, row = 0): Promise<string> {
  mkdirSync(FOLDER, { recursive: true });
  const path = join(FOLDER, `scan-${triangles}-${column}-${row}.glb`);
  if (!existsSync(path)) await writeScan(path, triangles, column, row);
  return path;
}

if (cases.includes('ratios')) {
  const scan = await getScan(SCAN_TRIANGLES);
  measurePeer(scan);
  measureBuild(`r3f-lod build, ${RATIOS.length} ratios`, SCAN_TRIANGLES, scan, '--ratios', RATIOS.join());
}
if (cases.includes('full')) measureBuild('r3f-lod build, in full', SCAN_TRIANGLES, await getScan(SCAN_TRIANGLES));
for (const millions of cases.includes('files') ? values.millions.split(',').map(Number) : []) {
  const count = Math.ceil((millions * 1e6) / TRIANGLES_PER_FILE);
  const columns = Math.ceil(Math.sqrt(count));
  const files: string[] = [];
  for (let at = 0; at < count; at++)
    files.push(await getScan(TRIANGLES_PER_FILE, at % columns, Math.floor(at / columns)));
  measureBuild(`r3f-lod build, ${millions}M triangles in ${count} files`, count * TRIANGLES_PER_FILE, ...files);
}
