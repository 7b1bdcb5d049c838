import { useState, type ReactNode } from 'react';
import { readThresholds } from '../../core/thresholds';
import type { Handle } from '../../world/handle/handle';
import type { HandleProps } from '../../world/handle/props';
import { Controls, type Field } from '../ui/Controls';

const THRESHOLD_PROPS = ['distances', 'coverage', 'geometricErrors'] as const;

/** Edits the props of one `<ScreenLOD>`, for all its instances. The edits outlast its renders. */
export function OwnProps({ handle, onEdit }: { handle: Handle; onEdit(): void }): ReactNode {
  const [fault, setFault] = useState('');
  const { component, edits, world } = handle;
  const { props } = component;
  const edit = (change: HandleProps | null): void => {
    handle.edit(change && { ...handle.edits, ...change });
    setFault('');
    onEdit();
  };
  const editThresholds = (name: (typeof THRESHOLD_PROPS)[number], text: string): void => {
    const values = text
      .trim()
      .split(/[\s,]+/)
      .map(Number);
    try {
      if (values.length !== props[name]!.length)
        throw new RangeError(`Give ${props[name]!.length} numbers, one a level.`);
      readThresholds({ [name]: values });
      edit({ [name]: values });
    } catch (error) {
      setFault((error as Error).message);
    }
  };

  const fields: (Field | false)[] = [
    !props.distances &&
      !props.coverage && {
        label: 'Own pixel error',
        value: props.pixelError ?? world.store.getState().pixelError,
        range: [0, 32],
        step: 0.25,
        onChange: (pixelError: number) => edit({ pixelError }),
      },
    ...THRESHOLD_PROPS.filter((name) => props[name]).map((name) => ({
      label: name,
      value: props[name]!.join(', '),
      onChange: (text: string) => editThresholds(name, text),
    })),
  ];
  return (
    <>
      <Controls fields={fields} />
      {fault && (
        <p className="lod-warning" role="alert">
          {fault}
        </p>
      )}
      {edits && (
        <div className="lod-buttons">
          <button onClick={() => edit(null)}>Back to its props</button>
        </div>
      )}
    </>
  );
}
