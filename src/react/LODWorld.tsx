import { useFrame, useThree } from '@react-three/fiber';
import { useEffect, useInsertionEffect, useLayoutEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import type { LODSettings } from '../core/settings';
import { createLODStore, type LODStore } from '../core/store';
import { World } from '../scene/world';
import type { WorldOptions } from '../scene/world-options';
import { createSceneStandIn } from './scene-stand-in';
import { useHitFilter } from './use-hit-filter';
import { WorldContext } from './world-context';

export interface LODWorldProps extends Partial<LODSettings>, WorldOptions {
  /** From `createLODStore`, to reach the state from outside the canvas. */
  store?: LODStore;
  children?: ReactNode;
}

/** Holds the store and the one loop that all the kit's components inside it share. */
export function LODWorld(props: LODWorldProps): ReactNode {
  const { store, children, fetch, extendLoader, createWorker, onSettled, onError, onSwitch, ...settings } = props;
  const renderer = useThree((state) => state.gl);
  const invalidate = useThree((state) => state.invalidate);
  const scene = useThree((state) => state.scene);
  const [ownStore] = useState(createLODStore);
  const isSupported = 'isWebGLRenderer' in renderer;
  const world = useMemo(() => {
    if (isSupported) return new World(renderer, store ?? ownStore, invalidate);
    throw new Error(
      "r3f-lod: <LODWorld> needs a WebGLRenderer, not a WebGPU one. Leave the <Canvas>'s gl prop at its default.",
    );
  }, [renderer, isSupported, store, ownStore, invalidate]);
  const content = useMemo(() => createSceneStandIn(scene), [scene]);
  const scope = useMemo(() => ({ world, scene }), [world, scene]);

  // Before the children's layout effects, which start to load and may fail.
  useInsertionEffect(
    () => void Object.assign(world.options, { fetch, extendLoader, createWorker, onSettled, onError, onSwitch }),
  );
  useSettings(world, settings);
  useEffect(() => world.open(), [world]);
  useHitFilter();
  useFrame((state, seconds) => world.loop.tick(state, seconds));

  return (
    <primitive key={world.root.uuid} object={world.root}>
      <primitive object={world.loop.hooks.first} />
      <primitive object={content}>
        <WorldContext value={scope}>{children}</WorldContext>
      </primitive>
      <primitive object={world.loop.hooks.last} />
    </primitive>
  );
}

/** Applies a prop only when its value changes, so that a re-render does not undo `configure`. */
function useSettings(world: World, { budget, ...others }: Partial<LODSettings>): void {
  const applied = useRef({ world, values: new Map<string, unknown>() });
  useLayoutEffect(() => {
    if (applied.current.world !== world) applied.current = { world, values: new Map() };
    const before = applied.current.values;
    const budgets = Object.entries(budget ?? {}).map(([name, value]) => [`budget.${name}`, value] as const);
    const values = (applied.current.values = new Map<string, unknown>([...Object.entries(others), ...budgets]));
    for (const name of new Set([...before.keys(), ...values.keys()])) {
      if (Object.is(before.get(name), values.get(name))) continue;
      const [setting, field] = name.split('.');
      try {
        world.store.getState().configure({ [setting]: field ? { [field]: values.get(name) } : values.get(name) });
      } catch (error) {
        world.report(error as Error);
      }
    }
  });
}
