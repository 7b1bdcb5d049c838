import type { Meta, StoryObj } from '@storybook/react-vite';
import { LODWorld, type LODPartInfo, type LODPartStyle } from 'r3f-lod';
import { LODDebugPanel } from 'r3f-lod/debug';
import { useEffect, useState, type ReactNode } from 'react';
import { Outdoors } from '../support/Outdoors';
import { Caption, Legend, Page, Progress } from '../support/Page';
import { useOwnStore, Viewport } from '../support/Viewport';
import { Grounds } from './operations/Grounds';
import { describe, read, STATES } from './operations/sensors';
import { PAINTS, section, UNCUT_M } from './operations/shapes';
import { HALL_SHELL, OFFICE_ROOF, STOREYS } from './operations/Site';
import { OVERVIEW, Twin } from './operations/Twin';

const GHOST: LODPartStyle = { opacity: 0.15, pickable: false };
const ALL = -1;

/** Takes away what lies above a storey, and ghosts what lies below. */
function isolate(storey: number): Record<string, LODPartStyle> {
  if (storey === ALL) return {};
  const styles = [...STOREYS, OFFICE_ROOF].map((id, at) => [id, at < storey ? GHOST : { visible: at === storey }]);
  return Object.fromEntries(styles);
}

function pathOf(part: LODPartInfo | null): string[] {
  return part ? [...pathOf(part.parent), part.name] : [];
}

function OperationsPage(): ReactNode {
  const store = useOwnStore();
  const [allParts, setAllParts] = useState<readonly LODPartInfo[]>([]);
  const [selected, setSelected] = useState<LODPartInfo | null>(null);
  const [storey, setStorey] = useState(ALL);
  const [isHallGhosted, setHallGhosted] = useState(true);
  useEffect(
    () => () => {
      section.constant = UNCUT_M;
      for (const paint of Object.values(PAINTS)) paint.dispose();
    },
    [],
  );
  const parts = { ...isolate(storey), [HALL_SHELL]: isHallGhosted ? GHOST : undefined };
  const goTo = (id: string): void => {
    const part = allParts.find((each) => each.id === id) ?? null;
    setSelected(part);
    setStorey(STOREYS.indexOf(part?.parent?.id ?? ''));
  };

  return (
    <Page>
      <Viewport from={OVERVIEW} fov={40} onCreated={({ gl }) => (gl.localClippingEnabled = true)}>
        <Outdoors radiusM={110} ground="#7f9f5a" />
        <LODWorld store={store}>
          <Twin parts={parts} selected={selected} onSelect={setSelected} onParts={setAllParts} />
          <Grounds />
        </LODWorld>
      </Viewport>
      <Progress store={store} />
      <Caption
        title={pathOf(selected).join(' › ') || 'A site with live sensors'}
        text={selected ? describe(selected) : 'Point at anything for its reading. Click it to fly there.'}
      >
        <Legend entries={STATES} />
        <div className="row" role="group" aria-label="Storey">
          Storey
          {[ALL, ...STOREYS.keys()].map((at) => (
            <button key={at} aria-pressed={at === storey} onClick={() => setStorey(at)}>
              {at === ALL ? 'All' : at + 1}
            </button>
          ))}
        </div>
        <label className="row">
          Section
          <input
            type="range"
            max={1.6 * UNCUT_M}
            step={0.1}
            defaultValue={0}
            onChange={({ target }) => (section.constant = UNCUT_M - target.valueAsNumber)}
          />
        </label>
        <div className="row">
          <select aria-label="Go to" value={selected?.id ?? ''} onChange={({ target }) => goTo(target.value)}>
            <option value="">Whole site</option>
            {allParts
              .filter((part) => part === selected || read(part))
              .map(({ id }) => (
                <option key={id}>{id}</option>
              ))}
          </select>
          <button aria-pressed={isHallGhosted} onClick={() => setHallGhosted(!isHallGhosted)}>
            See into the hall
          </button>
        </div>
      </Caption>
      <LODDebugPanel store={store} defaultOpen={false} />
    </Page>
  );
}

export default { title: 'Scenes/Operations', render: () => <OperationsPage /> } satisfies Meta;

export const Operations: StoryObj = {};
