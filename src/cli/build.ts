import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { findInputs, type InputFile } from './find-inputs';
import type { Task } from './jobs/task';
import { listRecordFiles, readRecord, type JobRecord } from './jobs/job-record';
import { createQueueRunner } from './jobs/queue';
import { createInlineRunner, createThreadRunner } from './jobs/runner';
import { describeBuild, type BuildReport } from './report';
import { resolveSettings, type Settings } from './settings';
import { lockOutput, type Lock } from './write/lock';
import { Store } from './write/store';
import { checkOutput, tidy } from './write/tidy';

export interface BuildOptions extends Partial<Settings> {
  /** The folder that gets `tileset.json`. */
  output: string;
  /** Jobs at once, each with one input in memory. All cores by default; 0 works on the calling thread. */
  threads?: number;
  /** A Redis URL. The jobs then go to `r3f-lod worker`s, which must see the inputs and the output at the same paths. */
  queue?: string;
  /** Does every job again, whatever is there from before. */
  force?: boolean;
  /** `total` grows as the build finds out what else there is to do. */
  onProgress?: (progress: { done: number; total: number }) => void;
  /** Told why the build is waiting: for another one in the same folder, or for Redis. */
  onWait?: (reason: string) => void;
}

/** Turns model files, and folders of them, into one tileset. When it fails, an earlier one stays whole. */
export async function build(inputs: string | readonly string[], options: BuildOptions): Promise<BuildReport> {
  const startMs = performance.now();
  const { threads = availableParallelism(), onWait } = options;
  if (!options.output) throw new RangeError('output must name a folder');
  if (!(Number.isInteger(threads) && threads >= 0))
    throw new RangeError(`threads must be a whole number, not ${threads}`);
  const settings = resolveSettings(options);
  const store = new Store(resolve(options.output));
  await checkOutput(store);
  const files = await findInputs([inputs].flat(), store.folder);
  const lock = await lockOutput(store, () => onWait?.(`Another build is writing to ${store.folder}`));
  try {
    const report = await buildFiles(files, settings, { ...options, threads }, store, lock);
    return { ...report, seconds: (performance.now() - startMs) / 1000 };
  } finally {
    await lock.release();
  }
}

async function buildFiles(
  files: InputFile[],
  settings: Settings,
  { threads, queue, force = false, onProgress, onWait }: BuildOptions & { threads: number },
  store: Store,
  lock: Lock,
): Promise<Omit<BuildReport, 'seconds'>> {
  const runner = queue
    ? await createQueueRunner(queue, onWait)
    : threads > 0
      ? createThreadRunner(threads)
      : createInlineRunner();
  const threadsPerJob = queue ? 1 : Math.max(1, Math.floor(threads / files.length));

  const used = new Set<string>();
  const jobs = { done: 0, total: 0 };
  let reusedJobs = 0;
  const run = async (task: Task): Promise<JobRecord> => {
    jobs.total++;
    onProgress?.({ ...jobs });
    const outcome = await runner.run({ task, output: store.folder, settings, force, threads: threadsPerJob });
    const record = readRecord(store, outcome.record);
    for (const name of [outcome.record, ...listRecordFiles(record)]) used.add(name);
    if (outcome.reused) reusedJobs++;
    jobs.done++;
    onProgress?.({ ...jobs });
    return record;
  };

  try {
    // These bring three with them, and so load while the first thread starts.
    const [{ assemble }, { writeIndex }] = await Promise.all([import('./assemble'), import('./write/write-index')]);
    const { root, parts, warnings } = await assemble(files, settings, run);
    lock.check();
    const published = writeIndex(root, { partKey: settings.partKey, parts }, store);
    await tidy(store, published, used);
    return {
      ...describeBuild(root, store, published),
      inputs: files.length,
      parts: parts.length,
      jobs: jobs.total,
      reusedJobs,
      warnings,
    };
  } finally {
    await runner.close();
  }
}
