import type { ReactNode } from 'react';
import { MOST_SAMPLES } from '../history';

interface GraphProps {
  label: string;
  now: number | undefined;
  /** Oldest first. */
  values: number[];
  budget?: number;
  format(value: number): string;
}

const HEADROOM = 1.15;

/** A figure over time, from zero up, with its budget as a dashed line. */
export function Graph({ label, now, values, budget, format }: GraphProps): ReactNode {
  const top = HEADROOM * Math.max(...values, budget ?? 0) || 1;
  const start = MOST_SAMPLES - values.length;
  const line = values.map((value, at) => `${start + at},${(1 - value / top).toFixed(3)}`).join(' ');
  return (
    <figure className={budget && now! > budget ? 'lod-over' : ''}>
      <figcaption>
        {label}
        <output aria-label={label} aria-live="off">
          {now === undefined ? '–' : format(now)}
        </output>
      </figcaption>
      <svg viewBox={`0 0 ${MOST_SAMPLES - 1} 1`} preserveAspectRatio="none" aria-hidden>
        <polygon points={`${start},1 ${line} ${MOST_SAMPLES - 1},1`} />
        <polyline points={line} />
        {budget && <line x2={MOST_SAMPLES} y1={1 - budget / top} y2={1 - budget / top} />}
      </svg>
      {budget && <small>budget {format(budget)}</small>}
    </figure>
  );
}
