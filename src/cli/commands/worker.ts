import { Command } from 'commander';
import { availableParallelism } from 'node:os';
import { startWorker } from '../jobs/queue';
import { parseCount } from './parse-number';

export const workerCommand = new Command('worker')
  .description('do the jobs of `build --queue`; inputs and output must be at the same paths here')
  .requiredOption('--queue <url>', 'redis://host:6379')
  .option('--threads <count>', 'jobs at once', parseCount, availableParallelism())
  .option('--lease <seconds>', "hand a silent worker's jobs to another after this long", parseCount, 30)
  .action(async ({ queue, threads, lease }: { queue: string; threads: number; lease: number }) => {
    const stop = await startWorker({ queue, threads, leaseSeconds: lease, onMessage: console.log });
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void stop());
  });
