// These run in Node, for the browser's tests.
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { TileHost, type LoggedRequest, type ServerRules } from '../../../bench/streaming/server.ts';
import { modelsFolder } from '../../../scripts/models-folder.ts';
import { projectRoot } from '../../../scripts/source-config.ts';
import type { FixtureName } from './write-fixture.ts';

declare module 'vitest/browser' {
  interface BrowserCommands {
    /** Serves a fixture, or an empty folder, on a free port of loopback, and resolves with the origin. */
    openHost(fixture: FixtureName | null, rules: ServerRules): Promise<string>;
    /** Adds files to a host without a fixture, by path. */
    writeHostFiles(origin: string, files: Record<string, string | number[]>): Promise<void>;
    /** Runs `build` on one of the host's files, or on `models/<path>`, into its `out`. Resolves with the warnings. */
    buildOnHost(origin: string, input: string, options: string[]): Promise<string[]>;
    setHostRules(origin: string, rules: ServerRules): Promise<void>;
    readHostLog(origin: string): Promise<LoggedRequest[]>;
    closeHost(origin: string): Promise<void>;
  }
}

const folders = new Map<FixtureName, Promise<string>>();
const hosts = new Map<string, TileHost>();

let scratch: string | undefined;

function makeFolder(): string {
  if (!scratch) process.once('exit', () => rmSync(scratch!, { recursive: true }));
  return mkdtempSync(join((scratch ??= mkdtempSync(join(tmpdir(), 'r3f-lod-tiles-'))), 'host-'));
}

function runScript(...args: string[]): Promise<{ stdout: string }> {
  return promisify(execFile)(process.execPath, ['--import', 'tsx', ...args], { cwd: projectRoot });
}

async function writeFixture(name: FixtureName): Promise<string> {
  const folder = makeFolder();
  await runScript('test/browser/stream/write-fixture.ts', name, folder);
  return folder;
}

export const hostCommands = {
  async openHost(_context: unknown, fixture: FixtureName | null, rules: ServerRules): Promise<string> {
    if (fixture && !folders.has(fixture)) folders.set(fixture, writeFixture(fixture));
    const host = new TileHost(fixture ? await folders.get(fixture)! : makeFolder(), rules);
    const origin = await host.listen();
    hosts.set(origin, host);
    return origin;
  },
  writeHostFiles(_context: unknown, origin: string, files: Record<string, string | number[]>): void {
    for (const [path, content] of Object.entries(files))
      writeFileSync(join(hosts.get(origin)!.folder, path), Buffer.from(content as string));
  },
  async buildOnHost(_context: unknown, origin: string, input: string, options: string[]): Promise<string[]> {
    const { folder } = hosts.get(origin)!;
    const path = input.startsWith('models/') ? join(modelsFolder!, input.slice('models/'.length)) : join(folder, input);
    const args = ['build', path, '-o', join(folder, 'out'), '--threads', '0', '--json', ...options];
    return JSON.parse((await runScript('src/cli/main.ts', ...args)).stdout).warnings;
  },
  setHostRules: (_context: unknown, origin: string, rules: ServerRules): void =>
    void (hosts.get(origin)!.rules = rules),
  readHostLog: (_context: unknown, origin: string): LoggedRequest[] => hosts.get(origin)!.log,
  closeHost: (_context: unknown, origin: string): void => hosts.get(origin)!.close(),
};
