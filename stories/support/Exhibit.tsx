import { Html } from '@react-three/drei';
import { useThree } from '@react-three/fiber';
import { useLOD, type LODGroup } from 'r3f-lod';
import { listLevels, type LODLevelInfo } from 'r3f-lod/debug';
import { useState, type ReactNode } from 'react';
import type { Point } from '../../scenes/scene-data';
import { countOf } from './Page';

/** A component's levels as they arrive, and the ref for that component. */
export function useLevels(): [LODLevelInfo[], (group: LODGroup | null) => void] {
  const [group, setGroup] = useState<LODGroup | null>(null);
  // As text, so that only other levels cause a render.
  const levels = useLOD(() => JSON.stringify(group ? listLevels(group) : []));
  return [JSON.parse(levels) as LODLevelInfo[], setGroup];
}

export function Tag({ title, triangles, position }: { title: string; triangles?: number; position: Point }): ReactNode {
  // drei's Html loses its content when the canvas's events connect after it has mounted.
  if (!useThree((state) => state.events.connected)) return null;
  return (
    <Html position={position} center zIndexRange={[10, 0]} style={{ pointerEvents: 'none' }}>
      <div className="tag">
        <b>{title}</b>
        {triangles === undefined ? 'none yet' : countOf(triangles, 'triangles')}
      </div>
    </Html>
  );
}
