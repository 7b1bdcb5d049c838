// This runs in Node, for the browser's tests.
import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, sep } from 'node:path';
import { promisify } from 'node:util';
import { projectRoot } from '../../scripts/source-config.ts';

type BuiltFiles = [path: string, bytes: number[]][];

declare module 'vitest/browser' {
  interface BrowserCommands {
    /** Runs the command on one small text file, and resolves with all that it writes. */
    buildTileset(name: string, text: string): Promise<BuiltFiles>;
  }
}

export async function buildTileset(_context: unknown, name: string, text: string): Promise<BuiltFiles> {
  const folder = mkdtempSync(join(tmpdir(), 'r3f-lod-build-'));
  const [input, output] = [join(folder, name), join(folder, 'out')];
  try {
    writeFileSync(input, text);
    const command = ['--import', 'tsx', 'src/cli/main.ts', 'build', input, '-o', output, '--threads', '1'];
    await promisify(execFile)(process.execPath, command, { cwd: projectRoot });
    return readdirSync(output, { recursive: true, encoding: 'utf8' })
      .filter((path) => statSync(join(output, path)).isFile())
      .map((path) => [path.replaceAll(sep, '/'), [...readFileSync(join(output, path))]]);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
