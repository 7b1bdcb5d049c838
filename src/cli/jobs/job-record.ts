import type { PartRow } from '../../formats/tileset/format';
import type { References } from '../read/surroundings';
import { listFiles, type BuiltRegion } from '../write/built-region';
import type { Store } from '../write/store';
import type { Outline } from './outline-job';
import type { Seam } from './seam-job';

/** What a job leaves in the output folder, under a name made of all that it depends on. */
export interface JobRecord {
  outline?: Outline;
  seam?: Seam;
  regions?: BuiltRegion[];
  parts?: PartRow[];
  warnings?: string[];
  references?: References;
}

export function readRecord(store: Store, name: string): JobRecord {
  return JSON.parse(new TextDecoder().decode(store.get(name))) as JobRecord;
}

export function listRecordFiles({ outline, seam, regions = [] }: JobRecord): string[] {
  const points = [outline?.edges, seam?.from, seam?.to, ...regions.map(({ border }) => border)];
  return [...points.filter((name) => name !== undefined), ...regions.flatMap(listFiles)];
}
