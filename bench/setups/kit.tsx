import { createLODStore, LODWorld } from 'r3f-lod';
import type { ReactNode } from 'react';
import { KitModels } from '../../scenes/KitModels';
import type { Mounted, Setup } from './setup';

export const kit: Setup = { mount: (scene) => mountWorld(<KitModels scene={scene} />) };

/** A world with default settings. A failure ends the run, since a missing model would flatter the figures. */
export function mountWorld(children: ReactNode): Mounted & { isSettled(): boolean } {
  const store = createLODStore();
  let failure: unknown;
  return {
    element: (
      <LODWorld store={store} onError={(error) => (failure ??= error)}>
        {children}
      </LODWorld>
    ),
    isSettled() {
      if (failure) throw failure;
      return store.getState().settled;
    },
  };
}
