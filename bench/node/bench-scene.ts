import { savePicture } from '../../scripts/save-picture';
import type { SceneRequest, SetupResult } from '../page/run-setup';
import type { ViewResult } from '../page/time-view';
import { SETUPS_ON_WEBGPU, type SetupName } from '../setups';
import { compareWithReference, findReferences } from './references';
import { reportFailure, saveResults } from './results';
import type { Session } from './session';
import { formatNumber, startTable, type Column } from './table';

type Row = Omit<SetupResult, 'views'> &
  Omit<ViewResult, 'picture'> & { setup: SetupName; offPercent: number; worstBlockPercent: number };

const COLUMNS: Column<Row>[] = [
  ['Set-up', 19, (row) => row.setup],
  ['View', 8, (row) => row.view],
  ['Frame, ms (n)', 0, (row) => `${formatNumber(row.frameMs)} (${row.frames})`],
  ['Main, ms (n)', 0, (row) => `${formatNumber(row.mainThreadMs, 1)} (${row.mainThreadFrames})`],
  ['Triangles', 10, (row) => formatNumber(row.triangles)],
  ['Draws', 7, (row) => formatNumber(row.draws)],
  ['Off, %', 0, (row) => formatNumber(row.offPercent, 2)],
  ['Worst block, %', 0, (row) => formatNumber(row.worstBlockPercent)],
  ['Heap, MB', 0, (row) => formatNumber(row.heapBytes / 2 ** 20)],
  ['Settle, s', 0, (row) => formatNumber(row.settleMs / 1000, 1)],
  ['Longest task, ms', 0, (row) => (row.longestTaskMs ? formatNumber(row.longestTaskMs) : '< 50')],
];

/** Prints a row for each set-up and view of one scene, and saves the figures and the pictures. */
export async function benchScene(session: Session, request: SceneRequest, setups: SetupName[]): Promise<void> {
  const folder = request.small ? `${request.scene}-small` : request.scene;
  console.log(`\n## ${folder}\n`);
  const printRow = startTable(COLUMNS);

  const benchSetup = async (setup: SetupName): Promise<void> => {
    const result = await session.inPage(
      (page) => page.evaluate((args) => window.bench.runSetup(...args), [request, setup] as const),
      SETUPS_ON_WEBGPU.includes(setup),
    );
    const references = await findReferences(session, request, result, setup === 'plain');
    const { views, ...ofSetup } = result;
    for (const [at, { picture, ...ofView }] of views.entries()) {
      const name = `${folder}/${ofView.view}-${setup}`;
      const off = await compareWithReference(savePicture(`bench/${name}`, picture), references[at]);
      const row = { setup, ...ofSetup, ...ofView, offPercent: off.percentOfFrame, worstBlockPercent: off.percentOfWorstBlock };
      printRow(row);
      saveResults(session, name, { ...row, antialias: request.antialias });
    }
  };
  for (const setup of setups) await benchSetup(setup).catch((error) => reportFailure(setup, error));
}
