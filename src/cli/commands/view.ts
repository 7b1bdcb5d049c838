import { Command } from 'commander';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { BuildOptions } from '../build';
import { FileError } from '../errors';
import { LOOPBACK, serve } from '../view/serve';
import type { ServedModel } from '../view/served-model';
import { INDEX_NAME } from '../write/store';
import { addBuildOptions, buildInTerminal } from './build-options';
import { parseCount } from './parse-number';

const PAGE_FOLDER = resolve(fileURLToPath(import.meta.url), '../../../../dist/viewer');

export const viewCommand = addBuildOptions(new Command('view'))
  .description('show a model or a tileset, with the debug panel')
  .argument(
    '<file or dir>',
    'all but a tileset, and glTF with no option of build, is first built in a temporary folder',
  )
  .option('--port <number>', 'by default a free one', parseCount)
  .action(async (path: string, { port = 0, ...options }: BuildOptions & { port?: number }, command: Command) => {
    const hasOptions = Object.keys(options).some((name) => command.getOptionValueSource(name) === 'cli');
    const model = await openModel(resolve(path), hasOptions ? options : null);
    if (!existsSync(PAGE_FOLDER)) throw new Error('the viewer is not built. Run `npm run build`');
    const address = (await serve(PAGE_FOLDER, model, port)).address() as AddressInfo;
    const query = new URLSearchParams({ file: model.entry, title: basename(resolve(path)) });
    console.log(`Open http://${LOOPBACK}:${address.port}/?${query}`);
  });

async function openModel(path: string, options: Partial<BuildOptions> | null): Promise<ServedModel> {
  const { serveGltf, serveTileset } = await import('../view/served-model');
  const index = /\.json$/i.test(path) ? path : join(path, INDEX_NAME);
  if (existsSync(index) && !options) return serveTileset(index);
  if (index === path && options) throw new FileError(path, 'it is built already, so it takes no option of build');
  if (/\.gl(tf|b)$/i.test(path) && !options) return serveGltf(path);
  const output = mkdtempSync(join(tmpdir(), 'r3f-lod-'));
  process.once('exit', () => rmSync(output, { recursive: true, force: true }));
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit());
  return serveTileset((await buildInTerminal([path], { ...options, output })).tileset);
}
