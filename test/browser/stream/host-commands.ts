// These run in Node, for the browser's tests.
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { TileHost, type LoggedRequest, type ServerRules } from '../../../bench/streaming/server.ts';
import { projectRoot } from '../../../scripts/source-config.ts';
import type { FixtureName } from './write-fixture.ts';

declare module 'vitest/browser' {
  interface BrowserCommands {
    /** Serves a fixture on a free port of loopback, and resolves with the origin. */
    openHost(fixture: FixtureName, rules: ServerRules): Promise<string>;
    setHostRules(origin: string, rules: ServerRules): Promise<void>;
    readHostLog(origin: string): Promise<LoggedRequest[]>;
    closeHost(origin: string): Promise<void>;
  }
}

const folders = new Map<FixtureName, Promise<string>>();
const hosts = new Map<string, TileHost>();

async function writeFixture(name: FixtureName): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'r3f-lod-tiles-'));
  process.once('exit', () => rmSync(folder, { recursive: true }));
  const script = join(projectRoot, 'test/browser/stream/write-fixture.ts');
  await promisify(execFile)(process.execPath, ['--import', 'tsx', script, name, folder], { cwd: projectRoot });
  return folder;
}

export const hostCommands = {
  async openHost(_context: unknown, fixture: FixtureName, rules: ServerRules): Promise<string> {
    if (!folders.has(fixture)) folders.set(fixture, writeFixture(fixture));
    const host = new TileHost(await folders.get(fixture)!, rules);
    const origin = await host.listen();
    hosts.set(origin, host);
    return origin;
  },
  setHostRules: (_context: unknown, origin: string, rules: ServerRules): void =>
    void (hosts.get(origin)!.rules = rules),
  readHostLog: (_context: unknown, origin: string): LoggedRequest[] => hosts.get(origin)!.log,
  closeHost: (_context: unknown, origin: string): void => hosts.get(origin)!.close(),
};
