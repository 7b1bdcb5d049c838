import { Handle } from '../world/handle/handle';
import type { LODGroup } from '../world/handle/lod-group';

/** Null once the component has unmounted. */
export function handleOf({ handle }: LODGroup): Handle | null {
  return handle instanceof Handle && handle.isConnected ? handle : null;
}
