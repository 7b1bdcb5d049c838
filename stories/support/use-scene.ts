import { useEffect, useState } from 'react';
import type { Material } from 'three';
import { listMeshes, type SceneData } from '../../scenes/scene-data';

/** Long enough for the page to show that it is busy, and for a dragged control to move on. */
const DELAY_MS = 50;

/** Makes a scene of some size once the page has been painted, and frees it afterwards. Null until then. */
export function useScene(create: (size: number) => SceneData, size: number): SceneData | null {
  const [made, setMade] = useState<{ size: number; scene: SceneData }>();
  useEffect(() => {
    let scene: SceneData | undefined;
    const timer = setTimeout(() => setMade({ size, scene: (scene = create(size)) }), DELAY_MS);
    return () => {
      clearTimeout(timer);
      // The scenes share their materials, which hold on to each renderer that has drawn them.
      for (const mesh of scene?.models.flatMap(({ object }) => listMeshes(object)) ?? [])
        (mesh.material as Material).dispose();
    };
  }, [create, size]);
  return made?.size === size ? made.scene : null;
}
