import { useEffect, useLayoutEffect, useRef, type ReactNode } from 'react';
import { Pane, type BindingParams } from 'tweakpane';

/** A slider, a list, a checkbox or a text field, by its value and what it has beside that. */
export interface Field {
  label: string;
  value: number | string | boolean;
  range?: [least: number, most: number];
  /** What an arrow key moves by. */
  step?: number;
  format?(value: number): string;
  options?: [text: string, value: number | string][];
  onChange(value: never): void;
}

/** Tweakpane's controls, driven as React's are. Entries that are false are left out. */
export function Controls({ fields: entries }: { fields: (Field | false)[] }): ReactNode {
  const fields = entries.filter((field) => field !== false);
  const container = useRef<HTMLDivElement>(null);
  const latest = useRef(fields);
  const follow = useRef<() => void>(null);
  useLayoutEffect(() => void (latest.current = fields));

  const layout = fields.map(({ label }) => label).join();
  useEffect(() => {
    const pane = new Pane({ container: container.current! });
    const values = latest.current.map(({ value }) => ({ value }));
    // Tweakpane takes a refresh for a change, and would hand back a value that it has clamped.
    let isFollowing = false;
    const elements = latest.current.map((field, at) => {
      const binding = pane.addBinding(values[at], 'value', toParams(field));
      binding.on('change', ({ value }) => isFollowing || latest.current[at].onChange(tidy(value) as never));
      return binding.element;
    });
    follow.current = () => {
      isFollowing = true;
      latest.current.forEach((field, at) => {
        values[at].value = field.value;
        nameControls(elements[at], field);
      });
      pane.refresh();
      isFollowing = false;
    };
    return () => pane.dispose();
  }, [layout]);
  useEffect(() => follow.current!());

  return <div ref={container} />;
}

function toParams({ label, value, range, step, format, options }: Field): BindingParams {
  if (options) return { label, view: 'list', options: options.map(([text, value]) => ({ text, value })) };
  if (!range) return { label };
  return {
    label,
    min: Math.min(range[0], Number(value)),
    max: Math.max(range[1], Number(value)),
    keyScale: step,
    format,
  };
}

/** A dragged slider gives numbers of seventeen digits. */
function tidy(value: Field['value']): Field['value'] {
  return typeof value === 'number' ? Number(value.toPrecision(3)) : value;
}

/** Tweakpane's labels are not tied to its controls, which leaves a screen reader without them. */
function nameControls(row: HTMLElement, { label, value, range }: Field): void {
  row.querySelector('input, select')!.ariaLabel = label;
  const track = row.querySelector('[tabindex]');
  if (!track || !range) return;
  const [ariaValueMin, ariaValueMax] = range;
  Object.assign(track, { role: 'slider', ariaLabel: label, ariaValueMin, ariaValueMax, ariaValueNow: value });
}
