import fc from 'fast-check';
import {
  Color,
  DataTexture,
  Euler,
  Group,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  MeshStandardMaterial,
  OrthographicCamera,
  PlaneGeometry,
  SphereGeometry,
  Sprite,
  SpriteMaterial,
  Vector3,
} from 'three';
import { expect, test, vi } from 'vitest';
import { measureOffPixels } from '../../../src/levels/off-pixels';
import { Shelves, type Rectangle } from '../../../src/render/baked/shelves';
import { material } from '../../node/levels/models';
import { batched, countChanged, instanced, Studio } from './studio';
import { ground, impostorOf, oak, paintedProxy } from './subjects';

const tile = (color: Color, width: number, height = width) =>
  paintedProxy(new PlaneGeometry(), [width, height], material({ shading: 'unlit' }), ({ albedo }) =>
    albedo.set(color.toArray()),
  );

/** A ball that is red matte and gold by turns, with a glowing cap, and its proxy. */
function stripedBall(sizePx: number) {
  const bands = [0, 1, 2, 3].map((band) =>
    band % 2
      ? new MeshStandardMaterial({ color: 0xe0b040, metalness: 1, roughness: 0.6 })
      : new MeshStandardMaterial({ color: 0xc03020, emissive: band ? 0 : 0x0000ff, emissiveIntensity: 2 }),
  );
  const quarter = Math.PI / 4;
  const source = new Group().add(
    ...bands.map((look, band) => new Mesh(new SphereGeometry(1, 32, 4, 0, 8 * quarter, band * quarter, quarter), look)),
  );
  const proxy = paintedProxy(
    new SphereGeometry(1, 16, 12),
    [sizePx, sizePx],
    material({ emissive: [0, 0, 2] }),
    (surface, u, v) => {
      const { color, emissive, roughness, metalness } = bands[Math.floor((1 - v) * 4)];
      surface.albedo.set(color.toArray());
      surface.emission.set([0, 0, 2 * emissive.b]);
      surface.normal.set(new Vector3().setFromSphericalCoords(1, (1 - v) * Math.PI, (2 * u - 0.5) * Math.PI).toArray());
      Object.assign(surface, { roughness, metalness });
    },
  );
  return { source, proxy };
}

test('a proxy is lit like its source when turned, stretched and mirrored', async () => {
  const studio = new Studio(80);
  studio.aim([0, 0, 0], 1, 64);
  studio.shapes.add(stripedBall(20).proxy);
  const { source, proxy } = stripedBall(100);
  const baked = studio.shapes.add(proxy);
  for (const scale of [
    [1, 1, 1],
    [-1, 1, 1],
    [-1, -1, -1],
    [1.1, 0.5, 0.8],
  ]) {
    const matrix = new Matrix4().makeRotationFromEuler(new Euler(0.5, 1, 0.2)).scale(new Vector3(...scale));
    // A mirrored copy is drawn under a mirrored parent.
    const parent = new Matrix4().makeScale(Math.sign(matrix.determinant()), 1, 1);
    const copies = [parent.clone().multiply(matrix)];
    const placed = source.clone();
    placed.applyMatrix4(matrix);
    for (const drawn of [instanced(baked, copies), batched([baked], copies)]) {
      drawn.applyMatrix4(parent);
      expect(studio.compare(placed, drawn).off).toBeLessThan(0.04);
    }
  }
});

test('a cut-out proxy has holes in itself and its shadow, near and far', async () => {
  const studio = new Studio(96);
  studio.renderer.shadowMap.enabled = studio.sun.castShadow = true;
  studio.sun.position.z *= -1;
  const proxy = paintedProxy(new PlaneGeometry(4, 4).translate(0, 2, 0), [64, 64], material(), (surface, u) => {
    surface.albedo.fill(0.05);
    surface.normal.set([0, 0, 1]);
    return (u * 4) % 1 < 0.25;
  });
  const look = new MeshStandardMaterial({ color: new Color(0.05, 0.05, 0.05) });
  const bars = [0, 1, 2, 3].map((bar) => new Mesh(new PlaneGeometry(0.25, 4).translate(bar - 1.875, 2, 0), look));
  const fence = new Group().add(...bars.map((bar) => Object.assign(bar, { castShadow: true })));
  for (const [diameterPx, mostOff] of [
    [64, 0.05],
    [16, 0.2],
  ]) {
    studio.aim([0, 1, 0], 2.8, diameterPx);
    expect(studio.compare(fence, instanced(studio.shapes.add(proxy)), ground()).off).toBeLessThan(mostOff);
  }
});

test('800 different proxies are a few draws, and none takes colour from another at any size', () => {
  const studio = new Studio(240);
  studio.camera = new OrthographicCamera(0, 30, 30, 0, -1, 1);
  const colors = Array.from({ length: 800 }, (_, at) => new Color().setHSL((at * 0.382) % 1, 1, 0.5));
  const shapes = colors.map((color, at) => studio.shapes.add(tile(color, 17 + (at % 60), 20 + (at % 37))));
  const places = colors.map((_, at) => new Matrix4().setPosition((at % 30) + 0.5, Math.floor(at / 30) + 0.5, 0));
  const pages = [...new Set(shapes.map(({ materials }) => materials))].map((materials) => {
    const isOnPage = (_: unknown, at: number) => shapes[at].materials === materials;
    return batched(shapes.filter(isOnPage), places.filter(isOnPage));
  });
  expect(pages.length).toBeLessThanOrEqual(3);
  const plain = colors.map(
    (color, at) => new Mesh(new PlaneGeometry().applyMatrix4(places[at]), new MeshBasicMaterial({ color })),
  );
  for (const tilePx of [8, 4, 2]) {
    studio.renderer.setViewport(0, 0, 30 * tilePx, 30 * tilePx);
    expect(countChanged(studio.picture(...pages), studio.picture(...plain))).toBe(0);
  }
});

test('uploads only the bake that is added, uses freed space again, and ends with nothing', () => {
  const studio = new Studio(8);
  const { shapes, renderer } = studio;
  const first = shapes.add(tile(new Color('red'), 56));
  const { bytes } = shapes;
  const upload = vi.spyOn(renderer.getContext(), 'texSubImage2D');
  shapes.add(tile(new Color('blue'), 56)).dispose();
  expect(upload.mock.calls.map(([, , , , width]) => width)).toEqual([64, 32, 16, 8]);

  for (let round = 0; round < 30; round++) shapes.add(tile(new Color('blue'), 200 + round)).dispose();
  expect(shapes.bytes).toBe(bytes);
  const large = shapes.add(tile(new Color('green'), 700));
  expect(shapes.bytes).toBeGreaterThan(bytes + 700 * 700 * 4);
  studio.picture(instanced(first), instanced(large));
  for (const shape of [first, first, large]) shape.dispose();
  expect(shapes.bytes).toBe(0);
  shapes.dispose();
  expect(renderer.info.memory).toMatchObject({ textures: 0, geometries: 0 });
});

test('slots never overlap, and all space comes back', () => {
  const steps = fc.array(fc.tuple(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 1, max: 40 }), fc.boolean()), {
    minLength: 40,
  });
  const overlap = (a: Rectangle, b: Rectangle) =>
    a.left < b.left + b.width &&
    b.left < a.left + a.width &&
    a.bottom < b.bottom + b.height &&
    b.bottom < a.bottom + a.height;
  fc.assert(
    fc.property(steps, (steps) => {
      const shelves = new Shelves(100);
      const held: Rectangle[] = [];
      for (const [width, height, freesOne] of steps) {
        if (freesOne && held.length > 3) shelves.giveBack(held.splice(width % held.length, 1)[0]);
        const slot = shelves.take(width, height);
        if (!slot) continue;
        expect(Math.max(slot.left + width, slot.bottom + height)).toBeLessThanOrEqual(100);
        expect(held.some((other) => overlap(slot, other))).toBe(false);
        held.push(slot);
      }
      for (const slot of held) shelves.giveBack(slot);
      expect(shelves.take(100, 100)).not.toBeNull();
    }),
    { seed: 1 },
  );
});

test('a lost context gives the same picture back, with what was added meanwhile', async () => {
  const studio = new Studio(96);
  const { renderer, shapes } = studio;
  const bakes = [
    await impostorOf(oak(), { resolutionPx: 24 }),
    await impostorOf(oak(), { resolutionPx: 96, views: 9 }),
    stripedBall(32).proxy,
  ];
  const addAll = () =>
    bakes.map((bake, at) => instanced(shapes.add(bake), [new Matrix4().setPosition(7 * at - 7, 0, 0)]));
  const meshes = addAll();
  studio.aim([0, 4, 0], 12, 96);
  const before = studio.picture(...meshes);
  expect(countChanged(before, studio.picture())).toBeGreaterThan(500);

  const nextEvent = (name: string) =>
    new Promise((resolve) => renderer.domElement.addEventListener(name, () => setTimeout(resolve)));
  renderer.forceContextLoss();
  await nextEvent('webglcontextlost');
  const addedMeanwhile = addAll();
  renderer.forceContextRestore();
  await nextEvent('webglcontextrestored');
  expect(countChanged(studio.picture(...meshes), before, 0)).toBe(0);
  expect(measureOffPixels(studio.picture(...addedMeanwhile), before).count).toBe(0);
});

test('a ready picture faces the eye like a sprite, casts its shadow, and is not disposed of', async () => {
  const studio = new Studio(80);
  const data = new Uint8Array(32 * 32 * 4);
  for (let texel = 0; texel < 1024; texel++)
    data.set([8 * (texel % 32), 0, 0, texel % 32 > texel >> 5 ? 255 : 0], texel * 4);
  const map = Object.assign(new DataTexture(data, 32, 32), { needsUpdate: true });
  const onDispose = vi.fn();
  map.addEventListener('dispose', onDispose);
  const baked = studio.shapes.billboard(map);
  const sprite = new Sprite(new SpriteMaterial({ map, alphaTest: 0.5 }));
  sprite.scale.set(2, 3, 1);
  sprite.position.y = 2;
  sprite.updateMatrix();
  const drawn = instanced(baked, [sprite.matrix]);
  for (const azimuth of [0, 100, 230]) {
    studio.aim([0, 2, 0], 2, 60, azimuth, 30);
    expect(studio.compare(sprite, drawn).off).toBeLessThan(0.02);
  }
  studio.renderer.shadowMap.enabled = studio.sun.castShadow = true;
  studio.aim([0, 0, 0], 4, 60);
  expect(countChanged(studio.picture(drawn, ground()), studio.picture(sprite, ground()), 30)).toBeGreaterThan(50);
  baked.dispose();
  expect(onDispose).not.toHaveBeenCalled();
});
