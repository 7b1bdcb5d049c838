import { join } from 'node:path';
import { FileError } from '../errors';
import { hashFile, hashOf } from '../hash';
import { areUnchanged, Surroundings } from '../read/surroundings';
import { version } from '../version';
import { Store } from '../write/store';
import { listRecordFiles, readRecord, type JobRecord } from './job-record';
import { buildModel } from './model-job';
import { buildOutline } from './outline-job';
import { findSeam } from './seam-job';
import { buildSummary } from './summary-job';
import { nameJob, type Job, type JobOutcome, type Task } from './task';

/** Does a job, unless its record and all of its files are there. The same job always writes the same bytes. */
export default async function runJob(job: Job): Promise<JobOutcome> {
  const { task, output, settings, force } = job;
  const store = new Store(output);
  try {
    const content = 'path' in task ? { ...task, path: await hashFile(task.path) } : task;
    const record = hashOf(JSON.stringify([version, settings, content])) + '.job';
    const reused = !force && isDone(task, record, store);
    if (!reused) store.replace(join(store.workFolder, record), JSON.stringify(await perform(job, store)));
    return { record, reused };
  } catch (cause) {
    throw new FileError(nameJob(job), cause);
  }
}

function isDone(task: Task, name: string, store: Store): boolean {
  let record: JobRecord;
  try {
    record = readRecord(store, name);
  } catch {
    return false;
  }
  const hasFiles = listRecordFiles(record).every((file) => store.has(file));
  return hasFiles && (!('path' in task) || areUnchanged(task.path, record.references!));
}

async function perform({ task, settings, threads }: Job, store: Store): Promise<JobRecord> {
  if (task.kind === 'seam') return { seam: findSeam(task.outline, task.neighbours, store) };
  if (task.kind === 'summary') return { regions: await buildSummary(task, settings, store) };
  const surroundings = new Surroundings(task.path, settings, { decodesImages: task.kind === 'model' });
  const built =
    task.kind === 'model'
      ? await buildModel(task, surroundings, store, threads)
      : { outline: await buildOutline(task.path, surroundings, store) };
  return { ...built, warnings: [...surroundings.warnings], references: surroundings.references };
}
