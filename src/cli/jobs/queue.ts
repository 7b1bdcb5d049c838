import { randomUUID } from 'node:crypto';
import type { ConnectionOptions } from 'bullmq';
import { version } from '../version';
import { describeError, FileError } from '../errors';
import { nameJob, type Job, type JobOutcome } from './task';
import { createThreadRunner, type Runner } from './runner';

/** Workers of another version would write other bytes, so they never see these jobs. */
const QUEUE_NAME = `r3f-lod-${version}`;
/** A job that has killed this many workers would kill the next too. */
const MOST_STALLS = 3;
/** After this long without news, the build makes sure that Redis still has its jobs. */
const QUIET_MS = 3000;

export interface WorkerOptions {
  /** A Redis URL. */
  queue: string;
  threads: number;
  /** A silent worker's jobs go to another after about this long. */
  leaseSeconds: number;
  onMessage: (message: string) => void;
}

/** Sends jobs to a BullMQ queue, and waits for workers to do them. */
export async function createQueueRunner(url: string, onWait?: (reason: string) => void): Promise<Runner> {
  const { bullmq, connection } = await connect(url);
  const queue = new bullmq.Queue<Job, JobOutcome>(QUEUE_NAME, { connection });
  const events = new bullmq.QueueEvents(QUEUE_NAME, { connection });
  // A lost connection is made again, and meanwhile there is nothing to do but wait.
  let isCutOff = false;
  const onError = (): void => {
    if (!isCutOff) onWait?.(`Redis at ${new URL(url).host} does not answer`);
    isCutOff = true;
  };
  queue.on('error', onError);
  events.on('error', onError);
  await events.waitUntilReady();

  const waiting = new Map<
    string,
    { job: Job; resolve: (outcome: JobOutcome) => void; fail: (reason: string) => void }
  >();
  // Ended jobs are removed, so that one whose news was missed is done again, as a lost one is.
  const add = (jobId: string, job: Job): Promise<unknown> =>
    queue.add(nameJob(job), job, { jobId, removeOnComplete: true, removeOnFail: true });
  const addLostJobs = async (): Promise<void> => {
    for (const [jobId, { job }] of waiting) {
      const isLost = (await queue.getJobState(jobId)) === 'unknown';
      isCutOff = false;
      if (isLost && waiting.has(jobId)) await add(jobId, job);
    }
  };
  const quiet = setTimeout(
    () =>
      void addLostJobs()
        .catch(onError)
        .finally(() => quiet.refresh()),
    QUIET_MS,
  );
  events.on('completed', ({ jobId, returnvalue }) => waiting.get(jobId)?.resolve(returnvalue as unknown as JobOutcome));
  events.on('failed', ({ jobId, failedReason }) => waiting.get(jobId)?.fail(failedReason));
  return {
    run(job) {
      const jobId = randomUUID();
      return new Promise<JobOutcome>((resolve, reject) => {
        const name = nameJob(job);
        // BullMQ's own reasons, such as too many stalls, name no file.
        const fail = (reason: string): void =>
          reject(reason.startsWith(name) ? new Error(reason) : new FileError(name, reason));
        waiting.set(jobId, { job, resolve, fail });
        add(jobId, job).catch((error: Error) => isCutOff || reject(error));
      }).finally(() => {
        waiting.delete(jobId);
        quiet.refresh();
      });
    },
    async close() {
      clearTimeout(quiet);
      const left = [...waiting.keys()];
      waiting.clear();
      await Promise.allSettled(left.map((jobId) => queue.remove(jobId)));
      await Promise.all([events.close(), queue.close()]);
    },
  };
}

/** Takes jobs from the queue until the returned function is called, which lets those in hand finish. */
export async function startWorker({
  queue,
  threads,
  leaseSeconds,
  onMessage,
}: WorkerOptions): Promise<() => Promise<void>> {
  const { bullmq, connection } = await connect(queue);
  // In threads, so that this one stays free to renew the leases.
  const runner = createThreadRunner(threads);
  const worker = new bullmq.Worker<Job, JobOutcome>(QUEUE_NAME, ({ data }) => runner.run(data), {
    connection,
    concurrency: threads,
    lockDuration: leaseSeconds * 1000,
    stalledInterval: leaseSeconds * 1000,
    maxStalledCount: MOST_STALLS,
  });
  worker.on('active', ({ name }) => onMessage(`Started ${name}`));
  worker.on('completed', ({ name }) => onMessage(`Finished ${name}`));
  worker.on('failed', (_job, error) => onMessage(`Failed ${describeError(error)}`));
  worker.on('error', (error) => onMessage(`The queue failed: ${describeError(error)}`));
  await worker.waitUntilReady();
  onMessage('Waiting for jobs');
  return async () => {
    await worker.close();
    await runner.close();
  };
}

/** Fails at once when Redis is not there, where BullMQ would try for ever. */
async function connect(url: string): Promise<{ bullmq: typeof import('bullmq'); connection: ConnectionOptions }> {
  if (!/^rediss?:\/\//.test(url) || !URL.canParse(url))
    throw new RangeError('queue must be a URL such as redis://host:6379');
  const bullmq = await import('bullmq').catch((cause) => {
    throw new Error('a queue needs BullMQ. Install it with `npm install bullmq ioredis`', { cause });
  });
  const probe = new bullmq.Queue(QUEUE_NAME, { connection: { url, retryStrategy: () => null } });
  let failure: unknown;
  probe.on('error', (error) => (failure ??= error));
  try {
    await probe.waitUntilReady();
  } catch (cause) {
    // Only the host, as the URL may hold a password.
    throw new Error(`Redis at ${new URL(url).host} cannot be reached: ${describeError(failure ?? cause)}`, { cause });
  } finally {
    await probe.close().catch(() => {});
  }
  return { bullmq, connection: { url } };
}
