import { useEffect, useState, useSyncExternalStore, type ReactNode } from 'react';
import { useStore } from 'zustand';
import type { LODStore } from '../core/store';
import { openWorlds } from '../world/open-worlds';
import type { World } from '../world/world';
import { Figures } from './Figures';
import { Inspector } from './inspect/Inspector';
import { useTarget } from './inspect/use-target';
import { Settings } from './Settings';
import { SwitchLog, useSwitchLog } from './SwitchLog';
import { Section } from './ui/Section';
import { STYLES } from './ui/styles';
import { SplitHandle } from './views/SplitHandle';
import { useViews } from './views/use-views';
import { ViewControls } from './views/ViewControls';
import type { ViewOptions } from './views/view-options';

export type SectionName = 'figures' | 'settings' | 'views' | 'object' | 'switches';

export interface PanelOptions {
  /** False starts it folded to its title bar. */
  defaultOpen?: boolean;
  /** The sections that start unfolded. By default the figures and the settings. */
  defaultSections?: readonly SectionName[];
  /** The views that start switched on, like `{ colorBy: 'kind' }`. */
  defaultViews?: Partial<ViewOptions>;
  /** The key that folds and unfolds it, as in `KeyboardEvent.key`; by default L. Null leaves the keyboard alone. */
  toggleKey?: string | null;
}

export function Panel({ store, toggleKey = 'l', ...options }: PanelOptions & { store: LODStore }): ReactNode {
  const world = useSyncExternalStore(store.subscribe, () => openWorlds.get(store));
  const [isOpen, setOpen] = useState(options.defaultOpen ?? true);

  useEffect(() => {
    const toggle = ({ key, ctrlKey, metaKey, altKey, repeat, target }: KeyboardEvent): void => {
      const isTyping = (target as Partial<Element>).matches?.(TEXT_FIELDS);
      if (key.toLowerCase() !== toggleKey?.toLowerCase() || ctrlKey || metaKey || altKey || repeat || isTyping) return;
      setOpen((wasOpen) => !wasOpen);
    };
    addEventListener('keydown', toggle);
    return () => removeEventListener('keydown', toggle);
  }, [toggleKey]);

  return (
    <aside className="lod-panel" aria-label="Level of detail">
      <style>{STYLES}</style>
      <button className="lod-title" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <b>Level of detail</b>
        {world ? <Status store={store} /> : <span>No world yet</span>}
        {toggleKey && <kbd aria-hidden>{toggleKey.toUpperCase()}</kbd>}
      </button>
      {world && <Body key={world.root.uuid} world={world} isOpen={isOpen} {...options} />}
    </aside>
  );
}

const TEXT_FIELDS = 'input:not([type=checkbox], [type=range]), textarea, select, [contenteditable]';

function Status({ store }: { store: LODStore }): ReactNode {
  const { done, total } = useStore(store, (state) => state.stats.progress);
  const settled = useStore(store, (state) => state.settled);
  if (done >= total) return <span className={settled ? 'lod-good' : ''}>{settled ? 'Settled' : 'Switching'}</span>;
  return (
    <>
      <span className="lod-busy">{`Building ${done} of ${total}`}</span>
      <progress aria-label="Loads and builds" value={done} max={total} />
    </>
  );
}

/** Views and the log go on while it is folded. */
function Body(props: PanelOptions & { world: World; isOpen: boolean }): ReactNode {
  const { world, isOpen, defaultSections = ['figures', 'settings'], defaultViews } = props;
  const [unfolded, setUnfolded] = useState(defaultSections);
  const fold = (name: SectionName, isShown: boolean): void =>
    setUnfolded((names) => [...names.filter((other) => other !== name), ...(isShown ? [name] : [])]);
  const [target, setTarget] = useTarget(world, isOpen, () => fold('object', true));
  const [views, changeViews] = useViews(world, defaultViews, isOpen && unfolded.includes('object') ? target : null);
  const log = useSwitchLog(world);

  const sections: [SectionName, string, ReactNode][] = [
    ['figures', 'Figures', <Figures world={world} />],
    ['settings', 'Settings', <Settings store={world.store} views={views} changeViews={changeViews} />],
    ['views', 'Views', <ViewControls views={views} changeViews={changeViews} />],
    ['object', 'Object', <Inspector world={world} target={target} setTarget={setTarget} />],
    ['switches', 'Switches', <SwitchLog world={world} log={log} />],
  ];
  return (
    <>
      {views.split && (
        <SplitHandle world={world} share={views.splitAt} onMove={(splitAt) => changeViews({ splitAt })} />
      )}
      <div className="lod-body">
        {isOpen &&
          sections.map(([name, title, content]) => (
            <Section key={name} title={title} isOpen={unfolded.includes(name)} onToggle={(to) => fold(name, to)}>
              {content}
            </Section>
          ))}
      </div>
    </>
  );
}
