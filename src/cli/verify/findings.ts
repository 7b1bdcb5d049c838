export const CHECKS = ['files', 'bounds', 'cracks', 'errors', 'normals', 'stretch'] as const;
export type Check = (typeof CHECKS)[number];

export interface Fault {
  check: Check;
  /** Names the file. */
  message: string;
}

export class Findings {
  readonly faults: Fault[] = [];
  /** How many things each check has looked at. */
  readonly counts = Object.fromEntries(CHECKS.map((check) => [check, 0])) as Record<Check, number>;

  expect(check: Check, isMet: boolean, message: string): void {
    this.counts[check]++;
    if (!isMet) this.faults.push({ check, message });
  }
}
