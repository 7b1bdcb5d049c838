import { Fragment, use, useLayoutEffect, useState, type ReactNode, type Ref } from 'react';
import type { Mesh } from 'three';
import { PartMesh } from '../world/part/part-mesh';
import { ModelContext } from './model-context';

export interface LODPartProps {
  /** As in `parts`. */
  id: string;
  /** Which of the `instances` it stands in. By default the first. */
  instanceId?: string | number;
  ref?: Ref<Mesh>;
  /** They mount once the part has loaded, at the centre of its bounds. */
  children?: ReactNode;
}

/** Keeps R3F from adding the mesh where it would count as a level, or be hidden with a pattern. */
const attachNowhere = () => (): void => {};

/** One part of the `<ScreenLOD>` above as a real mesh, for children such as drei's `Outlines` and `Html`. */
export function LODPart({ id, instanceId, ref, children }: LODPartProps): ReactNode {
  const scope = use(ModelContext);
  if (!scope) throw new Error('r3f-lod: <LODPart> needs a <ScreenLOD> above it. Put it among the children of one.');
  const { handle } = scope;
  const standsOutside = scope.isAuthored || scope.isPattern;
  const [shapeKey, setShapeKey] = useState<string | null>(null);
  const [mesh] = useState(() => new PartMesh(handle.world.overrides, handle.world.partShapes, setShapeKey));

  useLayoutEffect(() => {
    mesh.request = { id, instanceId, standsOutside };
    const remove = handle.addPartMesh(mesh);
    return () => {
      remove();
      mesh.release();
    };
  }, [mesh, handle, id, instanceId, standsOutside]);
  // Children such as Outlines read the geometry only when they render.
  return (
    <primitive ref={ref} object={mesh} attach={standsOutside ? attachNowhere : undefined}>
      {shapeKey !== null && <Fragment key={shapeKey}>{children}</Fragment>}
    </primitive>
  );
}
