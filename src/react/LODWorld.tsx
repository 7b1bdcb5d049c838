import { useFrame, useThree } from '@react-three/fiber';
import { useEffect, useInsertionEffect, useLayoutEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import type { LODSettings } from '../core/settings';
import { createLODStore, type LODStore } from '../core/store';
import { Frame } from '../world/frame';
import { World } from '../world/world';
import type { WorldOptions } from '../world/world-options';
import { createSceneForwarder } from './scene-forwarder';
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
  const frame = useMemo(
    () => new Frame(new World(renderer, store ?? ownStore, invalidate)),
    [renderer, store, ownStore, invalidate],
  );
  const { world } = frame;
  const content = useMemo(() => createSceneForwarder(scene), [scene]);
  const scope = useMemo(() => ({ world, scene }), [world, scene]);

  // Before the children's layout effects, which start to load and may fail.
  useInsertionEffect(
    () => void Object.assign(world.options, { fetch, extendLoader, createWorker, onSettled, onError, onSwitch }),
  );
  useSettings(world, settings);
  useEffect(() => frame.open(), [frame]);
  useHitFilter();
  useFrame((state, seconds) => frame.tick(state, seconds));

  return (
    <primitive key={world.root.uuid} object={world.root}>
      <primitive object={world.backend.first} />
      <primitive object={content}>
        <WorldContext value={scope}>{children}</WorldContext>
      </primitive>
      <primitive object={world.backend.last} />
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
