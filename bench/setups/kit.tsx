import { createLODStore, LODWorld } from 'r3f-lod';
import type { ReactNode } from 'react';
import { KitModels } from '../../scenes/KitModels';
import { countSceneCopies } from '../../scenes/scene-data';
import type { Mounted, Setup } from './setup';

interface WorldOptions {
  occlusion?: boolean;
}

export function kit(options?: WorldOptions): Setup {
  return { mount: (scene) => mountWorld(<KitModels scene={scene} />, countSceneCopies(scene), options) };
}

/** A world with default settings. A failure ends the run, since a missing model would flatter the figures. */
export function mountWorld(children: ReactNode, copies = 1, options?: WorldOptions): Mounted {
  const store = createLODStore();
  let failure: unknown;
  const isSettled = (): boolean => {
    if (failure) throw failure;
    return store.getState().settled;
  };
  return {
    element: (
      <LODWorld store={store} onError={(error) => (failure ??= error)} {...options}>
        {children}
      </LODWorld>
    ),
    isSettled,
    hasAllCopies: () => isSettled() || store.getState().stats.objects >= copies,
  };
}
