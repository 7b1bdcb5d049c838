import { Fragment, use, useLayoutEffect, useState, type ReactNode, type Ref } from 'react';
import type { Mesh } from 'three';
import { PartMesh } from '../scene/placing/part-mesh';
import { OwnerContext } from './owner-context';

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
  const scope = use(OwnerContext);
  if (!scope) throw new Error('r3f-lod: <LODPart> needs a <ScreenLOD> above it. Put it among the children of one.');
  const { group } = scope;
  const standsOutside = scope.isAuthored || scope.isPattern;
  const [shapeKey, setShapeKey] = useState<string | null>(null);
  const [mesh] = useState(() => new PartMesh(setShapeKey));

  useLayoutEffect(
    () => mesh.join(group, { id, instanceId, standsOutside }),
    [mesh, group, id, instanceId, standsOutside],
  );

  // Children such as Outlines read the geometry only when they render.
  return (
    <primitive ref={ref} object={mesh} attach={standsOutside ? attachNowhere : undefined}>
      {shapeKey !== null && <Fragment key={shapeKey}>{children}</Fragment>}
    </primitive>
  );
}
