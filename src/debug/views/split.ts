import { Vector2, type Camera } from 'three';
import { topOf } from '../../render/others';
import type { World } from '../../world/world';
import { afterEachFrame } from '../frames';

/** Added to the world's version, a whole number, it makes one that no shadow map has been selected for. */
const OTHER_VERSION = 0.5;

const size = new Vector2();

/** After each frame, draws the source over a share of the canvas from the left. Returns what stops that. */
export function showSource(world: World, share: { readonly current: number }): () => void {
  const { population } = world;
  const { renderer } = world.backend;
  const { rule } = world.views.selector;
  // To the kit the second camera is a camera like a mirror's, so the main view's levels and figures are left as they are.
  const twins = new WeakMap<Camera, Camera>();

  const stop = afterEachFrame(world, () => {
    const camera = world.views.camera!;
    const twin = twins.get(camera) ?? twins.set(camera, camera.clone()).get(camera)!;
    twin.copy(camera, false).matrixWorldAutoUpdate = false;
    const { forceLevel } = rule;
    const { width, height } = renderer.getSize(size);
    renderer.setScissor(0, 0, Math.round(width * share.current), height);
    renderer.setScissorTest(true);
    rule.forceLevel = 'finest';
    population.version += OTHER_VERSION;
    renderer.render(topOf(world.root), twin);
    population.version -= OTHER_VERSION;
    rule.forceLevel = forceLevel;
    renderer.setScissorTest(false);
  });
  world.requestFrame();
  return () => {
    stop();
    world.requestFrame();
  };
}
