// An element for each copy. The authored set-ups differ from drei's only in the name of the component.
import { Detailed } from '@react-three/drei';
import { ScreenLOD } from 'r3f-lod';
import type { ReactNode } from 'react';
import { listPoses, type Pose } from '../../scenes/Copies';
import { countSceneCopies, listMeshes, type SceneData } from '../../scenes/scene-data';
import { simplifyToShare } from '../peers/simplify';
import { mountWorld } from './kit';
import type { Setup } from './setup';

const SHARES = [1, 0.3, 0.1];
const DISTANCES_M = [0, 40, 100];

export const detailedElements: Setup = {
  mount: (scene) => ({
    element: eachCopy(scene, SHARES, (pose, key, levels) => (
      <Detailed key={key} {...pose} distances={DISTANCES_M}>
        {levels}
      </Detailed>
    )),
  }),
};

export function authoredElements(props: { static?: boolean }): Setup {
  return kitElements(SHARES, { ...props, distances: DISTANCES_M });
}

export function automaticElements(props: { static?: boolean }): Setup {
  return kitElements([1], props);
}

function kitElements(shares: number[], props: { static?: boolean; distances?: number[] }): Setup {
  return {
    mount: (scene) =>
      mountWorld(
        eachCopy(scene, shares, (pose, key, levels) => (
          <ScreenLOD key={key} {...pose} {...props}>
            {levels}
          </ScreenLOD>
        )),
        countSceneCopies(scene),
      ),
  };
}

function eachCopy(
  { models: [model] }: SceneData,
  shares: number[],
  wrap: (pose: Pose, key: number, levels: React.JSX.Element[]) => ReactNode,
): ReactNode {
  const [{ geometry, material }] = listMeshes(model.object);
  const levels = shares.map((share) => (
    <mesh key={share} geometry={simplifyToShare(geometry, share)} material={material} />
  ));
  return listPoses(model).map((pose, index) => wrap(pose, index, levels));
}
