import { join } from 'node:path';
import { version } from '../version';
import { FileError } from '../errors';
import { hashFile, hashOf } from '../hash';
import { areUnchanged, Surroundings } from '../read/surroundings';
import type { Settings } from '../settings';
import { listFiles } from '../write/built-region';
import { Store } from '../write/store';
import { readRecord, type JobRecord } from './job-record';
import { buildModel } from './model-job';
import { buildSummary, type Summary } from './summary-job';

/** Plain JSON, so that it can go to a thread or to another machine. Paths are absolute. */
export type Job = { output: string; settings: Settings; force: boolean } & Task;

/** `name` is the input's path from where the build looked for it, and so the same on any machine. */
export type Task = { kind: 'model'; path: string; name: string } | ({ kind: 'summary' } & Summary);

export interface JobOutcome {
  /** The file name of its record. */
  record: string;
  /** True when the record was there already. */
  reused: boolean;
}

/** Does a job, unless its record and all of its files are there. The same job always writes the same bytes. */
export default async function runJob(job: Job): Promise<JobOutcome> {
  const { output, settings, force, ...task } = job;
  const store = new Store(output);
  try {
    const content = task.kind === 'model' ? [task.name, await hashFile(task.path)] : task;
    const record = hashOf(JSON.stringify([version, settings, content])) + '.job';
    const earlier = force ? null : await readRecord(store, record).catch(() => null);
    const reused =
      earlier !== null &&
      (task.kind !== 'model' || areUnchanged(task.path, earlier.references)) &&
      earlier.regions.flatMap(listFiles).every((name) => store.has(name));
    if (!reused) store.replace(join(store.workFolder, record), JSON.stringify(await perform(task, settings, store)));
    return { record, reused };
  } catch (cause) {
    throw new FileError(nameJob(job), cause);
  }
}

/** The path that its failure is reported under. */
export function nameJob(job: Job): string {
  return job.kind === 'model' ? job.path : job.output;
}

async function perform(task: Task, settings: Settings, store: Store): Promise<JobRecord> {
  if (task.kind === 'summary') {
    return { regions: [await buildSummary(task, settings, store)], parts: [], warnings: [], references: {} };
  }
  const surroundings = new Surroundings(task.path, settings);
  const built = await buildModel(task.path, surroundings, store);
  return { ...built, warnings: [...surroundings.warnings], references: surroundings.references };
}
