import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import type { PartRow } from '../levels/tileset/format';
import { toPrintable } from './errors';
import { findInputs, type InputFile } from './find-inputs';
import { gather } from './gather';
import type { Task } from './jobs/job';
import { listRecordFiles, readRecord, type JobRecord } from './jobs/job-record';
import { mayTouch } from './jobs/outline-job';
import { createInlineRunner, createThreadRunner } from './jobs/runner';
import type { Seam } from './jobs/seam-job';
import type { Summary } from './jobs/summary-job';
import { describeBuild, type BuildReport } from './report';
import { resolveSettings, type Settings } from './settings';
import { listRegions, type BuiltRegion } from './write/built-region';
import { Store } from './write/store';
import { checkOutput, tidy } from './write/tidy';
import { writeIndex } from './write/write-index';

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
}

/** Turns model files, and folders of them, into one tileset. When it fails, an earlier one stays whole. */
export async function build(inputs: string | readonly string[], options: BuildOptions): Promise<BuildReport> {
  const startMs = performance.now();
  const { threads = availableParallelism(), queue, force = false, onProgress } = options;
  if (!options.output) throw new RangeError('output must name a folder');
  if (!(Number.isInteger(threads) && threads >= 0))
    throw new RangeError(`threads must be a whole number, not ${threads}`);
  const settings = resolveSettings(options);
  const store = new Store(resolve(options.output));
  await checkOutput(store);
  const files = await findInputs([inputs].flat(), store.folder);
  const runner = queue
    ? await (await import('./jobs/queue')).createQueueRunner(queue)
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
    const { record: name, reused } = await runner.run({
      task,
      output: store.folder,
      settings,
      force,
      threads: threadsPerJob,
    });
    const record = readRecord(store, name);
    for (const file of [name, ...listRecordFiles(record)]) used.add(file);
    if (reused) reusedJobs++;
    jobs.done++;
    onProgress?.({ ...jobs });
    return record;
  };
  const summarize = async (summary: Summary): Promise<BuiltRegion | undefined> =>
    (await run({ kind: 'summary', ...summary })).regions![0];

  try {
    const isAlone = files.length === 1;
    const seams = isAlone ? [] : await findSeams(files, run);
    const models = await Promise.all(
      files.map(async (file, at) => {
        const {
          regions = [],
          parts = [],
          warnings = [],
        } = await run({ kind: 'model', ...file, seam: seams[at], isAlone });
        const root = await gather(regions, { settings, summarize, isWhole: isAlone });
        return { ...file, parts, warnings, root };
      }),
    );
    const parts = numberParts(models);
    const roots = models.map((model) => model.root);
    const root = await gather(roots, { settings, summarize, isWhole: true });
    const published = writeIndex(root, { partKey: settings.partKey, parts }, store);
    await tidy(store, published, used);
    const warnings = models.flatMap(({ name, warnings }) =>
      warnings.map((warning) => toPrintable(`${name}: ${warning}`)),
    );
    const { partKey } = settings;
    if (partKey && !parts.some(({ extras }) => extras && Object.hasOwn(extras, partKey))) {
      warnings.push(`no node has "${partKey}" in its extras, so no part has an id`);
    }
    return {
      ...describeBuild(root, store, published),
      inputs: files.length,
      parts: parts.length,
      jobs: jobs.total,
      reusedJobs,
      seconds: (performance.now() - startMs) / 1000,
      warnings,
    };
  } finally {
    await runner.close();
  }
}

/** For each file, where its surfaces go on in other files. */
async function findSeams(files: InputFile[], run: (task: Task) => Promise<JobRecord>): Promise<(Seam | undefined)[]> {
  const outlines = await Promise.all(files.map(async (file) => (await run({ kind: 'outline', ...file })).outline));
  const present = outlines.filter((outline) => outline !== undefined);
  return Promise.all(
    outlines.map(async (outline) => {
      const neighbours = outline ? present.filter((other) => other !== outline && mayTouch(outline, other)) : [];
      return outline && neighbours.length > 0 ? (await run({ kind: 'seam', outline, neighbours })).seam : undefined;
    }),
  );
}

/** Joins the inputs' parts into one table, and tells each region where its own begin. */
function numberParts(models: (InputFile & { parts: PartRow[]; root: BuiltRegion })[]): PartRow[] {
  if (models.length === 1) return models[0].parts;
  const table: PartRow[] = [];
  for (const { name, parts, root } of models) {
    const firstPart = table.push({ name, parent: -1 });
    for (const part of parts) table.push({ ...part, parent: part.parent + firstPart });
    for (const region of listRegions(root)) region.firstPart = firstPart;
  }
  return table;
}
