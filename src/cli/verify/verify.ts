import { basename, dirname, join, resolve } from 'node:path';
import { listRegions } from '../write/built-region';
import { INDEX_NAME, WORK_FOLDER } from '../write/store';
import { checkRegion } from './check-region';
import { writeContactSheet } from './contact-sheet';
import { Findings, type Check, type Fault } from './findings';
import { loadTileset } from './load-tileset';
import { findSeams } from './seams';

export interface VerifyOptions {
  /** Where the PNG goes, or false for none. By default it is `.r3f-lod/contact-sheet.png` in the folder. */
  contactSheet?: string | false;
  onProgress?: (progress: { done: number; total: number }) => void;
}

export interface VerifyReport {
  /** Empty when all is well. While files are missing or changed, nothing else is checked. */
  faults: Fault[];
  /** How many things each check looked at. */
  checked: Record<Check, number>;
  /** Its path, when one was written. */
  contactSheet?: string;
}

/** Checks what `build` wrote, from its files alone. Throws only when there is no tileset to check. */
export async function verify(output: string, options: VerifyOptions = {}): Promise<VerifyReport> {
  const folder = resolve(basename(output) === INDEX_NAME ? dirname(output) : output);
  const { contactSheet = join(folder, WORK_FOLDER, 'contact-sheet.png'), onProgress } = options;
  const findings = new Findings();
  const report = { faults: findings.faults, checked: findings.counts };
  const { root, judged = false } = loadTileset(folder, findings);
  if (findings.faults.length > 0) return report;

  const seams = await findSeams(root);
  const regions = listRegions(root);
  for (const [done, region] of regions.entries()) {
    onProgress?.({ done, total: regions.length });
    await checkRegion(region, seams.get(region)!, judged, findings);
  }
  if (!contactSheet) return report;
  await writeContactSheet(root, contactSheet);
  return { ...report, contactSheet: resolve(contactSheet) };
}
