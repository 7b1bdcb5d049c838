import { use, useEffect, useRef, type ReactNode } from 'react';
import { createRoot, type Root } from 'react-dom/client';
import type { LODStore } from '../core/store';
import { WorldContext } from '../react/world-context';
import { Panel, type PanelOptions } from './Panel';

export interface LODDebugPanelProps extends PanelOptions {
  /** The world's store, for a panel outside the canvas. Inside an `<LODWorld>` it is not needed. */
  store?: LODStore;
}

/** Shows what the kit does, and tunes it live. It floats over the page, wherever it is mounted. */
export function LODDebugPanel({ store: given, ...options }: LODDebugPanelProps): ReactNode {
  const store = given ?? use(WorldContext)?.world.store;
  if (!store) {
    throw new Error(
      'r3f-lod: <LODDebugPanel> needs an <LODWorld> above it, or outside the canvas the store that the world has.',
    );
  }

  // A root of its own, as inside the canvas there is no DOM to render to.
  const root = useRef<Root>(null);
  useEffect(() => {
    const host = document.body.appendChild(document.createElement('div'));
    const own = (root.current = createRoot(host));
    return () => {
      host.remove();
      // React cannot unmount one root while it commits another.
      queueMicrotask(() => own.unmount());
    };
  }, []);
  useEffect(() => root.current!.render(<Panel store={store} {...options} />));
  return null;
}
