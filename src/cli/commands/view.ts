import { Command } from 'commander';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from '../build';
import { LOOPBACK, serve } from '../serve';
import { hideProgress, showProgress } from '../terminal';
import { INDEX_NAME } from '../write/store';
import { parseCount } from './parse-number';

const PAGE_FOLDER = resolve(fileURLToPath(import.meta.url), '../../../../dist/viewer');

export const viewCommand = new Command('view')
  .description('show a model or a tileset, with the debug panel')
  .argument('<file or dir>', 'what is neither glTF nor a tileset is built first, in a temporary folder')
  .option('--port <number>', 'by default a free one', parseCount)
  .action(async (path: string, { port = 0 }: { port?: number }) => {
    if (!existsSync(PAGE_FOLDER)) throw new Error('the viewer is not built. Run `npm run build`');
    const file = await findDrawable(resolve(path));
    const address = (await serve(PAGE_FOLDER, dirname(file), port)).address() as AddressInfo;
    console.log(`Open http://${LOOPBACK}:${address.port}/?${new URLSearchParams({ file: basename(file) })}`);
  });

async function findDrawable(path: string): Promise<string> {
  // The file server cannot find a name with # or ? in it, so such a file is built too.
  if (/^[^#?]*\.(gltf|glb|json)$/i.test(basename(path)) && existsSync(path)) return path;
  if (existsSync(join(path, INDEX_NAME))) return join(path, INDEX_NAME);
  const output = mkdtempSync(join(tmpdir(), 'r3f-lod-'));
  process.once('exit', () => rmSync(output, { recursive: true, force: true }));
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit());
  return (await build(path, { output, onProgress: showProgress }).finally(hideProgress)).tileset;
}
