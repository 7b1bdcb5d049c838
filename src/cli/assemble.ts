import type { PartRow } from '../formats/tileset/format';
import { toPrintable } from './errors';
import type { InputFile } from './find-inputs';
import { gather, type Gathering } from './gather';
import type { Task } from './jobs/task';
import type { JobRecord } from './jobs/job-record';
import { mayTouch } from './jobs/outline-job';
import type { Seam } from './jobs/seam-job';
import type { Settings } from './settings';
import { listRegions, type BuiltRegion } from './write/built-region';

type RunTask = (task: Task) => Promise<JobRecord>;

/** The plan of a build: find where the files meet, make each one's levels, then those above them. */
export async function assemble(
  files: InputFile[],
  settings: Settings,
  run: RunTask,
): Promise<{ root: BuiltRegion; parts: PartRow[]; warnings: string[] }> {
  const isAlone = files.length === 1;
  const summarize: Gathering['summarize'] = async (summary) => (await run({ kind: 'summary', ...summary })).regions![0];
  const seams = isAlone ? [] : await findSeams(files, run);
  const models = await Promise.all(
    files.map(async (file, at) => {
      const {
        regions = [],
        parts = [],
        warnings = [],
      } = await run({ kind: 'model', ...file, seam: seams[at], isAlone });
      return { ...file, parts, warnings, root: await gather(regions, { settings, summarize, isWhole: isAlone }) };
    }),
  );
  const parts = numberParts(models);
  const roots = models.map(({ root }) => root);
  const root = await gather(roots, { settings, summarize, isWhole: true });

  const warnings = models.flatMap(({ name, warnings }) => warnings.map((text) => toPrintable(`${name}: ${text}`)));
  const { partKey } = settings;
  if (partKey && !parts.some(({ extras }) => extras && Object.hasOwn(extras, partKey))) {
    warnings.push(`no node has "${partKey}" in its extras, so no part has an id`);
  }
  return { root, parts, warnings };
}

/** For each file, where its surfaces go on in other files. */
async function findSeams(files: InputFile[], run: RunTask): Promise<(Seam | undefined)[]> {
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
