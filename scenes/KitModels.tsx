import { ScreenLOD } from 'r3f-lod';
import { memo, useRef, type ComponentRef, type ReactNode } from 'react';
import { Copies, useDrift } from './Copies';
import { castsShadow, countCopies, type SceneData, type SceneModel } from './scene-data';

/** A scene's models drawn by the kit. Goes inside an `<LODWorld>`. */
export const KitModels = memo(function KitModels({ scene }: { scene: SceneData }): ReactNode {
  return scene.models.map((model) => {
    const Model = model.move || countCopies(model) === 1 ? Elements : Instances;
    return <Model key={model.object.uuid} model={model} castShadow={castsShadow(model.object)} />;
  });
});

interface ModelProps {
  model: SceneModel;
  castShadow: boolean;
}

function Elements({ model, castShadow }: ModelProps): ReactNode {
  return (
    <Copies model={model}>
      {(pose, index) => <ScreenLOD key={index} object={model.object} castShadow={castShadow} receiveShadow {...pose} />}
    </Copies>
  );
}

function Instances({ model, castShadow }: ModelProps): ReactNode {
  const lod = useRef<ComponentRef<typeof ScreenLOD>>(null);
  useDrift(model, (index, position) => lod.current?.setInstance(index, { position }));
  return (
    <ScreenLOD ref={lod} object={model.object} instances={model.placements} castShadow={castShadow} receiveShadow />
  );
}
