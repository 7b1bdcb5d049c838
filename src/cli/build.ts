import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import type { PartRow } from '../levels/tileset/format';
import { toPrintable } from './errors';
import { findInputs, type InputFile } from './find-inputs';
import { gather } from './gather';
import type { Task } from './jobs/job';
import { readRecord, type JobRecord } from './jobs/job-record';
import { createInlineRunner, createThreadRunner } from './jobs/runner';
import type { Summary } from './jobs/summary-job';
import { describeBuild, type BuildReport } from './report';
import { resolveSettings, type Settings } from './settings';
import { listFiles, listRegions, type BuiltRegion } from './write/built-region';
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

  const used = new Set<string>();
  const jobs = { done: 0, total: 0 };
  let reusedJobs = 0;
  const run = async (task: Task): Promise<JobRecord> => {
    jobs.total++;
    onProgress?.({ ...jobs });
    const { record: name, reused } = await runner.run({ ...task, output: store.folder, settings, force });
    const record = await readRecord(store, name);
    for (const file of [name, ...record.regions.flatMap(listFiles)]) used.add(file);
    if (reused) reusedJobs++;
    jobs.done++;
    onProgress?.({ ...jobs });
    return record;
  };
  const summarize = async (summary: Summary): Promise<BuiltRegion> =>
    (await run({ kind: 'summary', ...summary })).regions[0];

  try {
    const models = await Promise.all(
      files.map(async (file) => {
        const { regions, parts, warnings } = await run({ kind: 'model', ...file });
        return { ...file, parts, warnings, root: await gather(regions, settings, summarize) };
      }),
    );
    const parts = numberParts(models);
    const root = await gather(
      models.map((model) => model.root),
      settings,
      summarize,
    );
    for (const name of writeIndex(root, { partKey: settings.partKey, parts }, store)) used.add(name);
    await tidy(store, used);
    const warnings = models.flatMap(({ name, warnings }) =>
      warnings.map((warning) => toPrintable(`${name}: ${warning}`)),
    );
    const { partKey } = settings;
    if (partKey && !parts.some(({ extras }) => extras && Object.hasOwn(extras, partKey))) {
      warnings.push(`no node has "${partKey}" in its extras, so no part has an id`);
    }
    return {
      ...describeBuild(root, store),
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
