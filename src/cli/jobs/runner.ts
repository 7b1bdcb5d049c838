import { FileError } from '../errors';
import { createPool } from '../threads';
import { nameJob, type Job, type JobOutcome } from './task';

/** Somewhere that jobs are done: this machine's threads, or a queue. */
export interface Runner {
  run(job: Job): Promise<JobOutcome>;
  /** Gives up the jobs that are not done. */
  close(): Promise<void>;
}

/** One job after another, on the calling thread. After a failure no more are started. */
export function createInlineRunner(): Runner {
  let last: Promise<JobOutcome> | undefined;
  const run = async (job: Job): Promise<JobOutcome> => (await import('./job')).default(job);
  return { run: (job) => (last = Promise.resolve(last).then(() => run(job))), close: async () => {} };
}

export function createThreadRunner(threads: number): Runner {
  const pool = createPool<Job, JobOutcome>('jobs/job', threads, 1);
  return {
    run: (job) =>
      pool.run(job).catch((error: NodeJS.ErrnoException) => {
        if (error.code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
        throw new FileError(nameJob(job), 'it does not fit in memory. Split it into files');
      }),
    close: () => pool.destroy(),
  };
}
