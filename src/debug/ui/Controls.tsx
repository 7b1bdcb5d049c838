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

  const layout = fields.map((field) => [field.label, rangeOf(field)]).join();
  useEffect(() => {
    const pane = new Pane({ container: container.current! });
    const values = latest.current.map(({ value }) => ({ value }));
    // Tweakpane takes a refresh for a change.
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

/** A slider's range grows to hold a value that the app has set. */
function rangeOf({ value, range }: Field): Field['range'] {
  if (!range) return undefined;
  const doublings = Math.max(0, Math.ceil(Math.log2(Number(value) / range[1])));
  return [Number(value) < range[0] ? 0 : range[0], range[1] * 2 ** doublings];
}

function toParams(field: Field): BindingParams {
  const { label, step, format, options } = field;
  if (options) return { label, view: 'list', options: options.map(([text, value]) => ({ text, value })) };
  const [min, max] = rangeOf(field) ?? [];
  return { label, min, max, keyScale: step, format };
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
