import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { RESULTS_FOLDER, type Session } from './session';

/** A file for each result, beside its picture, so that a filtered run leaves the other results alone. */
export function saveResults({ machine }: Session, name: string, results: object): void {
  const json = JSON.stringify({ machine, date: new Date(), ...results }, null, 2);
  const path = `${RESULTS_FOLDER}/${name}.json`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, json);
}

/** The run goes on, and ends in failure. */
export function reportFailure(subject: string, error: Error): void {
  console.error(`${subject} failed: ${error.stack}`);
  process.exitCode = 1;
}
