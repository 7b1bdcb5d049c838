import type { ReactNode } from 'react';
import type { SceneData } from './scene-data';

/** A scene's lights, sky and haze. Goes straight inside the canvas. */
export function Surroundings({ scene }: { scene: SceneData }): ReactNode {
  return (
    <>
      <primitive object={scene.lights} />
      <primitive object={scene.fog} attach="fog" />
      {scene.environment && <primitive object={scene.environment} attach="environment" />}
    </>
  );
}
