import { loadCampus } from '../scenes/campus';
import { createForest } from '../scenes/forest';
import { createPark } from '../scenes/park';
import { createPlant } from '../scenes/plant';
import { createProps } from '../scenes/props';
import type { SceneData } from '../scenes/scene-data';
import { loadTown } from '../scenes/town';
import type { SetupName } from './setups';

export interface Case {
  /** `small` is for trying the benchmark out, not for figures. */
  createScene(small: boolean): SceneData | Promise<SceneData>;
  /** `plain` comes first, since its picture is the reference. */
  setups: SetupName[];
  needsModels?: boolean;
  hasShadows?: boolean;
  /** At full detail a frame would take minutes, so there is no reference picture. */
  isTooLargeForReference?: boolean;
}

const WEBGL_SETUPS: SetupName[] = ['plain', 'detailed', 'instanced-mesh', 'batched-mesh', 'kit'];

export const CASES: Record<string, Case> = {
  park: {
    createScene: (small) => createPark(small ? { blocksAcross: 3 } : {}),
    setups: [...WEBGL_SETUPS, 'kit-no-occlusion', 'instanced-by-shape', 'meshlets'],
  },
  shadows: {
    createScene: (small) => createPark(small ? { blocksAcross: 3 } : {}),
    setups: ['plain', 'instanced-mesh', 'kit'],
    hasShadows: true,
  },
  town: {
    createScene: (small) => loadTown(small ? { copies: 20 } : {}),
    setups: [...WEBGL_SETUPS, 'instanced-by-shape', 'meshlets'],
    needsModels: true,
  },
  campus: {
    createScene: (small) => loadCampus({ scale: small ? 0.02 : 1 }),
    setups: ['plain', 'instanced-mesh', 'kit', 'kit-live', 'kit-x-ray'],
    needsModels: true,
    hasShadows: true,
  },
  'campus-large': {
    createScene: (small) => loadCampus({ scale: small ? 0.08 : 4 }),
    setups: ['instanced-mesh', 'kit'],
    needsModels: true,
    hasShadows: true,
    isTooLargeForReference: true,
  },
  forest: {
    createScene: (small) => createForest(small ? { trees: 300 } : {}),
    setups: [...WEBGL_SETUPS, 'kit-no-occlusion'],
  },
  million: {
    createScene: (small) => createForest({ trees: small ? 20_000 : 1_000_000 }),
    setups: ['instanced-mesh', 'instanced-no-bvh', 'kit'],
    isTooLargeForReference: true,
  },
  moving: {
    createScene: (small) => createForest(small ? { trees: 2000, moving: 200 } : { trees: 100_000, moving: 10_000 }),
    setups: ['instanced-mesh', 'instanced-no-bvh', 'kit'],
    isTooLargeForReference: true,
  },
  plant: {
    createScene: (small) => createPlant(small ? { parts: 500 } : {}),
    // No part repeats, so there is nothing to instance.
    setups: ['plain', 'detailed', 'batched-mesh', 'kit'],
  },
  few: { createScene: () => createProps({ copies: 20 }), setups: ['plain', 'kit-auto'] },
  elements: {
    createScene: (small) => createProps(small ? { copies: 500 } : {}),
    setups: ['plain', 'detailed-elements', 'kit-authored', 'kit-authored-static', 'kit-auto', 'kit-auto-static'],
  },
};
