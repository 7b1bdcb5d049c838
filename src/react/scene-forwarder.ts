import { Group, type Scene } from 'three';

const SCENE_FIELDS = ['fog', 'background', 'environment'] as const;

/** A parent for children that would otherwise be the scene's, so that `<fog attach="fog">` still reaches it. */
export function createSceneForwarder(scene: Scene): Group {
  const group = new Group();
  for (const field of SCENE_FIELDS)
    Object.defineProperty(group, field, { get: () => scene[field], set: (value) => Reflect.set(scene, field, value) });
  return group;
}
