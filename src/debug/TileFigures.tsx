import type { ReactNode } from 'react';
import type { LODStreamingStats } from '../core/store';
import { BYTES_PER_MB } from '../render/device-memory';
import { formatCount, formatNumber } from './ui/format';

export function TileFigures({ streaming }: { streaming: LODStreamingStats }): ReactNode {
  const { tiles, loading, failed, cacheBytes, budgetBytes, downloadedBytes, isMemoryLimited } = streaming;
  const inMB = (bytes: number): string => formatNumber(bytes / BYTES_PER_MB);
  const bars = [
    ['In memory', formatCount(tiles), tiles / (tiles + loading || 1)],
    ['Loading', formatCount(loading), loading / (tiles + loading || 1)],
    [`Cache, of ${inMB(budgetBytes)} MB`, inMB(cacheBytes), cacheBytes / budgetBytes],
    ['Downloaded, MB', inMB(downloadedBytes), 0],
  ] as const;
  return (
    <>
      <h4>Tiles</h4>
      {bars.map(([label, text, share]) => (
        <div key={label} className="lod-bar">
          <span>{label}</span>
          <i style={{ backgroundSize: `${100 * share}%` }} />
          <output aria-label={label} aria-live="off">
            {text}
          </output>
        </div>
      ))}
      {isMemoryLimited && <p className="lod-warning">The view needs more than the memory budget, and is coarser.</p>}
      {failed > 0 && <p className="lod-warning">Tiles that failed: {failed}. Coarser ones stand in.</p>}
    </>
  );
}
