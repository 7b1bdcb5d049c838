import { useMemo, type ReactNode } from 'react';
import { createDaylight } from '../../scenes/daylight';
import { LAND_M } from '../../scenes/land';
import { Surroundings } from '../../scenes/Surroundings';

/** Daylight and bare ground, by default a grey one with a grid, for things within `radiusM` of the origin. */
export function Outdoors({ radiusM, ground }: { radiusM: number; ground?: string }): ReactNode {
  const daylight = useMemo(() => createDaylight(radiusM), [radiusM]);
  return (
    <>
      <Surroundings scene={{ ...daylight, models: [], views: [] }} />
      <mesh rotation-x={-Math.PI / 2} receiveShadow>
        <planeGeometry args={[Math.min(LAND_M, 300 * radiusM), Math.min(LAND_M, 300 * radiusM), 16, 16]} />
        <meshLambertMaterial color={ground ?? '#cfd8e2'} polygonOffset polygonOffsetFactor={2} polygonOffsetUnits={2} />
      </mesh>
      {!ground && <gridHelper args={[2 * radiusM, 24, '#a9b5c2', '#a9b5c2']} />}
    </>
  );
}
