import { useEffect, useLayoutEffect, useState } from 'react';
import type { Disguise } from '../graph/groups';
import { Handle } from '../world/handle/handle';
import type { HandleProps } from '../world/handle/props';
import type { World } from '../world/world';

/** Registers a component with the world. */
export function useHandle(world: World, props: HandleProps, disguise: Disguise | null): Handle {
  const [handle] = useState(() => new Handle(world));
  // Suspense runs the clean-ups of layout effects when it only hides, so it is a passive one that lets go.
  useLayoutEffect(() => handle.update(props, disguise));
  useEffect(() => {
    if (!handle.isConnected) handle.update(props, disguise);
    return () => handle.disconnect();
    // eslint-disable-next-line react-hooks/exhaustive-deps -- only a remount in StrictMode finds it disconnected
  }, [handle]);
  return handle;
}
