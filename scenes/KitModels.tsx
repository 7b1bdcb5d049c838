import { ScreenLOD } from 'r3f-lod';
import type { ReactNode } from 'react';
import { Copies } from './Copies';
import { countCopies, type SceneData } from './scene-data';

/** A scene's models drawn by the kit. Goes inside an `<LODWorld>`. */
export function KitModels({ scene }: { scene: SceneData }): ReactNode {
  return scene.models.map((model) => {
    const { object, placements, move } = model;
    const shared = { object, castShadow: object.castShadow || object.children.length > 0, receiveShadow: true };
    return move || countCopies(model) === 1 ? (
      <Copies key={object.uuid} model={model}>
        {(pose, index) => <ScreenLOD key={index} {...shared} {...pose} />}
      </Copies>
    ) : (
      <ScreenLOD key={object.uuid} {...shared} instances={placements} />
    );
  });
}
