import { useEffect, useRef, type ReactNode } from 'react';
import { Vector2 } from 'three';
import type { Handle } from '../../world/handle/handle';
import type { World } from '../../world/world';
import { useRefresh } from '../frames';
import { formatCount, formatNumber } from '../ui/format';
import { levelColor } from '../views/palette';
import { Atlases } from './Atlases';
import { explain } from './explain';
import { OwnProps } from './OwnProps';
import { findTarget, locate, type Located, type Target } from './target';
import { handleOf } from '../handle-of';

const MOST_NAMED = 3;

interface InspectorProps {
  world: World;
  target: Target | null;
  setTarget(target: Target | null): void;
}

export function Inspector({ world, target, setTarget }: InspectorProps): ReactNode {
  const refresh = useRefresh(world);
  const title = useRef<HTMLParagraphElement>(null);
  useEffect(() => void title.current?.closest('section')!.scrollIntoView({ block: 'nearest' }), [target]);
  const handle = target && handleOf(target.group);
  const located = handle && locate(target);
  return (
    <>
      {handle ? (
        <>
          <p ref={title} className="lod-subject">
            {target.title}
          </p>
          {located && <Levels world={world} located={located} />}
          <SlowPaths handle={handle} />
          <OwnProps key={target.group.uuid} handle={handle} onEdit={refresh} />
          {located && <Atlases region={located.region} />}
        </>
      ) : (
        <p className="lod-hint">Click an object to see its levels.</p>
      )}
      <div className="lod-buttons">
        <button onClick={() => setTarget(findTarget(world, new Vector2()))}>Inspect the middle of the view</button>
      </div>
    </>
  );
}

function Levels({ world, located }: { world: World; located: Located }): ReactNode {
  const { rows, reason } = explain(world, located);
  const { regionCount } = located.crowd.hierarchy;
  return (
    <>
      {located.region.index > 0 && <p className="lod-hint">One of the model's {regionCount} regions.</p>}
      <table aria-label="Levels">
        <thead>
          <tr>
            {['Level', 'Triangles', 'Error', 'px now', 'From'].map((title) => (
              <th key={title}>{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ kind, triangles, error, startsAt }, level) => (
            <tr key={level} aria-current={level === located.level}>
              <td>
                <i className="lod-swatch" style={{ background: levelColor(level) }} />
                {`${level} ${kind}`}
              </td>
              <td>{formatCount(triangles)}</td>
              {[error?.units, error?.px, startsAt].map((value, column) => (
                <td key={column}>{typeof value === 'number' ? formatNumber(value) : '–'}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <p>{reason}</p>
    </>
  );
}

/** What three draws by itself, with neither levels nor batching, by cause. */
function SlowPaths({ handle }: { handle: Handle }): ReactNode {
  const namesByCause = new Map<string, string[]>();
  for (const { mesh, name, object } of handle.content?.loose ?? []) {
    const cause = mesh ? mesh.refusal : 'it is not a plain mesh';
    if (cause && !namesByCause.get(cause)?.push(name || object.type)) namesByCause.set(cause, [name || object.type]);
  }
  return [...namesByCause].map(([cause, names]) => (
    <p key={cause} className="lod-warning">
      Slow path: three draws {names.slice(0, MOST_NAMED).join(', ')}
      {names.length > MOST_NAMED && ` and ${names.length - MOST_NAMED} more`} at full detail, as {cause}.
    </p>
  ));
}
