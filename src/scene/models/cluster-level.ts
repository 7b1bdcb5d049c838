import { FrontSide } from 'three';
import { boxRadius, type Box } from '../../core/box';
import type { Facing } from '../../core/facing';
import { CLUSTER_INDEX, type ClusterRegion } from '../../core/region';
import type { Cluster } from '../../levels/clusters';
import type { Level } from '../../levels/level-tree';
import { createDrawLevel, type Draw, type DrawLevel } from '../../render/draw';

/** Makes a level of its draws. Those of clusters can be culled one by one. */
export function clusterLevel({ kind }: Level, draws: Draw[], regionBounds: Box): DrawLevel {
  const toCluster = (own: Draw[], bounds: Box, facing: Facing | null): ClusterRegion<DrawLevel> => ({
    index: CLUSTER_INDEX,
    bounds,
    radius: boxRadius(bounds),
    thresholds: [0],
    levels: [createDrawLevel(kind, own)],
    children: [],
    sourceTriangles: 0,
    facing,
  });
  const rest: Draw[] = [];
  const clusters: ClusterRegion<DrawLevel>[] = [];
  draws.forEach((draw) => {
    const { bounds, facing } = draw.shape.source as Partial<Cluster>;
    const isOneSided = draw.finish.isSteady && draw.finish.solid.side === FrontSide;
    if (bounds && facing) clusters.push(toCluster([draw], bounds, isOneSided ? facing : null));
    else rest.push(draw);
  });
  if (clusters.length === 0) return createDrawLevel(kind, draws);
  return createDrawLevel(
    kind,
    draws,
    0,
    rest.length > 0 ? [...clusters, toCluster(rest, regionBounds, null)] : clusters,
  );
}
