import { memo, type ReactNode } from 'react';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { Copies } from './Copies';
import type { SceneData } from './scene-data';

/** Every copy as ordinary meshes at full detail: the picture that the kit has to match. */
export const PlainModels = memo(function PlainModels({ scene }: { scene: SceneData }): ReactNode {
  return scene.models.map((model) => (
    <Copies key={model.object.uuid} model={model}>
      {(pose, index) => <primitive key={index} object={clone(model.object)} {...pose} />}
    </Copies>
  ));
});
