import type * as Script from './batching';
import { Lazy } from './lazy';
import type { World } from './world';

/** Kept for the page, so that every world after the first has batches from its first frame. */
let script: typeof Script | undefined;

export function createLazyBatching(world: World): Lazy<Script.Batching> {
  const create = (module: typeof Script): Script.Batching => new (script = module).Batching(world);
  return new Lazy(world, 'meshes are drawn one by one at full detail', () =>
    script ? create(script) : import('./batching').then(create),
  );
}
