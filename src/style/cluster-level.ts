import { FrontSide } from 'three';
import { boxRadius, type Box } from '../core/box';
import type { Facing } from '../core/facing';
import { Faces } from '../core/occlusion/faces';
import type { DrawnWalls } from '../core/occlusion/walls';
import { CLUSTER_INDEX, type ClusterRegion } from '../core/region';
import type { Cluster } from '../levels/clusters';
import type { Level } from '../levels/level-tree';
import { createDrawLevel, type Draw, type DrawLevel } from '../render/draw';

/** Makes a level of its draws. Those of clusters can be culled one by one, and the interior's while it `isSealed`. */
export function clusterLevel(
  kind: string,
  draws: Draw[],
  levelWalls: Level['walls'],
  regionBounds: Readonly<Box>,
  isSealed: boolean,
): DrawLevel {
  const walls = drawnWalls(levelWalls, draws, regionBounds);
  const toCluster = (
    own: Draw[],
    bounds: Readonly<Box>,
    facing: Facing | null,
    hiddenFrom: number,
  ): ClusterRegion<DrawLevel> => ({
    index: CLUSTER_INDEX,
    bounds,
    radius: boxRadius(bounds),
    thresholds: [0],
    levels: [createDrawLevel(kind, own, { walls })],
    children: [],
    sourceTriangles: 0,
    facing,
    hiddenFrom,
  });
  const rest: Draw[] = [];
  const clusters: ClusterRegion<DrawLevel>[] = [];
  draws.forEach((draw) => {
    const { bounds, facing, hiddenFrom: ownHiddenFrom } = draw.shape.source as Partial<Cluster>;
    const hiddenFrom = (isSealed && ownHiddenFrom) || Infinity;
    const isOneSided = draw.materials.isSteady && draw.materials.spec.base.side === FrontSide;
    if (bounds && facing) clusters.push(toCluster([draw], bounds, isOneSided ? facing : null, hiddenFrom));
    else if (hiddenFrom < Infinity) clusters.push(toCluster([draw], regionBounds, null, hiddenFrom));
    else rest.push(draw);
  });
  if (clusters.length > 0 && rest.length > 0) clusters.push(toCluster(rest, regionBounds, null, Infinity));
  return createDrawLevel(kind, draws, { clusters: clusters.length > 0 ? clusters : null, walls });
}

/** None unless all that they are made of is drawn opaque, and from the front at least. */
function drawnWalls(walls: Level['walls'], draws: Draw[], bounds: Readonly<Box>): DrawnWalls | undefined {
  const faces = draws.filter(({ slot }) => walls?.materials.has(slot)).map(({ opaqueFaces }) => opaqueFaces);
  if (!walls || faces.includes(null) || faces.includes(Faces.back)) return undefined;
  return { ...walls, bounds, faces: faces.includes(Faces.front) ? Faces.front : Faces.both };
}
