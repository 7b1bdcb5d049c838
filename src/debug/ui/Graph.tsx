import type { ReactNode } from 'react';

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
  // A peak far over the budget is cut off, or the budget's line would lie on the floor.
  const peak = Math.min(Math.max(...values, budget ?? 0), Math.max(2 * (budget ?? Infinity), now ?? 0));
  const top = HEADROOM * peak || 1;
  const width = Math.max(1, values.length - 1);
  const line = values.map((value, at) => `${at},${Math.max(0, 1 - value / top).toFixed(3)}`).join(' ');
  return (
    <figure className={budget && now! > budget ? 'lod-over' : ''}>
      <figcaption>
        {label}
        <output aria-label={label} aria-live="off">
          {now === undefined ? '–' : format(now)}
        </output>
      </figcaption>
      <svg viewBox={`0 0 ${width} 1`} preserveAspectRatio="none" aria-hidden>
        <polygon points={`0,1 ${line} ${values.length - 1},1`} />
        <polyline points={line} />
        {budget && <line x2={width} y1={1 - budget / top} y2={1 - budget / top} />}
      </svg>
      {budget && <small>budget {format(budget)}</small>}
    </figure>
  );
}
