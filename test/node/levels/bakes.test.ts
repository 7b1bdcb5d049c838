import { join } from 'node:path';
import { Box3, BoxGeometry, PlaneGeometry, Ray, SphereGeometry, Vector3, type BufferGeometry } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { beforeAll, describe, expect, it } from 'vitest';
import { createBuilding } from '../../../scenes/park/building';
import { createRandom } from '../../../scenes/random';
import type { BakedProxy } from '../../../src/levels/bake';
import { buildLevelTree } from '../../../src/levels/build-level-tree';
import { pictureImpostor } from '../../../src/levels/impostor/picture-impostor';
import { chainOf, type Level, type LevelTree } from '../../../src/levels/level-tree';
import { joinPrimitives } from '../../../src/levels/mesh/joined-mesh';
import { buildTriangleTree } from '../../../src/levels/mesh/triangle-tree';
import { measureOffPixels, type Picture } from '../../../src/levels/off-pixels';
import { pictureMesh, type Subject } from '../../../src/levels/picture/picture-mesh';
import { viewFrom, type View } from '../../../src/levels/picture/view';
import { pictureProxy } from '../../../src/levels/proxy/picture-proxy';
import type { SourceModel } from '../../../src/levels/source-model';
import { readModel } from '../../support/read-model';
import { describeRealModels } from '../../support/real-models';
import { bumpyTile, countOf, faces, levelsAt, material, model, primitive, regionsOf, seeded } from './models';

const WALL = material({ color: [0.7, 0.6, 0.5] });
const WINDOW = material({ color: [0.05, 0.1, 0.2] });

/** A dark core, 10 wide, with light piers and floor bands that stand 0.3 proud of it. */
function tower(storeys: number, x = 0) {
  const frames: BufferGeometry[] = [];
  for (let side = 0; side < 4; side++) {
    for (let bay = 0; bay < 5 * storeys; bay++) {
      const [left, bottom] = [2 * (bay % 5) - 5, 3 * Math.floor(bay / 5)];
      const pier = new BoxGeometry(0.5, 2, 0.3).translate(left + 1, bottom + 2, 5.15);
      const band = new BoxGeometry(2, 1, 0.3).translate(left + 1, bottom + 0.5, 5.15);
      frames.push(pier.rotateY((side * Math.PI) / 2), band.rotateY((side * Math.PI) / 2));
    }
  }
  const core = new BoxGeometry(10, 3 * storeys, 10).translate(x, 1.5 * storeys, 0);
  return [primitive(mergeGeometries(frames).translate(x, 0, 0), 0, 0), primitive(core, 1, 1)];
}

function pictureLevel({ bake, primitives }: Level, input: SourceModel): Subject {
  if (!bake) return pictureMesh(buildTriangleTree(joinPrimitives(primitives)), input);
  return bake.kind === 'proxy' ? pictureProxy(bake) : pictureImpostor(bake);
}

function viewOf({ bounds, radius }: LevelTree, pixelSize: number, toEye = new Vector3(3, 2, 4)): View {
  const center = new Box3().setFromArray(bounds).getCenter(new Vector3());
  return viewFrom(toEye.normalize().toArray(), center.toArray(), pixelSize, Math.ceil((2 * radius) / pixelSize) + 4);
}

const alphasOf = ({ data }: Picture) => [...data].filter((_, at) => at % 4 === 3);
const coverageOf = (picture: Picture) => alphasOf(picture).reduce((sum, alpha) => sum + alpha / 255, 0);
const offShare = (source: Picture, picture: Picture) =>
  measureOffPixels(source, picture).count / alphasOf(source).filter((alpha) => alpha > 0).length;
const proxiesOf = (tree: LevelTree) => tree.levels.filter(({ kind }) => kind === 'proxy');
const shellOf = ({ attributes, indices }: BakedProxy) =>
  faces([{ material: 0, attributes, indices, parts: new Uint32Array() }]);

describe('a tower with recessed windows', () => {
  const input = model(tower(12), [WALL, WINDOW]);
  let tree: LevelTree;
  beforeAll(async () => void (tree = await buildLevelTree(input)));

  it('is one opaque box by the time it is 120 px across', () => {
    const [level] = levelsAt(tree, (2 * tree.radius) / 120, true);
    expect(level).toMatchObject({ kind: 'proxy', primitives: [], bake: { cutOut: false } });
    expect(countOf(level)).toBeLessThanOrEqual(50);
  });

  it('shows no hole in its walls', () => {
    const random = seeded(1);
    const shell = shellOf(proxiesOf(tree)[0].bake as BakedProxy);
    for (let count = 0; count < 200; count++) {
      const inside = new Vector3(8 * random() - 4, 4 + 28 * random(), 8 * random() - 4);
      const toEye = new Vector3().setFromSphericalCoords(1, Math.PI * random(), 2 * Math.PI * random());
      const ray = new Ray(inside.addScaledVector(toEye, 50), toEye.negate());
      expect(shell.some(({ triangle: { a, b, c } }) => ray.intersectTriangle(a, b, c, true, new Vector3()))).toBe(true);
    }
  });

  it('passes for its source at each switch, level and from high above', () => {
    const source = pictureLevel(tree.levels[0], input);
    for (const level of proxiesOf(tree)) {
      for (const toEye of [new Vector3(1, 0.1, 3), new Vector3(2, 3, -1)]) {
        const view = viewOf(tree, level.error, toEye);
        expect(offShare(source(view), pictureLevel(level, input)(view))).toBeLessThan(0.12);
      }
    }
  });

  it('keeps the same mesh levels as a build without bakes', async () => {
    const plain = await buildLevelTree(input, { bake: false });
    expect(plain.levels.some(({ bake }) => bake)).toBe(false);
    expect(chainOf(tree.levels, false).map((level) => ({ ...level, spare: undefined }))).toEqual(plain.levels);
  });

  it('is the same every time, and can be moved to another thread', async () => {
    const again = await buildLevelTree(input);
    const arrays = again.levels.flatMap(({ bake }) =>
      bake?.kind === 'proxy' ? [bake.indices, bake.maps.color, bake.attributes.uv.array] : [],
    );
    const moved = structuredClone(again, { transfer: arrays.map(({ buffer }) => buffer as ArrayBuffer) });
    const text = (value: LevelTree) => JSON.stringify(proxiesOf(value));
    expect(text(moved) === text(tree)).toBe(true);
  });

  it.each([{ bakeable: false }, { blended: true, opacity: 0.4 }])(
    'keeps a dome with %o beside its proxy',
    async (glass) => {
      const dome = primitive(new SphereGeometry(4, 8, 4).translate(0, 20, 0), 2, 2);
      const proxies = proxiesOf(await buildLevelTree(model([...tower(5), dome], [WALL, WINDOW, material(glass)])));
      expect(proxies[0].primitives.map(({ material }) => material)).toEqual([2]);
      for (const { bake } of proxies)
        expect(new Box3().setFromArray((bake as BakedProxy).attributes.position.array).max.y).toBeLessThan(16);
    },
  );

  it('takes several small tinted panes into its proxy', async () => {
    const panes = [2, 3].map((at) => primitive(new SphereGeometry(1, 8, 4).translate(at, 15, 0), at, at));
    const glass = material({ blended: true, opacity: 0.4 });
    const proxies = proxiesOf(await buildLevelTree(model([...tower(5), ...panes], [WALL, WINDOW, glass, glass])));
    expect(proxies[0].primitives).toEqual([]);
  });
});

describe('a street of towers in one model', () => {
  let tree: LevelTree;
  const input = model(
    [0, 1, 2, 3, 4, 5].flatMap((lot) => tower(3 + (lot % 3), 25 * lot)),
    [WALL, WINDOW],
  );
  beforeAll(async () => void (tree = await buildLevelTree(input, { leafTriangles: 5000 })));

  it('merges into one proxy from afar', () => {
    expect(tree.children.length).toBeGreaterThan(1);
    expect(levelsAt(tree, (2 * tree.radius) / 100, true)).toMatchObject([{ kind: 'proxy', primitives: [] }]);
  });

  it.each([true, false])('has rising errors and falling counts (with bakes: %s)', (withBakes) => {
    const errorsOf = ({ levels }: LevelTree) => chainOf(levels, withBakes).map(({ error }) => error);
    for (const region of regionsOf(tree)) {
      const errors = [Math.max(0, ...region.children.flatMap(regionsOf).flatMap(errorsOf)), ...errorsOf(region)];
      expect(errors).toEqual(errors.toSorted((a, b) => a - b));
    }
    const counts = [0, 0.1, 0.2, 0.4, 0.8, 1.6, 3.2, 6.4].map((error) =>
      levelsAt(tree, error, withBakes).reduce((sum, level) => sum + countOf(level), 0),
    );
    expect(counts).toEqual(counts.toSorted((a, b) => b - a));
  });

  it('has bounds that hold its proxies', () => {
    for (const region of regionsOf(tree)) {
      const box = new Box3().setFromArray(region.bounds);
      const corners = regionsOf(region)
        .flatMap(proxiesOf)
        .flatMap(({ bake }) => shellOf(bake as BakedProxy))
        .flatMap(({ read }) => read('position'));
      const center = box.getCenter(new Vector3());
      expect(corners.filter((at) => !box.containsPoint(at) || at.distanceTo(center) > region.radius + 1e-6)).toEqual(
        [],
      );
    }
  });
});

describe('the choice of levels', () => {
  it('takes a crown of cards to an impostor, with 85% of its coverage at every switch', async () => {
    const random = seeded(2);
    const cards = Array.from({ length: 2000 }, () =>
      new PlaneGeometry(0.08, 0.08)
        .rotateX(6 * random())
        .rotateY(6 * random())
        .translate(2 * random(), 2 * random(), 2 * random()),
    );
    const input = model([primitive(mergeGeometries(cards))], [material({ side: 'double', color: [0.05, 0.3, 0.05] })]);
    const tree = await buildLevelTree(input);
    expect(levelsAt(tree, (2 * tree.radius) / 40, true)).toMatchObject([{ kind: 'impostor' }]);
    const [source, ...levels] = chainOf(tree.levels, true);
    for (const level of levels) {
      const [before, after] = [source, level].map((each) =>
        coverageOf(pictureLevel(each, input)(viewOf(tree, level.error))),
      );
      expect(after / before).toBeGreaterThan(0.85);
    }
  });

  it('gives a small proxy of a building relief, but no normal map', async () => {
    const input = model([primitive(createBuilding(10, createRandom(1)).geometry)], [material({ vertexColors: true })]);
    const tree = await buildLevelTree(input);
    const { maps, attributes } = levelsAt(tree, (2 * tree.radius) / 40, true)[0].bake as BakedProxy;
    expect(maps.normal).toBeNull();
    expect(attributes.sideUpward.array.some((gain, at) => at % 4 === 3 && gain > 0)).toBe(true);
  });

  it('keeps the normal map of a proxy whose shell does not follow its bumps', async () => {
    const knobs = Array.from({ length: 144 }, (_, at) =>
      new SphereGeometry(0.5, 8, 6).scale(1, 0.3, 1).translate(at % 12, 0, Math.floor(at / 12)),
    );
    const slab = new BoxGeometry(12, 2, 12).translate(5.5, -1, 5.5);
    const [{ bake }] = proxiesOf(await buildLevelTree(model([primitive(mergeGeometries([slab, ...knobs]))])));
    expect(bake!.maps.normal).not.toBeNull();
  });

  it('gives a site plan a proxy that leaves no gap', async () => {
    const plan = primitive(new PlaneGeometry(100, 100, 170, 170).toNonIndexed());
    const random = seeded(3);
    const shades = Array.from({ length: 170 ** 2 }, random);
    plan.attributes.color = {
      itemSize: 3,
      array: plan.attributes.position.array.map((_, at) => shades[(at / 18) | 0]),
    };
    const [level] = proxiesOf(await buildLevelTree(model([plan], [material({ vertexColors: true })])));
    const shell = shellOf(level.bake as BakedProxy).map(({ triangle }) => triangle);
    expect(shell.reduce((sum, triangle) => sum + triangle.getArea(), 0)).toBeCloseTo(100 ** 2, -2);
  });

  it('bakes nothing for a box, or for a model that cannot be baked', async () => {
    const unbakeable = [WALL, WINDOW].map((each) => ({ ...each, bakeable: false }));
    for (const input of [model([primitive(new BoxGeometry())]), model(tower(3), unbakeable)])
      expect((await buildLevelTree(input)).levels.filter(({ bake, spare }) => bake ?? spare)).toEqual([]);
  });

  it('never bakes half of a piece that was cut in two', async () => {
    const tree = await buildLevelTree(model([primitive(bumpyTile(0, 0, 48))]), { leafTriangles: 1500 });
    const below = tree.children.flatMap(regionsOf).flatMap(({ levels }) => levels);
    expect(below.length).toBeGreaterThan(3);
    expect(below.filter(({ bake }) => bake)).toEqual([]);
  });
});

describeRealModels(() => {
  it('a low, walled site passes at 40 px from just over the horizon', async () => {
    const input = await readModel(join(process.env.R3F_LOD_MODELS!, 'formats/meshopt-site.glb'));
    const tree = await buildLevelTree(input);
    const pixelSize = (2 * tree.radius) / 40;
    const [source, level] = [tree.levels[0], ...levelsAt(tree, pixelSize, true)].map((each) =>
      pictureLevel(each, input),
    );
    for (const rise of [0.09, 0.35, 0.44]) {
      for (const turn of [0.26, 0.44, 0.61, 0.79]) {
        const view = viewOf(tree, pixelSize, new Vector3().setFromSphericalCoords(1, Math.PI / 2 - rise, turn));
        expect(offShare(source(view), level(view))).toBeLessThan(0.2);
      }
    }
  }, 30_000);
});
