import { extname } from 'node:path';
import { Piscina } from 'piscina';
import { FileError } from '../errors';
import runJob, { nameJob, type Job, type JobOutcome } from './job';

/** Somewhere that jobs are done: this machine's threads, or a queue. */
export interface Runner {
  run(job: Job): Promise<JobOutcome>;
  /** Gives up the jobs that are not done. */
  close(): Promise<void>;
}

/** A file at the limit needs more than Node's default. */
const MOST_HEAP_MB = 8192;

/** One job after another, on the calling thread. After a failure no more are started. */
export function createInlineRunner(): Runner {
  let last: Promise<JobOutcome> | undefined;
  return { run: (job) => (last = Promise.resolve(last).then(() => runJob(job))), close: async () => {} };
}

export function createThreadRunner(threads: number): Runner {
  const extension = extname(import.meta.url);
  const pool = new Piscina<Job, JobOutcome>({
    filename: new URL('job' + extension, import.meta.url).href,
    minThreads: 0,
    maxThreads: threads,
    idleTimeout: 10_000,
    resourceLimits: { maxOldGenerationSizeMb: MOST_HEAP_MB },
    // In the repository, the threads load TypeScript.
    execArgv:
      extension === '.ts'
        ? ['--import', new URL(/* @vite-ignore */ '../../../scripts/register-tsx.mjs', import.meta.url).href]
        : [],
  });
  return {
    run: (job) =>
      pool.run(job).catch((error: NodeJS.ErrnoException) => {
        if (error.code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
        throw new FileError(nameJob(job), 'it does not fit in memory. Split it into files');
      }),
    close: () => pool.destroy(),
  };
}
