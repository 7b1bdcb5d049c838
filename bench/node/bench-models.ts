import { savePicture } from '../../scripts/save-picture';
import type { SizeReport } from '../models/report-model';
import { reportFailure, saveResults } from './results';
import type { Session } from './session';
import { formatNumber, startTable, type Column } from './table';

/** Prints the picture check of each model at each size, and saves its contact sheet. */
export async function benchModels(session: Session, files: string[]): Promise<void> {
  console.log('\n## models\n');
  const columns: Column<SizeReport & { file: string }>[] = [
    ['Model', Math.max(...files.map((file) => file.length)), (row) => row.file],
    ['Size, px', 0, (row) => String(row.sizePx)],
    ['Off, %: environment / none', 0, (row) => row.offPercent.map((percent) => formatNumber(percent, 1)).join(' / ')],
    ['Check', 0, (row) => (row.passes ? 'pass' : 'FAIL')],
    ['Triangles', 0, (row) => formatNumber(row.triangles)],
    ['Source', 7, (row) => formatNumber(row.sourceTriangles)],
    ['Cheapest plain (kit / plain)', 0, formatCheapestPlain],
  ];
  const printRow = startTable(columns);

  const benchModel = async (file: string): Promise<void> => {
    const { sizes, contactSheet } = await session.inPage((page) =>
      page.evaluate((file) => window.bench.reportModel(file), file),
    );
    for (const size of sizes) printRow({ file, ...size });
    const name = `models/${file.replace(/\.\w+$/, '').replace(/[/ ]/g, '-')}`;
    savePicture(`bench/${name}`, contactSheet);
    saveResults(session, name, { file, sizes });
    if (!sizes.every(({ passes }) => passes)) process.exitCode = 1;
  };
  for (const file of files) await benchModel(file).catch((error) => reportFailure(file, error));
}

function formatCheapestPlain({ triangles, cheapestPlainTriangles: plain }: SizeReport): string {
  return plain ? `${formatNumber(plain)} (${formatNumber(triangles / plain, 2)})` : '';
}
