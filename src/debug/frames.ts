import { addAfterEffect } from '@react-three/fiber';
import { useEffect, useReducer } from 'react';
import type { World } from '../world/world';

/** Calls back after each of the world's frames has been rendered. Returns what stops that. */
export function afterEachFrame(world: World, callback: () => void): () => void {
  const { clock } = world;
  let seenAt = clock.now;
  // R3F runs its effects for the frames of every canvas on the page.
  return addAfterEffect(() => {
    if (clock.now === seenAt) return;
    seenAt = clock.now;
    callback();
  });
}

/** Renders the component again each time the world has published its figures. Returns what does so at once. */
export function useRefresh({ store }: World): () => void {
  const [, refresh] = useReducer((count: number) => count + 1, 0);
  useEffect(() => store.subscribe(() => refresh()), [store]);
  return refresh;
}
