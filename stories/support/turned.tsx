import type { ReactElement } from 'react';
import { Vector2 } from 'three';

/** A shape that a lathe could turn, with four authored levels that differ in their number of sides. */
export interface Turned {
  profile: Vector2[];
  /** Of each level, in metres: how far its flat sides lie inside the round shape. */
  errors: number[];
}

const SIDES = [96, 28, 11, 5];
const COLORS = ['#ff5c5c', '#ff9d42', '#f5dc4a', '#7fdc5a'];

export const SIDES_LEGEND = SIDES.map((sides, level): [string, string] => [`${sides} sides`, COLORS[level]]);

/** Radii and heights in metres, from the foot up. */
function turn(profile: number[][]): Turned {
  const radiusM = Math.max(...profile.map(([radius]) => radius));
  return {
    profile: profile.map(([radius, height]) => new Vector2(radius, height)),
    errors: SIDES.map((sides, level) => level && radiusM * (1 - Math.cos(Math.PI / sides))),
  };
}

const series = (count: number, pointAt: (at: number) => number[]): number[][] =>
  Array.from({ length: count }, (_none, at) => pointAt(at));

export const TOWER = turn([...series(13, (at) => [26 * Math.hypot(1, (at - 9) / 7), 9 * at]), [26, 108], [25, 90]]);

export const BOLT = turn([
  [0.024, 0],
  [0.024, 0.016],
  [0.012, 0.016],
  ...series(16, (at) => [at % 2 ? 0.009 : 0.012, 0.03 + 0.004 * at]),
  [0, 0.09],
]);

export const TANK = turn([
  [2.2, 0],
  [2.2, 0.4],
  [2, 0.4],
  ...series(7, (at) => [2 * Math.cos((at * Math.PI) / 12), 3.6 + 1.2 * Math.sin((at * Math.PI) / 12)]),
]);

/** The children for a `<ScreenLOD>`, finest first, each in a colour of its own. */
export function levelsOf({ profile }: Turned): ReactElement[] {
  return SIDES.map((sides, level) => (
    <mesh key={sides} castShadow>
      <latheGeometry args={[profile, sides]} />
      <meshStandardMaterial color={COLORS[level]} flatShading roughness={0.6} />
    </mesh>
  ));
}

/** Positions in a square grid round the origin. */
export function gridOf(across: number, pitchM: number): { position: [number, number, number] }[] {
  const offsetM = (at: number): number => (at - (across - 1) / 2) * pitchM;
  return Array.from({ length: across ** 2 }, (_none, at) => ({
    position: [offsetM(at % across), 0, offsetM(Math.floor(at / across))],
  }));
}
