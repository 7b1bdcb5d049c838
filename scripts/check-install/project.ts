import { execFileSync, spawn } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { projectRoot } from '../source-config';

export const README_EXAMPLE = /```tsx\n(.*?)```/s.exec(readFileSync(`${projectRoot}README.md`, 'utf8'))![1];
const PEERS = ['react@19', 'react-dom@19', '@react-three/fiber@9'];
const START_LIMIT_MS = 180_000;

/** An app outside the checkout, with the package installed as a user would. */
export class Project {
  constructor(
    readonly folder: string,
    packages: string[],
  ) {
    this.write({ 'package.json': '{ "private": true, "type": "module" }', 'public/.keep': '' });
    copyFileSync(`${projectRoot}test/browser/stream/fixtures/ball-draco.glb`, join(folder, 'public/model.glb'));
    this.run('npm', 'install', '--no-audit', '--no-fund', ...PEERS, ...packages);
  }

  write(files: Record<string, string>): void {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(this.folder, path)), { recursive: true });
      writeFileSync(join(this.folder, path), text);
    }
  }

  run(command: string, ...args: string[]): string {
    return execFileSync(command, args, { cwd: this.folder, encoding: 'utf8', env: QUIET });
  }

  /** Runs `npx <args> --port <a free one>` for as long as `visit` takes. */
  async serve(args: string[], visit: (origin: string) => Promise<void>): Promise<void> {
    const port = await findFreePort();
    const server = spawn('npx', [...args, '--port', String(port)], {
      cwd: this.folder,
      detached: true,
      stdio: 'ignore',
      env: QUIET,
    });
    const origin = `http://127.0.0.1:${port}`;
    try {
      const deadline = Date.now() + START_LIMIT_MS;
      while (!(await fetch(origin).catch(() => null))) {
        if (Date.now() > deadline || server.exitCode !== null) throw new Error(`npx ${args.join(' ')} did not start.`);
        await new Promise((resolve) => setTimeout(resolve, 300));
      }
      await visit(origin);
    } finally {
      if (server.exitCode === null) process.kill(-server.pid!);
    }
  }
}

const QUIET = { ...process.env, NEXT_TELEMETRY_DISABLED: '1' };

function findFreePort(): Promise<number> {
  return new Promise((resolve) => {
    const probe = createServer().listen(0, '127.0.0.1', () => {
      const { port } = probe.address() as AddressInfo;
      probe.close(() => resolve(port));
    });
  });
}
