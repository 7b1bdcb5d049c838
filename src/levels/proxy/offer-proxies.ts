import type { Baker } from '../bake-order';
import { affordableTexels, costOfBake } from '../level-cost';
import { MOST_DISTANCE_IN_ERRORS } from '../level-tree';
import { measureFaces } from '../mesh/faces';
import { countTriangles, listMaterials, measureBounds, type JoinedMesh } from '../mesh/joined-mesh';
import type { TriangleTree } from '../mesh/triangle-tree';
import { outsideDirections } from '../picture/outside-directions';
import { Rasterizer } from '../picture/rasterizer';
import type { Appearance } from '../picture/surface-sampler';
import { bakeProxy } from './bake-proxy';
import { growCharts } from './charts';
import { pictureProxy } from './picture-proxy';
import { ShellMaker } from './shell-maker';

const SIGHT_DIRECTIONS = 20;
const LEAST_TRIANGLES = 2;
/** Of its box's area, what the outside of a model is taken to have before a shell tells better. */
const BOX_SHARE = 0.8;
/** A larger proxy takes long to bake, so it must save this many times over, which only flat-sided things do. */
const LARGE_PX = 181;
const MOST_INTRICATE_COST = 150_000;
const LARGE_SAVING = 20;
/** A shell of more triangles is no building, and its holes are gaps. */
const MOST_WALLED_TRIANGLES = 500;

/** When `isHasty`, only a flat-sided source gets any. */
export function offerProxies(source: TriangleTree, appearance: Appearance, isHasty: boolean): Baker {
  const materials = listMaterials(source.mesh).map((material) => appearance.materials[material]);
  const area = guessOuterArea(source.mesh);
  let shells: ShellMaker | undefined;
  return function* ({ error, sizePx, mostCost, meshCost, getReduced }) {
    const isFlatOnly = isHasty || sizePx > LARGE_PX || meshCost > MOST_INTRICATE_COST;
    const mostTriangles = Math.min(
      mostCost - costOfBake('proxy', 0, sizePx),
      isFlatOnly ? meshCost / LARGE_SAVING : Infinity,
    );
    if (mostTriangles < LEAST_TRIANGLES || area / error ** 2 > affordableTexels('proxy', meshCost)) return;
    shells ??= new ShellMaker(source, {
      directions: outsideDirections(source.mesh, appearance, SIGHT_DIRECTIONS),
      showsBacks: materials.some(({ side }) => side !== 'front'),
    });
    if (isFlatOnly && !shells.isFlatSided) return;
    const order = { distance: error, mostTriangles, isFlatOnly };
    for (const { shell, distance } of shells.make(getReduced().mesh, order)) {
      const charts = growCharts(shell, error);
      const texels = charts.reduce((sum, { view }) => sum + view.width * view.height, 0);
      if (texels > affordableTexels('proxy', meshCost - countTriangles(shell))) continue;
      const rasterizer = new Rasterizer(getReduced(), appearance);
      // Holes in the walls of a building are windows, which show its rooms and not the sky behind it.
      for (const isDeep of countTriangles(shell) <= MOST_WALLED_TRIANGLES ? [false, true] : [false]) {
        const bake = bakeProxy(shell, charts, { rasterizer, materials, isDeep }, Math.max(error, distance));
        if (bake) yield { bake, subject: pictureProxy(bake), leastError: distance / MOST_DISTANCE_IN_ERRORS };
        if (!bake?.cutOut) break;
      }
    }
  };
}

function guessOuterArea(mesh: JoinedMesh): number {
  const box = measureBounds(mesh);
  const [x, y, z] = [0, 1, 2].map((axis) => box[axis + 3] - box[axis]);
  return Math.min(measureFaces(mesh).totalArea, BOX_SHARE * 2 * (x * y + y * z + z * x));
}
