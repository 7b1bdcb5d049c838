import { Command } from 'commander';
import type { BuildOptions } from '../build';
import type { BuildReport } from '../report';
import { formatBytes, printTable } from '../terminal';
import { addBuildOptions, buildInTerminal } from './build-options';

export const buildCommand = addBuildOptions(
  new Command('build').requiredOption('-o, --output <dir>', 'the folder that gets tileset.json'),
)
  .description('turn models into levels and tiles')
  .argument('<input...>', 'glTF, GLB, OBJ, STL or PLY files, or folders of them')
  .option('--json', 'print the report as JSON')
  .action(async (inputs: string[], { json, ...options }: BuildOptions & { json?: boolean }) => {
    const report = await buildInTerminal(inputs, options);
    if (json) console.log(JSON.stringify(report, null, 2));
    else printReport(report);
  });

function printReport(report: BuildReport): void {
  const { kinds, sourceTriangles, inputs, seconds, jobs, reusedJobs, bytes, firstPictureBytes } = report;
  printTable(
    ['Kind', 'Levels', 'Triangles', 'Size', 'Largest error'],
    kinds.map((row) => [row.kind, row.levels, row.triangles, formatBytes(row.bytes), String(row.largestError)]),
  );
  console.log(`
${sourceTriangles.toLocaleString('en')} triangles from ${inputs} ${inputs === 1 ? 'file' : 'files'} in ${seconds.toFixed(1)} s. Jobs: ${jobs - reusedJobs} done, ${reusedJobs} reused.
${formatBytes(bytes)} in all, ${formatBytes(firstPictureBytes)} for a first picture: ${report.tileset}`);
}
