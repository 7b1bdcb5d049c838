import { createContext, use } from 'react';
import { useStore } from 'zustand';
import type { LODState } from '../core/store';
import type { World } from '../scene/world';

export const WorldContext = createContext<World | null>(null);

export function useWorld(user: string): World {
  const world = use(WorldContext);
  if (!world)
    throw new Error(`r3f-lod: ${user} needs an <LODWorld> above it. Wrap your scene in one, inside the <Canvas>.`);
  return world;
}

/** Reads the world's store, and renders again when the selected value changes. */
export function useLOD<Value>(selector: (state: LODState) => Value): Value {
  return useStore(useWorld('useLOD').store, selector);
}
