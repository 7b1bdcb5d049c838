import { useFrame } from '@react-three/fiber';
import { useLOD } from 'r3f-lod';
import { useMemo, useRef, type ReactNode } from 'react';
import { CatmullRomCurve3, MathUtils, Vector3 } from 'three';
import { createPlan, STREET_M } from '../../scenes/park/plan';
import { createRandom } from '../../scenes/random';
import type { Point } from '../../scenes/scene-data';
import { Orbit } from '../support/Viewport';

const SECONDS_PER_LEG = 7;
const STREET_HEIGHT_M = 16;
const LOOK_AHEAD_M = 150;
const MIDDLE = new Vector3(0, 30, 0);

interface FlightProps {
  blocksAcross: number;
  isFlying: boolean;
  onTakeOver(): void;
}

/** Flies down into an avenue, along it and back over the roofs, until the user takes the camera. */
export function Flight({ blocksAcross, isFlying, onTakeOver }: FlightProps): ReactNode {
  const route = useMemo(() => planRoute(blocksAcross), [blocksAcross]);
  const isBuilding = useLOD(({ stats }) => stats.progress.done < stats.progress.total);
  const { current: flown } = useRef({ legs: 0, target: new Vector3() });

  useFrame(({ camera, controls }, seconds) => {
    if (!isFlying) return;
    if (!isBuilding) flown.legs += Math.min(seconds, 0.1) / SECONDS_PER_LEG;
    const share = (flown.legs / route.points.length) % 1;
    route.getPoint(share, camera.position);
    const ahead = route.getTangent(share, flown.target).setY(0).setLength(LOOK_AHEAD_M).add(camera.position);
    camera.lookAt(ahead.lerp(MIDDLE, MathUtils.smoothstep(camera.position.y, STREET_HEIGHT_M, 110)));
    (controls as { target?: Vector3 } | null)?.target?.copy(ahead);
  }, -0.5);

  return <Orbit onStart={onTakeOver} />;
}

function planRoute(blocksAcross: number): CatmullRomCurve3 {
  const { widthM, gardenM } = createPlan(blocksAcross, createRandom(1));
  const avenue = (gardenM + STREET_M) / 2;
  const edge = widthM / 2;
  const highM = 0.12 * widthM + 150;
  const points: Point[] = [
    [0.3 * edge + 130, highM, 0.6 * edge + 240],
    [avenue + 10, 100, edge + 160],
    [avenue, STREET_HEIGHT_M + 10, edge + 40],
    ...[0.9, 0.45, 0, -0.45, -0.9].map((along): Point => [avenue, STREET_HEIGHT_M, along * edge]),
    [avenue, STREET_HEIGHT_M + 20, -edge - 60],
    [-0.4 * edge, 0.8 * highM, -edge - 220],
    [-edge - 180, 1.2 * highM, -0.2 * edge],
    [-0.6 * edge - 60, 1.2 * highM, edge + 180],
  ];
  return new CatmullRomCurve3(
    points.map((point) => new Vector3(...point)),
    true,
  );
}
