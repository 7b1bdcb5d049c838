import { Box3, Matrix4, Mesh, MeshBasicMaterial, Ray, Sphere, Vector3, type Intersection, type Raycaster } from 'three';
import { crossesBox } from '../../core/ray';
import { describePartHit } from '../picking/describe-hit';
import { HitObjects } from '../picking/hit-objects';
import type { LevelContent } from './level-content';
import type { PlacedTiles } from './placed-tiles';
import { findTilePointError } from './tile-point-error';
import type { Node } from './tileset';

/** A hit, and its row of the part table or -1. */
type RowHit = [Intersection, number];

const hitObjects = new HitObjects();
/** What hits name as their object. It is the same for all tiles, so that a hover outlasts a switch of level. */
const TILES = new Mesh();
const probe = new Mesh();
const SHELL = new MeshBasicMaterial();
const matrix = new Matrix4();
const box = new Box3();
const sphere = new Sphere();

/** Casts a ray at one instance of a tileset: at the finest triangles that are in memory along the ray. */
export function castAtTiles(placed: PlacedTiles, instance: number, raycaster: Raycaster, hits: Intersection[]): void {
  const { owner, tileset, rows } = placed;
  const toWorld = owner.getCopyMatrix(instance, new Matrix4());
  const toModel = toWorld.clone().invert();
  const ray = raycaster.ray.clone().applyMatrix4(toModel);
  const crosses = ({ record }: Node): boolean => crossesBox(ray, record.bounds);

  const castAtNode = (node: Node): RowHit[] => {
    if (!crosses(node)) return [];
    if (!node.cover || node.canSplit(crosses)) return node.children.flatMap(castAtNode);
    const [content] = node.tiles.flatMap(({ content }) => content ?? []);
    const origin = new Vector3(...node.record.origin);
    const fromFrame = toWorld.clone().multiply(matrix.makeTranslation(origin));
    if (node.copies) return castAtCopies(node, content, fromFrame, raycaster);
    return castAtContent(content, fromFrame, raycaster).map(([hit, row]) => [
      hit,
      row >= 0 ? row : findRowAt(placed, node, hit.point.clone().applyMatrix4(toModel)),
    ]);
  };

  for (const [hit, row] of castAtNode(tileset.root)) {
    hit.object = hitObjects.find(TILES, owner.group, owner.instances?.idAt(instance));
    hit.object.matrixWorld.copy(toWorld);
    if (!describePartHit(hit, owner, rows?.partOf(row) ?? null, rows?.numbers[row] ?? -1, instance)) continue;
    hits.push(Object.assign(hit, { pointError: findTilePointError(placed, instance, raycaster.ray, hit) }));
  }
}

function castAtCopies(node: Node, content: LevelContent, fromFrame: Matrix4, raycaster: Raycaster): RowHit[] {
  const { matrices, parts } = node.copies!.content!;
  const bounds = box.setFromArray(content.bounds).getBoundingSphere(new Sphere());
  return [...parts].flatMap((row, copy) => {
    matrix.fromArray(matrices, copy * 16).premultiply(fromFrame);
    if (!raycaster.ray.intersectsSphere(sphere.copy(bounds).applyMatrix4(matrix))) return [];
    return castAtContent(content, matrix, raycaster).map(([hit]): RowHit => [hit, row]);
  });
}

function castAtContent(
  { primitives, baked, bake, bounds }: LevelContent,
  toWorld: Matrix4,
  raycaster: Raycaster,
): RowHit[] {
  const cast = (mesh: Pick<Mesh, 'geometry' | 'material'>): Intersection[] => {
    const found: Intersection[] = [];
    Object.assign(probe, mesh).matrixWorld.copy(toWorld);
    probe.raycast(raycaster, found);
    Object.assign(probe, { geometry: TILES.geometry, material: SHELL });
    return found;
  };
  const hits = primitives.flatMap(({ shape, material, primitive }) =>
    cast({ geometry: shape.geometry, material: material.material }).map((hit): RowHit => [
      hit,
      primitive.parts[hit.face!.a],
    ]),
  );
  if (bake?.kind === 'proxy')
    return [...hits, ...cast({ geometry: baked!.shape.geometry, material: SHELL }).map((hit): RowHit => [hit, -1])];
  if (!bake) return hits;
  // An impostor has no triangles to meet, so its box stands for it.
  const ray = new Ray().copy(raycaster.ray).applyMatrix4(toWorld.clone().invert());
  const point = ray.intersectBox(box.setFromArray(bounds), new Vector3())?.applyMatrix4(toWorld);
  const distance = point?.distanceTo(raycaster.ray.origin) ?? NaN;
  const isInReach = point && distance >= raycaster.near && distance <= raycaster.far;
  return isInReach ? [...hits, [{ point, distance, object: probe }, -1]] : hits;
}

/** A bake has no part numbers, so the point goes to the region's part whose bounds are nearest, and then smallest. */
function findRowAt({ rows }: PlacedTiles, { record: { partRanges, firstPart } }: Node, point: Vector3): number {
  let [best, leastGap] = [-1, Infinity];
  for (let range = 0; range < partRanges.length; range += 2) {
    for (let row = firstPart + partRanges[range]; row <= firstPart + partRanges[range + 1]; row++) {
      const bounds = rows?.rows[row]?.bounds;
      const gap = bounds
        ? box.setFromArray(bounds).distanceToPoint(point) + box.min.distanceTo(box.max) / 1000
        : Infinity;
      if (gap < leastGap) [best, leastGap] = [row, gap];
    }
  }
  return best;
}
