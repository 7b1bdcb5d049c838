import { edgesOf, type Footprint } from '../footprint';
import type { MeshBuilder } from '../mesh-builder';
import type { Random } from '../random';
import type { Point } from '../scene-data';

export interface FacadeStyle {
  wall: number;
  trim: number;
  /** Each window takes one of these. */
  glass: number[];
  bayM: number;
  storeyM: number;
  /** The wall on either side of a window, below it and above it. */
  pierM: number;
  apronM: number;
  lintelM: number;
  hasSills: boolean;
}

/** Left, bottom, right and top on a wall, in metres. */
type Opening = [number, number, number, number];
/** Finds the point that is `along` a wall, at height `y`, and stands `out` from it. */
type WallSpace = (along: number, y: number, out: number) => Point;

const RECESS_M = 0.3;
const MULLION_M = 0.1;
const SILL_M = 0.16;
/** The four mitred strips between an outer and an inner rectangle. */
const SURROUND = [0, 1, 2, 3].flatMap((side) => {
  const next = (side + 1) % 4;
  return [side, next, next + 4, side, next + 4, side + 4];
});

/** Walls round a footprint, with a recessed window in every bay of every storey. Returns the height of their top. */
export function addFacades(
  builder: MeshBuilder,
  footprint: Footprint,
  baseY: number,
  storeys: number,
  style: FacadeStyle,
  random: Random,
): number {
  for (const [[x0, z0], [x1, z1]] of edgesOf(footprint)) {
    const lengthM = Math.hypot(x1 - x0, z1 - z0);
    const [dx, dz] = [(x1 - x0) / lengthM, (z1 - z0) / lengthM];
    const onWall: WallSpace = (along, y, out) => [x0 + dx * along - dz * out, y, z0 + dz * along + dx * out];
    const bays = Math.max(1, Math.round(lengthM / style.bayM));
    for (let storey = 0; storey < storeys; storey++) {
      for (let bay = 0; bay < bays; bay++) {
        const [left, right] = [(lengthM * bay) / bays, (lengthM * (bay + 1)) / bays];
        const [bottom, top] = [baseY + storey * style.storeyM, baseY + (storey + 1) * style.storeyM];
        addBay(builder, onWall, [left, bottom, right, top], style, random.pick(style.glass));
      }
    }
  }
  return baseY + storeys * style.storeyM;
}

function addBay(builder: MeshBuilder, onWall: WallSpace, bay: Opening, style: FacadeStyle, glass: number): void {
  const corners = ([left, bottom, right, top]: Opening, out: number): [Point, Point, Point, Point] => [
    onWall(left, bottom, out),
    onWall(right, bottom, out),
    onWall(right, top, out),
    onWall(left, top, out),
  ];
  /** The four sides that join an opening in the wall to the same opening further in or out. */
  const addSides = (opening: Opening, out: number, color: number): void => {
    const [from, to] = [corners(opening, 0), corners(opening, out)];
    for (let side = 0; side < 4; side++)
      builder.quad(from[side], from[(side + 1) % 4], to[(side + 1) % 4], to[side], color);
  };

  const window: Opening = [bay[0] + style.pierM, bay[1] + style.apronM, bay[2] - style.pierM, bay[3] - style.lintelM];
  builder.face([...corners(bay, 0), ...corners(window, 0)], SURROUND, style.wall);
  addSides(window, -RECESS_M, style.wall);

  const [left, bottom, right, top] = window;
  const [mullionLeft, mullionRight] = [(left + right - MULLION_M) / 2, (left + right + MULLION_M) / 2];
  builder.quad(...corners([left, bottom, mullionLeft, top], -RECESS_M), glass);
  builder.quad(...corners([mullionLeft, bottom, mullionRight, top], -RECESS_M), style.trim);
  builder.quad(...corners([mullionRight, bottom, right, top], -RECESS_M), glass);

  if (!style.hasSills) return;
  const sill: Opening = [left - 0.1, bottom - SILL_M, right + 0.1, bottom];
  addSides(sill, SILL_M, style.trim);
  builder.quad(...corners(sill, SILL_M), style.trim);
}
