import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { PartRow } from '../../levels/tileset/format';
import type { References } from '../read/surroundings';
import type { BuiltRegion } from '../write/built-region';
import type { Store } from '../write/store';

/** What a job leaves in the output folder, under a name made of all that it depends on. */
export interface JobRecord {
  regions: BuiltRegion[];
  parts: PartRow[];
  warnings: string[];
  references: References;
}

export async function readRecord(store: Store, record: string): Promise<JobRecord> {
  return JSON.parse(await readFile(join(store.workFolder, record), 'utf8')) as JobRecord;
}
