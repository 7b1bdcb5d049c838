import { useStore as useCanvasStore } from '@react-three/fiber';
import { createContext, use } from 'react';
import type { Scene } from 'three';
import { useStore } from 'zustand';
import type { LODState } from '../core/store';
import type { World } from '../world/world';

export interface WorldScope {
  world: World;
  /** The scene that the world draws in. */
  scene: Scene;
}

export const WorldContext = createContext<WorldScope | null>(null);

/** For a component that the world draws. React's context reaches through a portal, but the world's batches do not. */
export function useWorld(user: string): World {
  const { world, scene } = useWorldScope(user);
  const ownScene = useCanvasStore().getState().scene;
  if (ownScene === scene || !ownScene.isScene || !scene.isScene) return world;
  throw new Error(
    `r3f-lod: ${user} is in another scene than its <LODWorld>, such as a Hud's or a View's. Give that one its own <LODWorld>.`,
  );
}

/** Reads the world's store, and renders again when the selected value changes. */
export function useLOD<Value>(selector: (state: LODState) => Value): Value {
  return useStore(useWorldScope('useLOD').world.store, selector);
}

function useWorldScope(user: string): WorldScope {
  const scope = use(WorldContext);
  if (!scope)
    throw new Error(`r3f-lod: ${user} needs an <LODWorld> above it. Wrap your scene in one, inside the <Canvas>.`);
  return scope;
}
