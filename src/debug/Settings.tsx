import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { DEFAULT_SETTINGS, type ForcedLevel, type LODBudget, type LODSettings } from '../core/settings';
import type { LODStore } from '../core/store';
import { Controls, type Field } from './ui/Controls';
import { CopyButton } from './ui/CopyButton';
import { formatNumber } from './ui/format';
import type { ViewProps } from './views/use-views';

const FORCED_LEVELS: [string, ForcedLevel | 'none'][] = [
  ['None', 'none'],
  ['Finest', 'finest'],
  ...[1, 2, 3, 4, 5, 6, 7].map((level): [string, number] => [`Level ${level}`, level]),
  ['Coarsest', 'coarsest'],
];

/** What each store held when the panel first showed it. */
const firstStates = new WeakMap<LODStore, LODSettings & { fov: number | null }>();

export function Settings({ store, views, changeViews }: ViewProps & { store: LODStore }): ReactNode {
  // Renders for changes of the settings, and not for those of the figures.
  useStore(store, (state) => JSON.stringify([readSettings(state), state.fov]));
  const state = store.getState();
  const { configure, setFov, fov } = state;
  const first = firstStates.get(store) ?? firstStates.set(store, { ...state }).get(store)!;
  // It is not known before the first frame.
  first.fov ??= fov;

  const slider = (label: string, name: 'pixelError' | 'hysteresis' | 'fadeDuration', max: number): Field => ({
    label,
    value: state[name],
    range: [0, max],
    step: 0.05,
    onChange: (value: number) => configure({ [name]: value }),
  });
  const budget = (label: string, name: keyof LODBudget, max: number, step: number): Field => ({
    label,
    value: state.budget[name] ?? 0,
    range: [0, max],
    step,
    format: (value) => (value > 0 ? value.toFixed(0) : 'none'),
    onChange: (value: number) => configure({ budget: { [name]: Math.round(value) || undefined } }),
  });
  const fields: (Field | false)[] = [
    slider('Pixel error', 'pixelError', 16),
    slider('Hysteresis', 'hysteresis', 0.9),
    slider('Fade, seconds', 'fadeDuration', 3),
    fov !== null && {
      label: 'Field of view',
      value: fov,
      range: [1, 170],
      step: 1,
      format: formatNumber,
      onChange: setFov,
    },
    budget('Triangle budget', 'triangles', 1e7, 10_000),
    budget('MB budget', 'memoryMB', 4096, 16),
    budget('FPS budget', 'fps', 120, 5),
    { label: 'Occlusion', value: state.occlusion, onChange: (occlusion: boolean) => configure({ occlusion }) },
    {
      label: 'Forced level',
      value: views.forceLevel,
      options: FORCED_LEVELS,
      onChange: (forceLevel: ForcedLevel | 'none') => changeViews({ forceLevel }),
    },
  ];

  const reset = (): void => {
    // A budget is merged, so the old one must go first.
    configure({ budget: undefined });
    configure(readSettings(first));
    if (first.fov !== null) setFov(first.fov);
    changeViews({ forceLevel: 'none' });
  };
  return (
    <>
      <Controls fields={fields} />
      <div className="lod-buttons">
        <button onClick={reset}>Reset</button>
        <CopyButton label="Copy as JSX" getText={() => writeJsx(readSettings(store.getState()))} />
      </div>
    </>
  );
}

function readSettings(state: LODSettings): Partial<LODSettings> {
  return Object.fromEntries(Object.keys(DEFAULT_SETTINGS).map((name) => [name, state[name as keyof LODSettings]]));
}

/** Only what differs from the defaults. */
function writeJsx(settings: Partial<LODSettings>): string {
  const props = Object.entries(settings)
    .filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(DEFAULT_SETTINGS[name as keyof LODSettings]))
    .map(([name, value]) => ` ${name}=${typeof value === 'string' ? `"${value}"` : `{${writeValue(value)}}`}`);
  return `<LODWorld${props.join('')}>`;
}

function writeValue(value: unknown): string {
  if (typeof value !== 'object') return String(value);
  const fields = Object.entries(value!).filter(([, field]) => field !== undefined);
  return `{ ${fields.map(([name, field]) => `${name}: ${field}`).join(', ')} }`;
}
