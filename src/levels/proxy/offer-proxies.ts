import type { Baker } from '../bake-order';
import { affordableTexels, costOfBake } from '../level-cost';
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
      const bake = bakeProxy(
        shell,
        charts,
        { rasterizer: new Rasterizer(getReduced(), appearance), materials },
        Math.max(error, distance),
      );
      if (bake) yield { bake, subject: pictureProxy(bake), leastError: distance };
    }
  };
}

function guessOuterArea(mesh: JoinedMesh): number {
  const box = measureBounds(mesh);
  const [x, y, z] = [0, 1, 2].map((axis) => box[axis + 3] - box[axis]);
  return Math.min(measureFaces(mesh).totalArea, BOX_SHARE * 2 * (x * y + y * z + z * x));
}
