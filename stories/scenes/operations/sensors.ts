import type { LODPartInfo } from 'r3f-lod';

/** What a part's extras hold when it has a sensor, as a glTF node's would. */
export interface Sensor {
  measures: string;
  unit: string;
  low: number;
  high: number;
}

export interface Reading {
  text: string;
  color: string;
}

export const STATES: [name: string, color: string][] = [
  ['Normal', '#46c08a'],
  ['Warning', '#ffb82e'],
  ['Alarm', '#f0443a'],
];

/** Stands in for a live feed: each sensor drifts over its range at a pace of its own. Null for a part without one. */
export function read({ id, extras }: LODPartInfo): Reading | null {
  if (!('measures' in extras)) return null;
  const { measures, unit, low, high } = extras as unknown as Sensor;
  const phase = [...id].reduce((sum, letter) => (31 * sum + letter.charCodeAt(0)) % 997, 0);
  const share = (0.5 + 0.5 * Math.sin(2.4 * phase + performance.now() / (4000 + 5 * phase))) ** 3;
  const [, color] = STATES[Number(share > 0.55) + Number(share > 0.85)];
  return { text: `${measures} ${(low + share * (high - low)).toFixed(1)} ${unit}`, color };
}

export function describe({ extras }: LODPartInfo): string {
  const { measures, unit, low, high } = extras as Partial<Sensor>;
  return measures ? `Its sensor: ${measures}, from ${low} to ${high} ${unit}.` : 'It has no sensor of its own.';
}
