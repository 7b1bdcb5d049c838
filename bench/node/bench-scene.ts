import { savePicture } from '../../scripts/save-picture';
import { CASES } from '../cases';
import type { SceneRequest, SetupResult } from '../page/run-setup';
import type { Timing, ViewResult } from '../page/time-view';
import { SETUPS_ON_WEBGPU, type SetupName } from '../setups';
import { compareWithReference, findReferences } from './references';
import { reportFailure, saveResults } from './results';
import type { Session } from './session';
import { formatNumber, startTable, type Column } from './table';

type Row = Omit<SetupResult, 'views'> &
  Omit<ViewResult, 'picture'> & { setup: SetupName; offPercent?: number; worstBlockPercent?: number };

const formatTiming = (timing: Timing | undefined, decimals: number): string =>
  timing ? `${formatNumber(timing.medianMs, decimals)} (${timing.frames})` : '';
const formatTask = (ms: number): string => (ms < 50 ? '< 50' : formatNumber(ms));

function listColumns({ scene }: SceneRequest): Column<Row>[] {
  const { hasShadows, isTooLargeForReference } = CASES[scene];
  const columns: (Column<Row> | false | undefined)[] = [
    ['Set-up', 19, (row) => row.setup],
    ['View', 8, (row) => row.view],
    ['Main, ms (n)', 0, (row) => formatTiming(row.mainThread, 2)],
    ['Draws', 6, (row) => formatNumber(row.draws)],
    ['Programs', 0, (row) => formatNumber(row.programs)],
    ['Uploads, kB', 0, (row) => formatNumber(row.uploadedBytes / 1000)],
    ['Triangles', 11, (row) => formatNumber(row.triangles)],
    hasShadows && ['In shadow pass', 0, (row) => formatNumber(row.shadowTriangles)],
    !isTooLargeForReference && ['Off, %', 0, (row) => formatNumber(row.offPercent, 2)],
    !isTooLargeForReference && ['Worst block, %', 0, (row) => formatNumber(row.worstBlockPercent)],
    ['Frame, ms (n)', 0, (row) => formatTiming(row.wholeFrame, 0)],
    ['Heap, MB', 0, (row) => formatNumber(row.heapBytes / 2 ** 20)],
    isTooLargeForReference && ['Bytes a copy', 0, (row) => formatNumber(row.heapBytes / row.sceneCopies)],
    ['Mount, s', 0, (row) => formatNumber(row.mountMs / 1000, 2)],
    ['Settle, s', 0, (row) => formatNumber(row.settleMs / 1000, 1)],
    ['Longest task, ms', 0, (row) => `${formatTask(row.longestMountTaskMs)} / ${formatTask(row.longestBuildTaskMs)}`],
  ];
  return columns.filter((column) => !!column);
}

/** Prints a row for each set-up and view of one scene, and saves the figures and the pictures. */
export async function benchScene(session: Session, request: SceneRequest, setups: SetupName[]): Promise<void> {
  const folder = request.small ? `${request.scene}-small` : request.scene;
  let printRow: ((row: Row) => void) | undefined;
  const startPrinting = ({ sceneCopies, sceneTriangles }: Row): ((row: Row) => void) => {
    console.log(`\n## ${folder}: ${formatNumber(sceneCopies)} copies, ${formatNumber(sceneTriangles)} triangles\n`);
    return startTable(listColumns(request));
  };

  const benchSetup = async (setup: SetupName): Promise<void> => {
    const result = await session.inPage(
      (page) => page.evaluate((args) => window.bench.runSetup(...args), [request, setup] as const),
      SETUPS_ON_WEBGPU.includes(setup),
    );
    const isCompared = !request.isMainOnly && !CASES[request.scene].isTooLargeForReference;
    const references = isCompared ? await findReferences(session, request, result, setup === 'plain') : [];
    const { views, ...ofSetup } = result;
    for (const [at, { picture, ...ofView }] of views.entries()) {
      const name = `${folder}/${ofView.view}-${setup}`;
      const path = picture && savePicture(`bench/${name}`, picture);
      const off = path && isCompared ? await compareWithReference(path, references[at]) : undefined;
      const row = {
        setup,
        ...ofSetup,
        ...ofView,
        offPercent: off?.percentOfFrame,
        worstBlockPercent: off?.percentOfWorstBlock,
      };
      (printRow ??= startPrinting(row))(row);
      saveResults(session, name, { ...row, antialias: request.antialias });
    }
  };
  for (const setup of setups) await benchSetup(setup).catch((error) => reportFailure(`${folder}, ${setup}`, error));
}
