import { Command } from 'commander';
import { toPrintable } from '../errors';
import { hideProgress, printTable, showProgress } from '../terminal';
import { CHECKS } from '../verify/findings';
import type { VerifyOptions, VerifyReport } from '../verify/verify';

const MOST_FAULTS_SHOWN = 20;

export const verifyCommand = new Command('verify')
  .description('check a built tileset, and picture each level beside its source')
  .argument('<dir>', 'the output of build')
  .option('--contact-sheet <png>', 'where the picture goes (default: <dir>/.r3f-lod/contact-sheet.png)')
  .option('--no-contact-sheet', 'write no picture')
  .option('--json', 'print the report as JSON')
  .action(async (folder: string, { json, contactSheet }: VerifyOptions & { json?: boolean }) => {
    const { verify } = await import('../verify/verify');
    const report = await verify(folder, { contactSheet, onProgress: showProgress }).finally(hideProgress);
    if (json) console.log(JSON.stringify(report, null, 2));
    else printReport(report);
    if (report.faults.length > 0) process.exitCode = 1;
  });

function printReport({ faults, checked, contactSheet }: VerifyReport): void {
  const rows = CHECKS.map((name) => [name, checked[name], faults.filter(({ check }) => check === name).length]);
  printTable(['Check', 'Checked', 'Faults'], rows);
  for (const { message } of faults.slice(0, MOST_FAULTS_SHOWN)) console.error(toPrintable(message));
  if (faults.length > MOST_FAULTS_SHOWN)
    console.error(`And ${faults.length - MOST_FAULTS_SHOWN} more; --json lists all.`);
  if (contactSheet) console.log(`\nContact sheet: ${contactSheet}`);
}
