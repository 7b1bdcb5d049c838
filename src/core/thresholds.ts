import type { Metric } from './region';

/** With one of these, each child or URL is an authored level, finest first. */
export interface ThresholdProps {
  /** Each level's least `radius / (distance x tan(fov / 2))`, falling. Below the last, nothing is drawn. */
  coverage?: readonly number[];
  /** Each level's error in model units, rising. */
  geometricErrors?: readonly number[];
  /** The distance at which each level starts, rising, as in drei's `Detailed`. */
  distances?: readonly number[];
}

export interface AuthoredThresholds {
  prop: keyof ThresholdProps;
  metric: Metric;
  levelCount: number;
  /** One longer than `levelCount` when the object vanishes past the last level. */
  thresholds: number[];
}

const MOST_LEVELS = 100;

/** Checks the props and puts them in the one form that selection uses. Null when none is given. */
export function readThresholds(props: ThresholdProps): AuthoredThresholds | null {
  const given = (['coverage', 'geometricErrors', 'distances'] as const).filter((name) => props[name] !== undefined);
  if (given.length === 0) return null;
  if (given.length > 1) throw new RangeError(`r3f-lod: <ScreenLOD> has both ${given.join(' and ')}. Keep one.`);

  const prop = given[0];
  const values = props[prop]!;
  const falling = prop === 'coverage';
  const inOrder = (value: number, at: number): boolean =>
    typeof value === 'number' &&
    value >= 0 &&
    (at === 0 || (falling ? value <= values[at - 1] : value >= values[at - 1]));
  if (!(values.length > 0 && values.length <= MOST_LEVELS && values.every(inOrder))) {
    throw new RangeError(
      `r3f-lod: ${prop} must be 1 to ${MOST_LEVELS} numbers, 0 or more, in ${falling ? 'falling' : 'rising'} order, ` +
        `not [${String(values)}]. List the finest level first.`,
    );
  }

  const levelCount = values.length;
  if (falling) {
    const thresholds = [0, ...values.map((coverage) => 1 / coverage)];
    if (values[levelCount - 1] === 0) thresholds.pop();
    return { prop, metric: 'inverseCoverage', levelCount, thresholds };
  }
  return { prop, metric: prop === 'distances' ? 'distance' : 'error', levelCount, thresholds: [0, ...values.slice(1)] };
}
