import { Box3, BoxGeometry, BufferAttribute, CylinderGeometry, PlaneGeometry, SphereGeometry, Vector3 } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { describe, expect, it } from 'vitest';
import { buildLevelTree, type BuildOptions } from '../../../src/levels/build-level-tree';
import type { SourceModel } from '../../../src/levels/source-model';
import {
  bumpyTile,
  countOf,
  cut,
  cutAt,
  distanceTo,
  faces,
  material,
  model,
  primitive,
  regionsOf,
  seeded,
} from './models';

const buildMeshLevels = (input: SourceModel, options: BuildOptions = {}) =>
  buildLevelTree(input, { ...options, bake: false });

const sheet = () =>
  model(
    [0, 1, 2, 3].map((tile) => primitive(bumpyTile(tile % 2, tile >> 1, 32), tile % 3 ? 1 : 0, tile)),
    [material(), material({ color: [0.8, 0.1, 0.1] })],
  );

describe('mesh levels', () => {
  it('reduce an unwelded, faceted cylinder tenfold and keep its rims sharp', async () => {
    const geometry = new CylinderGeometry(1, 1, 2, 5000).deleteAttribute('uv').toNonIndexed();
    geometry.computeVertexNormals();
    const { levels } = await buildMeshLevels(model([primitive(geometry)]));
    const level = levels.find((level) => countOf(level) <= 2500)!;
    expect(level.error).toBeLessThan(0.005);
    const fits = faces(level.primitives).flatMap(({ triangle, read }) =>
      read('normal').map((normal) => normal.dot(triangle.getNormal(new Vector3()))),
    );
    expect(Math.min(...fits)).toBeGreaterThan(0.98);
  });

  it('never span two texture islands', async () => {
    const geometry = new BoxGeometry(1, 1, 1, 16, 16, 16);
    const { uv, position, normal } = geometry.attributes;
    for (let at = 0; at < uv.count; at++) {
      uv.setX(at, Math.floor((6 * at) / uv.count) + 0.1 + 0.8 * uv.getX(at));
      normal.setXYZ(at, ...new Vector3().fromBufferAttribute(position, at).normalize().toArray());
    }
    const { levels } = await buildMeshLevels(model([primitive(geometry)]));
    expect(countOf(levels.at(-1)!)).toBeLessThan(50);
    const islands = faces(levels.flatMap((level) => level.primitives)).map(
      ({ read }) => new Set(read('uv').map(({ x }) => Math.floor(x))).size,
    );
    expect(new Set(islands)).toEqual(new Set([1]));
  });

  it('leave no crack between materials, parts or regions at any mix of levels', async () => {
    const tree = await buildMeshLevels(sheet(), { leafTriangles: 700 });
    expect(tree.children[0].children.length).toBeGreaterThan(1);
    const random = seeded(1);
    for (let mix = 0; mix < 12; mix++) {
      const drawn = cut(tree, ({ levels, children }) =>
        children.length > 0 && random() < 0.7 ? undefined : levels[Math.floor(random() * levels.length)],
      );
      const open = new Map<string, Vector3[]>();
      for (const {
        triangle: { a, b, c },
      } of faces(drawn)) {
        for (const ends of [
          [a, b],
          [b, c],
          [c, a],
        ]) {
          const key = ends
            .map(({ x, y }) => `${x},${y}`)
            .sort()
            .join();
          if (!open.delete(key)) open.set(key, ends);
        }
      }
      const inner = [...open.values()].flat().filter(({ x, y }) => x > 0 && x < 2 && y > 0 && y < 2);
      expect(inner).toEqual([]);
    }
  });

  it('keep the length of a thin pipe, with errors of at least half the true distance', async () => {
    const source = primitive(new CylinderGeometry(0.01, 0.01, 20, 16, 300));
    const { levels } = await buildMeshLevels(model([source]));
    const points = faces([source])
      .filter((_, index) => index % 97 === 0)
      .map(({ triangle }) => triangle.a);
    expect(countOf(levels.at(-1)!)).toBeLessThanOrEqual(countOf({ primitives: [source] }) / 100);
    for (const level of levels.slice(1)) {
      const surface = faces(level.primitives);
      const box = new Box3().setFromArray(level.primitives[0].attributes.position.array);
      expect(box.max.y - box.min.y).toBeGreaterThan(19.9);
      expect(Math.max(...points.map((point) => distanceTo(point, surface)))).toBeLessThanOrEqual(
        2 * level.error + 1e-6,
      );
    }
  });

  it('keep the area of a painted stripe', async () => {
    const geometry = new PlaneGeometry(1, 1, 64, 64).deleteAttribute('uv');
    const { position } = geometry.attributes;
    const colors = Array.from({ length: position.count }, (_, at) =>
      Math.abs(position.getX(at)) < 0.05 ? [1, 0, 0] : [1, 1, 1],
    );
    geometry.setAttribute('color', new BufferAttribute(Float32Array.from(colors.flat()), 3));
    const { levels } = await buildMeshLevels(model([primitive(geometry)], [material({ vertexColors: true })]));
    const [before, after] = [levels[0], levels.find((level) => countOf(level) <= countOf(levels[0]) / 10)!].map(
      (level) =>
        faces(level.primitives).reduce(
          (red, { triangle, read }) =>
            red + triangle.getArea() * read('color').reduce((sum, color) => sum + (1 - color.y) / 3, 0),
          0,
        ),
    );
    expect(Math.abs(after / before - 1)).toBeLessThan(0.1);
  });

  it('do not thin a crown of leaves while it is large enough to show', async () => {
    const random = seeded(2);
    const leaves = Array.from({ length: 2000 }, () =>
      new PlaneGeometry(0.05, 0.05)
        .rotateX(6 * random())
        .rotateY(6 * random())
        .translate(2 * random(), 2 * random(), 2 * random()),
    );
    const tree = await buildMeshLevels(
      model([primitive(mergeGeometries(leaves))], [material({ side: 'double', color: [0.05, 0.3, 0.05] })]),
    );
    expect(countOf({ primitives: cutAt(tree, tree.radius / 10) })).toBeGreaterThan(0.8 * 4000);
  });
});

describe('the tree', () => {
  it('draws exactly the input with its source levels', async () => {
    const input = sheet();
    const describeAll = (primitives: typeof input.primitives) =>
      faces(primitives)
        .map(({ primitive, vertices, read }) =>
          JSON.stringify([primitive.material, primitive.parts[vertices[0]], ['position', 'normal', 'uv'].map(read)]),
        )
        .sort();
    const tree = await buildMeshLevels(input, { leafTriangles: 1500 });
    expect(describeAll(cut(tree, ({ levels }) => levels.find(({ kind }) => kind === 'source')))).toEqual(
      describeAll(input.primitives),
    );
    expect(input).toEqual(sheet());
  });

  it('has rising errors, bounds that hold, and compact primitives that span no parts', async () => {
    for (const region of regionsOf(await buildMeshLevels(sheet(), { leafTriangles: 1500 }))) {
      const below = region.children.flatMap(regionsOf).flatMap(({ levels }) => levels.map(({ error }) => error));
      const errors = [Math.max(0, ...below), ...region.levels.map(({ error }) => error)];
      expect(errors).toEqual(errors.toSorted((a, b) => a - b));
      expect(region.levels[0]?.kind === 'source').toBe(region.children.length === 0);
      const box = new Box3().setFromArray(region.bounds);
      for (const { primitives } of region.levels) {
        expect(new Set(primitives.map(({ material }) => material)).size).toBe(primitives.length);
        for (const { indices, parts } of primitives) expect(new Set(indices).size).toBe(parts.length || NaN);
        const wrong = faces(primitives).filter(
          ({ triangle: { a }, primitive, vertices }) =>
            !box.containsPoint(a) ||
            a.distanceTo(box.getCenter(new Vector3())) > region.radius + 1e-6 ||
            new Set(vertices.map((at) => primitive.parts[at])).size > 1,
        );
        expect(wrong).toHaveLength(0);
      }
    }
  });

  it('splits between connected pieces, not through them', async () => {
    const random = seeded(3);
    const balls = Array.from({ length: 40 }, (_, part) =>
      primitive(new SphereGeometry(1, 12, 8).translate(20 * random(), 0, 20 * random()), 0, part),
    );
    const leaves = regionsOf(await buildMeshLevels(model(balls), { leafTriangles: 1000 })).filter(
      ({ children }) => children.length === 0,
    );
    expect(leaves.length).toBeGreaterThan(6);
    expect(leaves.flatMap(({ levels }) => [...new Set(levels[0].primitives[0].parts)])).toHaveLength(40);
  });

  it('gives each material back its own attributes', async () => {
    const tagged = new SphereGeometry(1, 24, 16).deleteAttribute('normal');
    tagged.setAttribute('heat', new BufferAttribute(new Float32Array(tagged.attributes.uv.count).fill(7), 1));
    const input = model(
      [primitive(tagged), primitive(new SphereGeometry(1, 24, 16).translate(3, 0, 0), 1, 1)],
      [material(), material()],
    );
    const [first, second] = (await buildMeshLevels(input)).levels[1].primitives;
    expect(Object.keys(first.attributes)).toEqual(['position', 'uv', 'heat']);
    expect(new Set(first.attributes.heat.array)).toEqual(new Set([7]));
    expect(Object.keys(second.attributes)).toEqual(['position', 'normal', 'uv']);
  });

  it('is the same every time', async () => {
    expect(await buildMeshLevels(sheet(), { leafTriangles: 3000 })).toEqual(
      await buildMeshLevels(sheet(), { leafTriangles: 3000 }),
    );
  });

  it('is one source level for an empty model, and for one shrunk to a point', async () => {
    for (const primitives of [[], [primitive(new SphereGeometry(1).scale(0, 0, 0))]]) {
      expect(await buildMeshLevels(model(primitives))).toMatchObject({
        radius: 0,
        levels: [{ kind: 'source' }],
        children: [],
      });
    }
  });

  it('refuses NaN positions and indices out of range', async () => {
    const [withNaN, withBadIndex] = [primitive(new BoxGeometry()), primitive(new BoxGeometry())];
    withNaN.attributes.position.array[4] = NaN;
    withBadIndex.indices[0] = 24;
    await expect(buildLevelTree(model([withNaN]))).rejects.toThrow(/position that is NaN/);
    await expect(buildLevelTree(model([withBadIndex]))).rejects.toThrow(/Index 24 is out of range/);
  });
});
