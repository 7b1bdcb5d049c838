import { useStore, type RootStore } from '@react-three/fiber';
import { useEffect } from 'react';
import { SharedPool } from '../core/shared-pool';
import { acceptHit } from '../world/content/hits';

/** One for each canvas, however many worlds it has. */
const filters = new SharedPool<RootStore, { dispose(): void }>();

/** R3F casts rays straight at meshes that have handlers, even where the kit hides them. */
export function useHitFilter(): void {
  const store = useStore();
  useEffect(() => {
    const root = findRoot(store);
    const filter = filters.acquire(root, () => addFilter(root));
    return () => {
      filters.release(filter);
      filters.sweep();
    };
  }, [store]);
}

/** R3F does not ask the filter of a portal, such as drei's `View`. */
function findRoot(store: RootStore): RootStore {
  const { previousRoot } = store.getState();
  return previousRoot ? findRoot(previousRoot) : store;
}

function addFilter(root: RootStore): { dispose(): void } {
  const { events, setEvents } = root.getState();
  const { filter } = events;
  setEvents({ filter: (hits, state) => (filter?.(hits, state) ?? hits).filter(acceptHit) });
  return { dispose: () => setEvents({ filter }) };
}
