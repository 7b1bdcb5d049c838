import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import type { World } from '../world/world';
import { BYTES_PER_MB } from '../render/device-memory';
import { useHistory } from './history';
import { TileFigures } from './TileFigures';
import { formatCount, formatNumber } from './ui/format';
import { Graph } from './ui/Graph';
import { levelColor } from './views/palette';

const LEAST_COLUMNS = 6;

export function Figures({ world }: { world: World }): ReactNode {
  const { stats, budget, pixelError } = useStore(world.store);
  const samples = useHistory(world);
  const { triangles, sourceTriangles, effectivePixelError, excessTriangles } = stats;
  const savedPercent = sourceTriangles && Math.floor(1000 * Math.max(0, 1 - triangles / sourceTriangles)) / 10;
  const funnel = [
    ['All', stats.objects],
    ['In the frustum', stats.objectsInFrustum],
    ['Not hidden, drawn', stats.objectsDrawn],
  ] as const;

  return (
    <>
      <div className="lod-headline">
        <p>
          <b className="lod-good">{savedPercent}%</b>
          of {formatCount(sourceTriangles)} triangles saved
        </p>
        <p>
          <b className={effectivePixelError > pixelError ? 'lod-busy' : ''}>{formatNumber(effectivePixelError)} px</b>
          {effectivePixelError > pixelError ? 'error, raised by a budget' : 'error at most'}
        </p>
      </div>
      {excessTriangles > 0 && (
        <p className="lod-warning">
          Even the coarsest levels are {formatCount(excessTriangles)} triangles over budget.
        </p>
      )}
      <div className="lod-graphs">
        <Graph
          label="Frame"
          now={samples.at(-1)?.frameMs}
          values={samples.map((sample) => sample.frameMs)}
          budget={budget.fps && 1000 / budget.fps}
          format={(ms) => `${formatNumber(ms)} ms`}
        />
        <Graph
          label="Triangles"
          now={triangles}
          values={samples.map((sample) => sample.triangles)}
          budget={budget.triangles}
          format={formatCount}
        />
        <Graph label="Draws" now={stats.draws} values={samples.map((sample) => sample.draws)} format={formatCount} />
        <Graph
          label="Memory"
          now={stats.memoryBytes}
          values={samples.map((sample) => sample.memoryBytes)}
          budget={budget.memoryMB && budget.memoryMB * BYTES_PER_MB}
          format={(bytes) => `${formatNumber(bytes / BYTES_PER_MB)} MB`}
        />
      </div>
      <h4>Objects</h4>
      {funnel.map(([label, count]) => (
        <div key={label} className="lod-bar">
          <span>{label}</span>
          <i style={{ backgroundSize: `${(100 * count) / (stats.objects || 1)}%` }} />
          <output aria-label={label} aria-live="off">
            {formatCount(count)}
          </output>
        </div>
      ))}
      {stats.streaming && <TileFigures streaming={stats.streaming} />}
      <h4>By level, finest first</h4>
      <Histogram counts={stats.objectsByLevel} />
    </>
  );
}

function Histogram({ counts }: { counts: number[] }): ReactNode {
  const most = Math.max(1, ...counts);
  return (
    <ol className="lod-histogram">
      {Array.from({ length: Math.max(LEAST_COLUMNS, counts.length) }, (_none, level) => {
        const count = counts[level] ?? 0;
        return (
          <li key={level} aria-label={`Level ${level}: ${count} objects`}>
            {count > 0 && formatCount(count)}
            <i style={{ height: 2 + (24 * count) / most, background: levelColor(level) }} />
            <small>{level}</small>
          </li>
        );
      })}
    </ol>
  );
}
