import { useEffect, useState, type ReactNode } from 'react';
import type { LODSwitch } from '../world/switch-event';
import type { World } from '../world/world';
import { useRefresh } from './frames';
import { nameOf } from './inspect/target';
import { formatNumber } from './ui/format';

const MOST_KEPT = 500;
const MOST_SHOWN = 8;

/** It holds the object's name and not the object, which may be unmounted. */
type Entry = Omit<LODSwitch, 'object'> & { name: string; seconds: number };

/** The latest switches, oldest first. The array is changed in place. */
export function useSwitchLog(world: World): Entry[] {
  const [log] = useState<Entry[]>([]);
  useEffect(() => {
    const note = ({ object, ...change }: LODSwitch): void => {
      const reason = world.views.selector.rule.forceLevel === undefined ? change.reason : 'forced';
      log.push({ seconds: world.clock.now, name: nameOf(object), ...change, reason });
      // In bulk, since a camera jump may bring thousands in one frame.
      if (log.length >= 2 * MOST_KEPT) log.splice(0, MOST_KEPT);
    };
    world.switchListeners.add(note);
    return () => void world.switchListeners.delete(note);
  }, [world, log]);
  return log;
}

export function SwitchLog({ world, log }: { world: World; log: Entry[] }): ReactNode {
  const refresh = useRefresh(world);
  if (log.length === 0) return <p className="lod-hint">No switch yet. Move the camera, or change the pixel error.</p>;
  const clear = (): void => {
    log.length = 0;
    refresh();
  };
  return (
    <>
      <table aria-label="Latest switches">
        <thead>
          <tr>
            {['Object', 'Level', 'Reason', 'Distance', 'px'].map((title) => (
              <th key={title}>{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {log
            .slice(-MOST_SHOWN)
            .reverse()
            .map(({ name, instanceId, from, to, reason, distance, pixelError }, row) => (
              <tr key={row}>
                <td className="lod-name">{instanceId === undefined ? name : `${name} #${instanceId}`}</td>
                <td>{`${from} → ${to}`}</td>
                <td>{reason}</td>
                <td>{formatNumber(distance)}</td>
                <td>{pixelError === null ? '–' : formatNumber(pixelError)}</td>
              </tr>
            ))}
        </tbody>
      </table>
      <div className="lod-buttons">
        <button onClick={clear}>Clear</button>
        <button onClick={() => download(log.slice(-MOST_KEPT))}>
          Export the last {Math.min(log.length, MOST_KEPT)}
        </button>
      </div>
    </>
  );
}

function download(entries: Entry[]): void {
  const href = `data:application/json,${encodeURIComponent(JSON.stringify(entries, null, 2))}`;
  Object.assign(document.createElement('a'), { href, download: 'lod-switches.json' }).click();
}
