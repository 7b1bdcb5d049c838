import { useMemo, type ReactNode } from 'react';
import { createDaylight } from '../../scenes/daylight';
import { LAND_M } from '../../scenes/land';
import { Surroundings } from '../../scenes/Surroundings';

/** Daylight and bare ground, for things within `radiusM` of the origin. */
export function Outdoors({ radiusM, ground = '#a9b2b6' }: { radiusM: number; ground?: string }): ReactNode {
  const daylight = useMemo(() => createDaylight(radiusM), [radiusM]);
  return (
    <>
      <Surroundings scene={{ ...daylight, models: [], views: [] }} />
      <mesh rotation-x={-Math.PI / 2} receiveShadow>
        <planeGeometry args={[Math.min(LAND_M, 300 * radiusM), Math.min(LAND_M, 300 * radiusM), 16, 16]} />
        <meshLambertMaterial color={ground} polygonOffset polygonOffsetFactor={2} polygonOffsetUnits={2} />
      </mesh>
    </>
  );
}
