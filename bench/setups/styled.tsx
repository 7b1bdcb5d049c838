import { ScreenLOD, type LODGroup } from 'r3f-lod';
import { useRef, useState, type ReactNode } from 'react';
import { useSceneTime } from '../../scenes/Copies';
import { KitModels } from '../../scenes/KitModels';
import { createRandom } from '../../scenes/random';
import { countSceneCopies, type SceneModel } from '../../scenes/scene-data';
import { mountWorld } from './kit';
import type { Setup } from './setup';

const STATE_COLORS = ['crimson', 'orange', 'limegreen'];
const CHANGED_SHARE_PER_SECOND = 0.01;
const X_RAY_OPACITY = 0.3;

/** The kit, with a share of the buildings' parts taking a new colour each second. */
export const liveColors = styleBuildings((model) => <LiveBuilding key={model.object.uuid} model={model} />);

export const xRay = styleBuildings(({ object, placements }) => (
  <ScreenLOD key={object.uuid} object={object} instances={placements} opacity={X_RAY_OPACITY} />
));

function styleBuildings(show: (model: SceneModel) => ReactNode): Setup {
  return {
    mount(scene) {
      const others = { ...scene, models: scene.models.filter(({ isBuilding }) => !isBuilding) };
      const buildings = scene.models.filter(({ isBuilding }) => isBuilding).map(show);
      return mountWorld(
        <>
          <KitModels scene={others} />
          {buildings}
        </>,
        countSceneCopies(scene),
      );
    },
  };
}

function LiveBuilding({ model }: { model: SceneModel }): ReactNode {
  const lod = useRef<LODGroup>(null);
  const [random] = useState(() => createRandom(1));
  const last = useRef({ seconds: NaN, owed: 0 });
  useSceneTime((seconds) => {
    const parts = lod.current?.getParts() ?? [];
    const state = last.current;
    // The clock jumps back between views. A second's worth is there from the start.
    const passed = Number.isNaN(state.seconds) ? 1 : Math.max(0, seconds - state.seconds);
    if (parts.length > 0) state.seconds = seconds;
    for (state.owed += passed * CHANGED_SHARE_PER_SECOND * parts.length; state.owed >= 1; state.owed--)
      lod.current!.setPart(random.pick(parts).id, { color: random.pick(STATE_COLORS) });
  });
  return <ScreenLOD ref={lod} object={model.object} instances={model.placements} receiveShadow />;
}
