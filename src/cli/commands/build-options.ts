import { Option, type Command } from 'commander';
import { build, type BuildOptions } from '../build';
import type { BuildReport } from '../report';
import { DEFAULT_SETTINGS as DEFAULTS, TEXTURE_FORMATS } from '../settings';
import { hideProgress, showProgress } from '../terminal';
import { parseNumber } from './parse-number';

/** Those that `build` and `view` share. */
export function addBuildOptions(command: Command): Command {
  return command
    .addOption(new Option('--up <axis>', "the inputs' up axis").choices(['y', 'z']).default(DEFAULTS.up))
    .option('--scale <factor>', 'multiply all lengths, such as 0.001 for millimetres', parseNumber)
    .option('--part-key <field>', "the field of a node's extras that holds its id")
    .option('--ratios <list>', 'only mesh levels, at these shares of the triangles: 0.5,0.25', (list) =>
      list.split(',').map(parseNumber),
    )
    .option('--max-error <length>', 'make no level with a larger error', parseNumber)
    .option('--tile-triangles <count>', 'split a region that has more', parseNumber, DEFAULTS.tileTriangles)
    .option(
      '--crease-angle <degrees>',
      'smooth OBJ, STL and PLY without normals up to this',
      parseNumber,
      DEFAULTS.creaseAngle,
    )
    .addOption(
      new Option('--texture-format <format>', 'for shrunk images; ktx2 is for all')
        .choices(TEXTURE_FORMATS)
        .default(DEFAULTS.textureFormat),
    )
    .option('--no-bake', 'make no proxies and no impostors')
    .option('--allow-missing-textures', 'leave out textures and MTL files that cannot be read')
    .option('--threads <count>', 'jobs at once (default: all cores)', parseNumber)
    .option('--queue <url>', 'send the jobs to workers through Redis: redis://host:6379')
    .option('--force', 'do every job again');
}

/** Progress and warnings go to standard error. */
export async function buildInTerminal(inputs: string[], options: BuildOptions): Promise<BuildReport> {
  if (options.queue && process.stderr.isTTY) console.error('The jobs wait until an `r3f-lod worker` takes them.');
  const onWait = (reason: string): void => console.error(`${reason}. Waiting.`);
  const report = await build(inputs, { ...options, onProgress: showProgress, onWait }).finally(hideProgress);
  for (const warning of report.warnings) console.error(`Warning: ${warning}`);
  return report;
}
