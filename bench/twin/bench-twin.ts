import { reportFailure, saveResults } from '../node/results';
import type { Session } from '../node/session';
import { formatNumber, startTable } from '../node/table';
import type { PickResult } from './pick';
import type { RecolorResult } from './recolor';
import type { TwinRequest } from './run-twin';

const RUNS: Omit<TwinRequest, 'small'>[] = [
  { scene: 'million', setup: 'instanced-mesh' },
  { scene: 'million', setup: 'instanced-mesh', hasMeshTrees: true },
  { scene: 'million', setup: 'kit' },
  { scene: 'plant', setup: 'batched-mesh' },
  { scene: 'plant', setup: 'batched-mesh', hasMeshTrees: true },
  { scene: 'plant', setup: 'kit', recolors: true },
];

/** Prints what a pick costs in the kit and in its peers, then what recolouring parts adds to a frame. */
export async function benchTwin(session: Session, setups: string[], small: boolean): Promise<void> {
  console.log('\n## twin\n');
  const printPicks = startTable<PickResult & { scene: string; name: string }>([
    ['Scene', 7, (row) => row.scene],
    ['Set-up', 31, (row) => row.name],
    ['Pick, ms', 0, (row) => formatNumber(row.meanMs, 3)],
    ['Worst', 0, (row) => formatNumber(row.worstMs, 2)],
    ['Cold', 6, (row) => formatNumber(row.coldMeanMs, 3)],
    ['First', 0, (row) => formatNumber(row.firstMs, 1)],
    ['Hits, %', 0, (row) => formatNumber(100 * row.hitShare, 1)],
    ['Mean distance, m', 0, (row) => formatNumber(row.meanDistanceM, 2)],
  ]);
  const recolorings: RecolorResult[] = [];
  const benchRun = async (request: TwinRequest): Promise<void> => {
    const { scene, setup, hasMeshTrees } = request;
    const result = await session.inPage((page) => page.evaluate((request) => window.bench.runTwin(request), request));
    printPicks({ scene, name: hasMeshTrees ? `${setup} + three-mesh-bvh` : setup, ...result.picks });
    recolorings.push(...result.recolorings);
    saveResults(session, `twin/${scene}-${setup}${hasMeshTrees ? '-trees' : ''}`, result);
  };
  for (const run of RUNS.filter(({ setup }) => setups.length === 0 || setups.includes(setup)))
    await benchRun({ ...run, small }).catch((error) => reportFailure(`${run.scene} ${run.setup}`, error));

  if (recolorings.length === 0) return;
  console.log();
  const printRecoloring = startTable<RecolorResult>([
    ['Recolouring', 23, (row) => row.pattern],
    ['Parts a frame', 0, (row) => formatNumber(row.parts)],
    ['Still, ms', 0, (row) => formatNumber(row.stillMs, 2)],
    ['Recoloured, ms', 0, (row) => formatNumber(row.recoloredMs, 2)],
    ['Added, ms', 0, (row) => formatNumber(row.recoloredMs - row.stillMs, 2)],
  ]);
  recolorings.forEach(printRecoloring);
}
