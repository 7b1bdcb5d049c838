import type { LODStore } from 'r3f-lod';
import type { ComponentProps, ReactNode } from 'react';
import { useStore } from 'zustand';
import './story.css';

/** Fills the story's frame. */
export function Page(props: ComponentProps<'div'>): ReactNode {
  return <div className="story" {...props} />;
}

/** Says what a story teaches. */
export function Caption({ title, text, children }: { title: string; text: string; children?: ReactNode }): ReactNode {
  return (
    <div className="card caption">
      <h1>{title}</h1>
      <p>{text}</p>
      {children}
    </div>
  );
}

/** Shows while a world loads models or builds levels. */
export function Progress({ store }: { store: LODStore }): ReactNode {
  const { done, total } = useStore(store, (state) => state.stats.progress);
  const hasBegun = useStore(store, (state) => state.settled || state.stats.objects > 0 || total > 0);
  if (hasBegun && done >= total) return null;
  return (
    <label className="card progress">
      {hasBegun ? `Building levels: ${done} of ${total}` : 'Making the scene'}
      <progress value={hasBegun ? done : undefined} max={total || 1} />
    </label>
  );
}

export function Legend({ entries }: { entries: [text: string, color: string][] }): ReactNode {
  return (
    <div className="row">
      {entries.map(([text, background]) => (
        <span key={text}>
          <i className="swatch" style={{ background }} />
          {text}
        </span>
      ))}
    </div>
  );
}

const COUNT = new Intl.NumberFormat('en');

export function countOf(count: number, things: string): string {
  return `${COUNT.format(count)} ${things}`;
}
