import type { InputFile } from '../find-inputs';
import type { Settings } from '../settings';
import type { ModelTask } from './model-job';
import type { Outline } from './outline-job';
import type { Summary } from './summary-job';

/** Plain JSON, so that it can go to a thread or to another machine. Paths are absolute. */
export interface Job {
  task: Task;
  output: string;
  settings: Settings;
  force: boolean;
  /** How many it may use. The bytes do not depend on it. */
  threads: number;
}

export type Task =
  | ({ kind: 'outline' } & InputFile)
  | { kind: 'seam'; outline: Outline; neighbours: Outline[] }
  | ({ kind: 'model' } & ModelTask)
  | ({ kind: 'summary' } & Summary);

export interface JobOutcome {
  /** The file name of its record. */
  record: string;
  /** True when the record was there already. */
  reused: boolean;
}

/** The path that its failure is reported under. */
export function nameJob({ task, output }: Job): string {
  return 'path' in task ? task.path : output;
}
