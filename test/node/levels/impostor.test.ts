import fc from 'fast-check';
import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { BoxGeometry, PlaneGeometry, SphereGeometry, Vector3 } from 'three';
import { beforeAll, describe, expect, test } from 'vitest';
import { createRandom } from '../../../scenes/random';
import { createTree, SPECIES } from '../../../scenes/tree';
import type { BakedImpostor } from '../../../src/levels/bake';
import { bakeImpostor } from '../../../src/levels/impostor/bake-impostor';
import { buildImpostor, leastImpostorError, type ImpostorOptions } from '../../../src/levels/impostor/build-impostor';
import { pictureImpostor } from '../../../src/levels/impostor/picture-impostor';
import { directionOf, viewsAround, type ViewGrid } from '../../../src/levels/impostor/view-grid';
import { joinPrimitives } from '../../../src/levels/mesh/joined-mesh';
import { buildTriangleTree } from '../../../src/levels/mesh/triangle-tree';
import { Judge } from '../../../src/levels/picture/judge';
import { spreadDirections } from '../../../src/levels/picture/view';
import type { SourceMaterial, SourceModel } from '../../../src/levels/source-model';
import { bumpyTile, material, model, primitive, seeded } from './models';

beforeAll(() => MeshoptEncoder.ready);

const treeOf = (source: SourceModel) => buildTriangleTree(joinPrimitives(source.primitives));
const build = (source: SourceModel, options: ImpostorOptions) => buildImpostor(treeOf(source), source, options);

function scoreOf(source: SourceModel, impostor: BakedImpostor, pixelSize = leastImpostorError(impostor)) {
  const options = { modelRadius: impostor.radius, tolerance: 1, directions: 10, windowPx: 48 };
  return new Judge(treeOf(source), source, options).score(pictureImpostor(impostor), pixelSize);
}

/** Cards that fill a ball, each with a round leaf in its texture's alpha. */
function crownOfCards(fields: Partial<SourceMaterial>): SourceModel {
  const random = seeded(3);
  const cards = Array.from({ length: 400 }, () => {
    const card = new PlaneGeometry(0.4, 0.4).rotateX(6 * random()).rotateY(6 * random());
    return primitive(
      card.translate(
        ...new Vector3().setFromSphericalCoords(Math.cbrt(random()), 3 * random(), 7 * random()).toArray(),
      ),
    );
  });
  const data = new Uint8Array(16 * 16 * 4);
  for (let texel = 0; texel < 256; texel++)
    data.set([60, 140, 40, Math.hypot((texel % 16) - 7.5, (texel >> 4) - 7.5) < 7.5 ? 255 : 0], texel * 4);
  const color = { texture: 0, attribute: 'uv', transform: [1, 0, 0, 0, 1, 0, 0, 0, 1] };
  const leaf = material({ side: 'double', maps: { color: { ...color, wrap: ['clamp', 'clamp'] } }, ...fields });
  return { primitives: cards, materials: [leaf], textures: [{ width: 16, height: 16, data, srgb: true }] };
}

describe('the grid of views', () => {
  const grids = fc.record({ views: fc.integer({ min: 3, max: 17 }), hemisphere: fc.boolean() });
  const blendAt = (grid: ViewGrid, toEye: Vector3) =>
    viewsAround(grid, toEye.toArray()).reduce(
      (sum, { column, row, weight }) => sum.addScaledVector(new Vector3(...directionOf(grid, column, row)), weight),
      new Vector3(),
    );

  test('shows a baked direction by its own view alone', () => {
    fc.assert(
      fc.property(grids, fc.nat(), fc.nat(), (grid, column, row) => {
        const toEye = new Vector3(...directionOf(grid, column % grid.views, row % grid.views));
        expect(blendAt(grid, toEye).distanceTo(toEye)).toBeLessThan(1e-5);
      }),
      { seed: 1 },
    );
  });

  test('blends near views without a jump, across the folds and poles too', () => {
    const circles = fc.constantFrom<[number, number, number]>(
      [1, 0, 0],
      [0, 0, 1],
      [0, 1, 0],
      ...(spreadDirections(9) as []),
    );
    fc.assert(
      fc.property(grids, circles, (grid, pole) => {
        const axis = new Vector3(...pole);
        const toEye = new Vector3(0.6, 0.1, 0.8).cross(axis).normalize();
        let last = blendAt(grid, toEye);
        let [longestStep, farthest] = [0, 0];
        for (let step = 0; step < 1300; step++) {
          const blend = blendAt(grid, toEye.applyAxisAngle(axis, 0.005));
          longestStep = Math.max(longestStep, blend.distanceTo(last));
          if (toEye.y >= 0 || !grid.hemisphere) farthest = Math.max(farthest, blend.angleTo(toEye));
          last = blend;
        }
        if (!grid.hemisphere) expect(longestStep).toBeLessThan(0.05);
        expect(farthest).toBeLessThan(3 / (grid.views - 1));
      }),
      { seed: 1, numRuns: 25 },
    );
  });
});

describe('an impostor', () => {
  const leaves = material({ color: [1, 1, 1], vertexColors: true, side: 'double' });
  const oak = model([primitive(createTree(SPECIES[0], createRandom(1)).geometry)], [leaves]);

  test.each([
    ['geometry', oak],
    ['cut-outs', crownOfCards({ alphaTest: 0.5 })],
    ['blended cards', crownOfCards({ blended: true })],
  ])('passes for foliage of %s at its least error', (_, source) => {
    expect(scoreOf(source, build(source, { resolutionPx: 32 }))).toBeLessThan(1);
  });

  test('passes in its mipmaps', () => {
    const impostor = build(oak, { resolutionPx: 32 });
    expect(scoreOf(oak, impostor, 2.2 * leastImpostorError(impostor))).toBeLessThan(1);
  });

  test('fails the judge when it is drawn far larger than it was baked', () => {
    const impostor = build(oak, { resolutionPx: 16 });
    expect(scoreOf(oak, impostor, leastImpostorError(impostor) / 6)).toBeGreaterThan(1);
  });

  test('is no larger than its cell at its least error', () => {
    const impostor = build(oak, { resolutionPx: 30, views: 3 });
    const diameterPx = (2 * impostor.radius) / leastImpostorError(impostor);
    expect(diameterPx).toBeLessThanOrEqual(impostor.maps.height / 3);
    expect(diameterPx).toBeGreaterThan(29);
  });

  test('holds the depth and normal of what each view sees, and no black round it', () => {
    const impostor = build(model([primitive(new SphereGeometry(2, 48, 24).translate(5, 6, 7))]), { resolutionPx: 32 });
    const { maps, views } = impostor;
    expect(impostor.center).toEqual([5, 6, 7]);
    for (let cell = 0; cell < views * views; cell++) {
      const [column, row] = [cell % views, Math.floor(cell / views)];
      const at = ((row * 32 + 16) * maps.width + column * 32 + 16) * 4;
      const normal = new Vector3().fromArray(maps.normal, at).divideScalar(127.5).subScalar(1);
      expect(normal.angleTo(new Vector3(...directionOf(impostor, column, row)))).toBeLessThan(0.15);
      expect(maps.normal[at + 3]).toBeGreaterThan(250);
    }
    expect(maps.color[3]).toBe(0);
    expect(new Set(maps.color.filter((_, at) => at % 4 === 0))).toEqual(new Set([231]));
  });

  test('covers the upper half only of what cannot be seen from below', () => {
    const land = primitive(
      bumpyTile(0, 0, 8)
        .scale(1, 1, 0.2)
        .rotateX(-Math.PI / 2),
    );
    const fromAbove = build(model([land]), { resolutionPx: 24, views: 17 });
    expect(fromAbove.hemisphere).toBe(true);
    expect(scoreOf(model([land]), fromAbove)).toBeLessThan(1);
    expect(build(model([land], [material({ side: 'double' })]), { resolutionPx: 8 }).hemisphere).toBe(false);
  });

  test('has narrow cells for a tall model', () => {
    const { maps } = build(model([primitive(new BoxGeometry(1, 10, 1))]), { resolutionPx: 64, views: 3 });
    expect([maps.width, maps.height]).toEqual([3 * 16, 3 * 64]);
  });
});

describe('bakeImpostor', () => {
  const box = primitive(new BoxGeometry());

  test('gives one level, and keeps as triangles what cannot be baked', async () => {
    const glass = primitive(new BoxGeometry().translate(3, 0, 0), 1);
    const source = model([box, glass], [material(), material({ bakeable: false })]);
    const { levels, bounds } = await bakeImpostor(source, { resolutionPx: 16, views: 5 });
    expect(levels).toMatchObject([{ kind: 'impostor', primitives: [glass], bake: { views: 5, center: [0, 0, 0] } }]);
    expect(bounds).toEqual([-0.5, -0.5, -0.5, 3.5, 0.5, 0.5]);
  });

  test('gives an empty model an empty level', async () => {
    expect((await bakeImpostor(model([]))).levels).toEqual([{ kind: 'source', error: 0, primitives: [] }]);
  });

  test.each([
    [{ resolutionPx: NaN }, /resolution must be at least 1/],
    [{ views: 2.5 }, /whole number from 3/],
    [{ resolutionPx: 512, views: 17 }, /exceed/],
  ])('names what is wrong with %o', async (options, message) => {
    await expect(bakeImpostor(model([box]), options)).rejects.toThrow(message);
  });
});
