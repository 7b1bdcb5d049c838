import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { FileError } from '../errors';
import { hashOf } from '../hash';
import type { Store } from './store';

const RENEWAL_MS = 2000;
/** A claim that has not been renewed for this long is that of a build which has died. */
const LEASE_MS = 20_000;
const MEAN_RETRY_MS = 250;
const CLAIM_NAME = /^(?<host>\w+)\.(?<pid>\d+)\.[\w-]+\.lock$/;

/** On a thread of its own, as a job may hold the calling one for minutes. */
const RENEW = `const { workerData: path } = require('node:worker_threads');
  setInterval(() => require('node:fs').utimes(path, new Date(), new Date(), () => {}), ${RENEWAL_MS});`;

export interface Lock {
  /** Throws when another build has taken the folder, as it may while this machine sleeps. */
  check(): void;
  release(): Promise<void>;
}

/** Waits until no other build, on any machine, writes to the folder. Each leaves a claim, and goes on if it sees no other. */
export async function lockOutput({ folder, workFolder }: Store, onWait: () => void): Promise<Lock> {
  const host = hashOf(hostname());
  const own = `${host}.${process.pid}.${randomUUID()}.lock`;
  const path = join(workFolder, own);
  const isHeld = (name: string, nowMs: number): boolean => {
    const claim = name !== own && CLAIM_NAME.exec(name)?.groups;
    if (!claim) return false;
    const renewedMs = statSync(join(workFolder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const isAlive = nowMs - renewedMs < LEASE_MS && (claim.host !== host || isRunning(Number(claim.pid)));
    if (!isAlive) rmSync(join(workFolder, name), { force: true });
    return isAlive;
  };

  mkdirSync(workFolder, { recursive: true });
  for (let tries = 0; ; tries++) {
    writeFileSync(path, '');
    const { mtimeMs } = statSync(path);
    if (!readdirSync(workFolder).some((name) => isHeld(name, mtimeMs))) break;
    rmSync(path, { force: true });
    if (tries === 0) onWait();
    // At random, so that two which start together do not give way to each other for ever.
    await sleep(2 * MEAN_RETRY_MS * Math.random());
  }
  const renewer = new Worker(RENEW, { eval: true, workerData: path, execArgv: [] });
  return {
    check() {
      if (!existsSync(path)) throw new FileError(folder, 'another build has taken it over');
    },
    async release() {
      await renewer.terminate();
      rmSync(path, { force: true });
    },
  };
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
