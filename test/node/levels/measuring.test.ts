import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { BufferAttribute, BufferGeometry, PlaneGeometry, Ray, SphereGeometry, Vector3 } from 'three';
import { beforeAll, describe, expect, it } from 'vitest';
import { joinPrimitives } from '../../../src/levels/mesh/joined-mesh';
import { NearestSurface } from '../../../src/levels/mesh/nearest-surface';
import { measureSurfaceDistance } from '../../../src/levels/mesh/surface-distance';
import { buildTriangleTree } from '../../../src/levels/mesh/triangle-tree';
import { Judge } from '../../../src/levels/picture/judge';
import { pictureMesh } from '../../../src/levels/picture/picture-mesh';
import { Rasterizer, SAMPLE_X, SAMPLE_Y } from '../../../src/levels/picture/rasterizer';
import { spreadDirections, viewFrom } from '../../../src/levels/picture/view';
import type { Primitive, TextureUse } from '../../../src/levels/source-model';
import { bumpyTile, distanceTo, faces, material, model, primitive, seeded } from './models';

const treeOf = (source: Primitive) => buildTriangleTree(joinPrimitives([source]));

function scatteredTriangles(count: number, random: () => number) {
  const positions = Array.from({ length: count }, () => {
    const center = [random(), random(), random()];
    return Array.from({ length: 9 }, (_, item) => center[item % 3] - 0.7 + 0.4 * random());
  });
  return primitive(
    new BufferGeometry().setAttribute('position', new BufferAttribute(Float32Array.from(positions.flat()), 3)),
  );
}

beforeAll(() => MeshoptEncoder.ready);

describe('surface distance', () => {
  it.each([1, 7, 150])('to %i scattered triangles agrees with brute force', (count) => {
    const random = seeded(count);
    const source = scatteredTriangles(count, random);
    const surface = faces([source]);
    const nearest = new NearestSurface(treeOf(source));
    for (let query = 0; query < 100; query++) {
      const point = new Vector3(random() - 0.5, random() - 0.5, random() - 0.5);
      const distance = distanceTo(point, surface);
      nearest.point.set(point.toArray());
      nearest.enoughSquared = 0.05 ** 2;
      expect(nearest.isNear()).toBe(distance <= 0.05);
      if (distance > 0.05) expect(Math.sqrt(nearest.nearestSquared)).toBeCloseTo(distance, 5);
    }
  });

  it('between a surface and a coarser one agrees with brute force', () => {
    const [fine, coarse] = [primitive(bumpyTile(0, 0, 32)), primitive(bumpyTile(0, 0, 4))];
    const surface = faces([coarse]);
    const worst = Math.max(
      ...faces([fine]).flatMap(({ read }) => read('position').map((point) => distanceTo(point, surface))),
    );
    const ratio = measureSurfaceDistance(treeOf(fine), treeOf(coarse)) / worst;
    expect(ratio).toBeGreaterThan(0.9999);
    expect(ratio).toBeLessThan(1.05);
  });

  it('sees a level that spans a gap in the source', () => {
    const halves = joinPrimitives([-1, 1].map((x) => primitive(new PlaneGeometry(1, 1).translate(x, 0, 0))));
    expect(measureSurfaceDistance(buildTriangleTree(halves), treeOf(primitive(new PlaneGeometry(3, 1))))).toBeCloseTo(
      0.5,
    );
  });
});

describe('the rasterizer', () => {
  it.each(['front', 'back', 'double'] as const)('sees what rays see of %s sides', (side) => {
    const source = scatteredTriangles(60, seeded(4));
    const surface = faces([source]);
    const tree = treeOf(source);
    const rasterizer = new Rasterizer(tree, model([], [material({ side })]));
    for (const toEye of spreadDirections(3)) {
      const view = viewFrom(toEye, [0.1, 0, 0], 0.07, 12);
      const { entries } = rasterizer.draw(view);
      const expected = Array.from({ length: 12 * 12 * 4 }, (_, at) => {
        const origin = new Vector3(...view.center)
          .addScaledVector(new Vector3(...view.right), (((at >> 2) % 12) + SAMPLE_X[at & 3] - 6) * view.pixelSize)
          .addScaledVector(new Vector3(...view.up), (Math.floor(at / 48) + SAMPLE_Y[at & 3] - 6) * view.pixelSize)
          .addScaledVector(new Vector3(...toEye), 5);
        const ray = new Ray(origin, new Vector3(...toEye).negate());
        const distances = surface.map(({ triangle: { a, b, c } }) => {
          const [first, last] = side === 'back' ? [c, a] : [a, c];
          return (
            ray.intersectTriangle(first, b, last, side !== 'double', new Vector3())?.distanceTo(origin) ?? Infinity
          );
        });
        return Math.min(...distances) < Infinity ? distances.indexOf(Math.min(...distances)) : -1;
      });
      expect(expected.map((_, at) => tree.triangles[entries[at]] ?? -1)).toEqual(expected);
    }
  });

  it('cuts out by alpha, and averages a texture that is finer than its pixels', () => {
    const data = Uint8Array.from(
      { length: 64 * 64 * 4 },
      (_, at) => 255 * (at % 4 === 3 ? Number((at >> 2) % 64 < 32) : (at >> 2) % 2),
    );
    const color: TextureUse = {
      texture: 0,
      attribute: 'uv',
      transform: [1, 0, 0, 0, 1, 0, 0, 0, 1],
      wrap: ['clamp', 'clamp'],
    };
    const look = {
      materials: [material({ shading: 'unlit', color: [1, 1, 1], alphaTest: 0.5, maps: { color } })],
      textures: [{ width: 64, height: 64, data, srgb: true }],
    };
    const picture = pictureMesh(treeOf(primitive(new PlaneGeometry())), look)(viewFrom([0, 0, 1], [0, 0, 0], 1 / 8, 8));
    expect([...picture.data.subarray(4, 8)]).toEqual([188, 188, 188, 255]);
    expect(picture.data[6 * 4 + 3]).toBe(0);
  });
});

describe('the judge', () => {
  it('passes the source, passes a rough copy only when small, and never passes another colour', () => {
    const look = model([]);
    const source = treeOf(primitive(new SphereGeometry(1, 48, 32)));
    const judge = new Judge(source, look, { modelRadius: 1, tolerance: 0.6, directions: 8, windowPx: 40 });
    expect(judge.score(pictureMesh(source, look), 0.01)).toBeLessThan(0.05);
    const size = judge.findPassingSize(pictureMesh(treeOf(primitive(new SphereGeometry(1, 8, 6))), look), 0.01);
    expect(size).toBeGreaterThan(0.01);
    expect(size).toBeLessThan(0.5);
    expect(judge.score(pictureMesh(source, model([], [material({ color: [0.8, 0, 0] })])), 0.05)).toBeGreaterThan(3);
  });

  const options = { modelRadius: Math.SQRT1_2, tolerance: 1, directions: 8, windowPx: 64 };
  const unlit = (red: number, green = red) => material({ shading: 'unlit', color: [red, green, green] });
  const wall = primitive(new PlaneGeometry());

  it.each([
    ['sign', 0.2, 0.2],
    ['road', 1, 0.1],
  ])('fails a wall that has lost its %s, though few pixels are off', (_name, width, height) => {
    const look = model([], [unlit(0.5), unlit(0.5, 0.1)]);
    const mark = primitive(new PlaneGeometry(width, height).translate(0, 0, 0.001), 1);
    const judge = new Judge(buildTriangleTree(joinPrimitives([wall, mark])), look, options);
    expect(judge.score(pictureMesh(treeOf(wall), look), 1 / 60)).toBeGreaterThan(1);
    expect(judge.score(pictureMesh(treeOf(wall), look), 1 / 12)).toBeLessThan(1);
  });

  it('fails a wall that is a little brighter all over, though no pixel is off', () => {
    const judge = new Judge(treeOf(wall), model([], [unlit(0.5)]), options);
    const scoreOf = (grey: number) => judge.score(pictureMesh(treeOf(wall), model([], [unlit(grey)])), 1 / 60);
    expect(scoreOf(0.55)).toBeGreaterThan(1);
    expect(scoreOf(0.51)).toBeLessThan(1);
  });

  it('has a reference in which stripes finer than a pixel do not shimmer', () => {
    const stripes = Array.from({ length: 480 }, (_, at) =>
      primitive(new PlaneGeometry(1 / 480, 1).translate((at + 0.5) / 480 - 0.5, 0, 0), at % 2),
    );
    const picture = pictureMesh(buildTriangleTree(joinPrimitives(stripes)), model([], [unlit(0), unlit(1)]));
    const [plain, supersampled] = [false, true].map((isSupersampled) => {
      const { data } = picture(viewFrom([0, 0, 1], [0, 0, 0], 1 / 62, 48), isSupersampled);
      return Math.max(...data.filter((_, at) => at % 4 === 0).map((red) => Math.abs(red - 128)));
    });
    expect(plain).toBeGreaterThan(100);
    expect(supersampled).toBeLessThan(40);
  });
});
