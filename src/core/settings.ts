export interface LODBudget {
  /** The most triangles a frame may draw for the main camera. */
  triangles?: number;
  /** Megabytes of geometry, textures and batches that streaming may fill. By default it follows the device. */
  memoryMB?: number;
  /** The frame rate to hold while the camera moves. */
  fps?: number;
}

export interface LODSettings {
  /** Largest error on screen, in CSS pixels. `0` draws the source. */
  pixelError: number;
  /** Width of the band in which a level is kept, as a share of the threshold. */
  hysteresis: number;
  /** Seconds that a switch takes; `0` switches at once. */
  fadeDuration: number;
  /** Limits that are met by raising the effective pixel error. */
  budget: LODBudget;
  /** Skips what is hidden behind other things. */
  occlusion: boolean;
  /** `'auto'` casts the coarsest level that is right to a shadow-map texel. */
  shadowLevel: 'auto' | 'coarsest';
}

/** A level's index, finest first, or either end. */
export type ForcedLevel = number | 'finest' | 'coarsest';

export const DEFAULT_SETTINGS: Readonly<LODSettings> = {
  pixelError: 1,
  hysteresis: 0.2,
  fadeDuration: 0.3,
  budget: {},
  occlusion: true,
  shadowLevel: 'auto',
};

interface Rule {
  accepts(value: unknown): boolean;
  expected: string;
}

const numberRule = (expected: string, accepts: (value: number) => boolean): Rule => ({
  accepts: (value) => typeof value === 'number' && accepts(value),
  expected,
});
const atLeastZero = (unit: string): Rule => numberRule(`${unit}, 0 or more`, (n) => n >= 0 && n < Infinity);
const aboveZero = numberRule('a number above 0', (n) => n > 0);

const RULES: Record<string, Rule | undefined> = {
  pixelError: atLeastZero('a number of pixels'),
  hysteresis: numberRule('a share from 0 up to, but not including, 1', (n) => n >= 0 && n < 1),
  fadeDuration: atLeastZero('a number of seconds'),
  opacity: numberRule('a number from 0 to 1', (n) => n >= 0 && n <= 1),
  duration: atLeastZero('a number of seconds'),
  budget: { accepts: (value) => typeof value === 'object' && value !== null, expected: 'like { triangles: 1e6 }' },
  'budget.triangles': aboveZero,
  'budget.memoryMB': aboveZero,
  'budget.fps': aboveZero,
  occlusion: { accepts: (value) => typeof value === 'boolean', expected: 'true or false' },
  shadowLevel: { accepts: (value) => value === 'auto' || value === 'coarsest', expected: "'auto' or 'coarsest'" },
  forceLevel: {
    accepts: (value) => value === 'finest' || value === 'coarsest' || (Number.isInteger(value) && Number(value) >= 0),
    expected: "an index from 0, 'finest' or 'coarsest'",
  },
};

/** Throws when a setting or prop is unknown, or is given and out of range. */
export function checkSetting(name: string, value: unknown): void {
  const rule = RULES[name];
  if (!rule) throw new RangeError(`r3f-lod: there is no setting named ${name}. Check its spelling.`);
  if (value !== undefined && !rule.accepts(value)) {
    throw new RangeError(`r3f-lod: ${name} must be ${rule.expected}, not ${String(value)}.`);
  }
}

/** The checked `changes`, ready to be spread over `current`. */
export function mergeSettings(current: LODSettings, changes: Partial<LODSettings>): Partial<LODSettings> {
  for (const [name, value] of Object.entries(changes)) checkSetting(name, value);
  for (const [name, value] of Object.entries(changes.budget ?? {})) checkSetting(`budget.${name}`, value);
  const merged: Partial<LODSettings> = Object.fromEntries(
    Object.entries(changes).map(([name, value]) => [name, value ?? DEFAULT_SETTINGS[name as keyof LODSettings]]),
  );
  return changes.budget ? { ...merged, budget: { ...current.budget, ...changes.budget } } : merged;
}
