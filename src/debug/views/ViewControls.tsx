import type { ReactNode } from 'react';
import { Controls, type Field } from '../ui/Controls';
import { KIND_COLORS, LEVEL_COLORS } from './palette';
import type { ViewProps } from './use-views';
import type { ViewOptions } from './view-options';

const SWITCHES = [
  ['Wireframe', 'wireframe'],
  ['Bounds', 'bounds'],
  ['Index cells', 'cells'],
  ['Freeze selection', 'frozen'],
  ['Beside the source', 'split'],
] as const;

const LEGENDS = {
  none: [],
  level: LEVEL_COLORS.map((color, level) => [level < LEVEL_COLORS.length - 1 ? `${level}` : `${level}+`, color]),
  kind: Object.entries(KIND_COLORS),
};

export function ViewControls({ views, changeViews }: ViewProps): ReactNode {
  const colorField: Field = {
    label: 'Colour by',
    value: views.colorBy,
    options: [
      ['Nothing', 'none'],
      ['Level', 'level'],
      ['Kind', 'kind'],
    ],
    onChange: (colorBy: ViewOptions['colorBy']) => changeViews({ colorBy }),
  };
  const switches = SWITCHES.map(([label, name]): Field => ({
    label,
    value: views[name],
    onChange: (isOn: boolean) => changeViews({ [name]: isOn }),
  }));
  return (
    <>
      <Controls fields={[colorField]} />
      {views.colorBy !== 'none' && (
        <ul className="lod-legend" aria-label="Legend">
          {LEGENDS[views.colorBy].map(([text, background]) => (
            <li key={text}>
              <i className="lod-swatch" style={{ background }} />
              {text}
            </li>
          ))}
        </ul>
      )}
      <Controls fields={switches} />
      {views.frozen && <p className="lod-hint">Move the camera to see what was selected, from outside.</p>}
    </>
  );
}
