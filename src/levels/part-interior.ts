import { boxCenter } from '../core/box';
import type { LevelTree } from './level-tree';
import { measureFaces } from './mesh/faces';
import { joinPrimitives } from './mesh/joined-mesh';
import { buildTriangleTree } from './mesh/triangle-tree';
import { numberTriangles, pickTriangles } from './pick-triangles';
import { PLAIN_MATERIAL } from './picture/plain-material';
import { Rasterizer, SAMPLES_PER_PIXEL } from './picture/rasterizer';
import { spreadDirections, viewFrom } from './picture/view';
import type { Primitive, SourceMaterial } from './source-model';

/** A smaller level is not worth more draws. */
const LEAST_TRIANGLES = 2048;
/** With more of a level's triangles in sight, it has no interior to speak of, and nor have those after it. */
const MOST_SEEN_SHARE = 0.6;
const DIRECTIONS = 64;
/** Shuffles the directions, so that the first few are far apart and a bare model is soon told. */
const DIRECTION_STEP = 27;
/** The model's greatest diameter in the pictures. With four samples a pixel, they stand for twice that. */
const MOST_PICTURE_PX = 400;
/** Of the model's radius squared. Larger faces always stay, so a window seen from a new angle shows no hole. */
const WALL_AREA = 1 / 800;

/**
 * Parts off the small triangles of a whole model's mesh levels that no view from outside shows, such as the furniture
 * of a building or the gears of an engine, and gives them a `hiddenFrom`.
 */
export function partInterior(tree: LevelTree, materials: readonly SourceMaterial[]): LevelTree {
  const isOpaque = ({ material }: Primitive): boolean => {
    const { bakeable, blended, alphaTest } = materials[material];
    return bakeable && !blended && alphaTest === 0;
  };
  let hasInterior = true;
  const levels = tree.levels.map((level) => {
    if (!hasInterior || level.bake || level.spare) return level;
    const opaque = level.primitives.filter(isOpaque);
    const hiddenFrom = Math.max(level.error, tree.radius / MOST_PICTURE_PX);
    const seen = findSeen(opaque, materials, tree, 2 * hiddenFrom);
    if (!(hasInterior = seen !== null)) return level;
    const parted = opaque.flatMap((primitive, at) => {
      const all = numberTriangles(primitive);
      const [outside, inside] = [1, 0].map((mark) => all.filter((triangle) => seen[at][triangle] === mark));
      return [pickTriangles(primitive, outside), { ...pickTriangles(primitive, inside), hiddenFrom }];
    });
    const others = level.primitives.filter((primitive) => !isOpaque(primitive));
    return { ...level, primitives: [...parted.filter(({ indices }) => indices.length > 0), ...others] };
  });
  return { ...tree, levels };
}

/** For each primitive's triangles, 1 where one must stay. Null when too many must. */
function findSeen(
  primitives: Primitive[],
  materials: readonly SourceMaterial[],
  { bounds, radius }: LevelTree,
  pixelSize: number,
): Uint8Array[] | null {
  const counts = primitives.map(({ indices }) => indices.length / 3);
  const total = counts.reduce((sum, count) => sum + count, 0);
  if (total < LEAST_TRIANGLES || radius === 0) return null;
  const mesh = joinPrimitives(primitives);
  const tree = buildTriangleTree(mesh);
  const rasterizer = new Rasterizer(tree, {
    materials: materials.map(({ side }) => ({ ...PLAIN_MATERIAL, side })),
    textures: [],
  });
  const center = boxCenter(bounds);
  const sizePx = Math.ceil((2 * radius) / pixelSize);
  const seen = Uint8Array.from(measureFaces(mesh).areas, (area) => Number(area >= WALL_AREA * radius ** 2));
  let seenCount = seen.reduce((sum, mark) => sum + mark, 0);
  const directions = spreadDirections(DIRECTIONS);
  for (let turn = 0; turn < DIRECTIONS && seenCount <= MOST_SEEN_SHARE * total; turn++) {
    const toEye = directions[(turn * DIRECTION_STEP) % DIRECTIONS];
    const { entries } = rasterizer.draw(viewFrom(toEye, center, pixelSize, sizePx));
    for (let at = 0; at < sizePx * sizePx * SAMPLES_PER_PIXEL; at++) {
      if (entries[at] < 0 || seen[tree.triangles[entries[at]]]) continue;
      seen[tree.triangles[entries[at]]] = 1;
      seenCount++;
    }
  }
  if (seenCount > MOST_SEEN_SHARE * total) return null;
  let first = 0;
  return counts.map((count) => seen.subarray(first, (first += count)));
}
