import {
  BackSide,
  BoxGeometry,
  Color,
  Euler,
  Fog,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  MeshNormalMaterial,
  MeshPhongMaterial,
  MeshStandardMaterial,
  ACESFilmicToneMapping,
  OrthographicCamera,
  Plane,
  PlaneGeometry,
  DataTexture,
  EquirectangularReflectionMapping,
  PointLight,
  Quaternion,
  REVISION,
  SphereGeometry,
  SpotLight,
  Vector3,
  DirectionalLight,
} from 'three';
import { beforeAll, expect, test } from 'vitest';
import type { BakedImpostor } from '../../../src/levels/bake';
import { DITHER_ELEMENT, DITHER_UNIT } from '../../../src/render/batching/instance-data';
import { batched, countChanged, instanced, Studio, sumOf } from './studio';
import { ground, impostorOf, oak, tank } from './subjects';
import { createBakedShapes } from '../../../src/render/webgl/baked/baked-material';

let tankBake: BakedImpostor;
let oakBake: BakedImpostor;

beforeAll(async () => {
  tankBake = await impostorOf(tank(), { resolutionPx: 64 });
  oakBake = await impostorOf(oak(), { resolutionPx: 64 });
});

function studioFor(bake: BakedImpostor, parameters = {}, sizePx = 80): Studio {
  const studio = new Studio(sizePx, parameters);
  studio.aim(bake.center, bake.radius, 60);
  return studio;
}

/** An environment that is red at one end and green at the top. */
function rainbow(): DataTexture {
  const data = Uint8Array.from({ length: 64 * 32 * 4 }, (_, at) => [at % 256, at >> 5, 60, 255][at % 4]);
  return Object.assign(new DataTexture(data, 64, 32), { mapping: EquirectangularReflectionMapping, needsUpdate: true });
}

/** White on black, so that a pixel's value is its coverage. */
async function outlineOf(mesh: Mesh, resolutionPx: number, parameters = {}) {
  mesh.geometry.attributes.color.array.fill(1);
  const bake = await impostorOf(mesh, { resolutionPx }, { shading: 'unlit' });
  mesh.material = new MeshBasicMaterial({ side: (mesh.material as MeshBasicMaterial).side });
  const studio = studioFor(bake, parameters, resolutionPx + 8);
  studio.scene.background = new Color(0);
  return { studio, bake, drawn: instanced(studio.shapes.add(bake)) };
}

test('keeps its outline round an orbit and over the top, degree by degree', async () => {
  const source = tank();
  const { studio, bake, drawn } = await outlineOf(source, 64);
  let leastOverlap = 1;
  for (let step = 0; step < 540; step++) {
    studio.aim(bake.center, bake.radius, 62, step < 360 ? step : 25, step < 360 ? 17 : step - 450);
    const [expected, actual] = [source, drawn].map((object) => studio.picture(object).data);
    let [both, either] = [0, 0];
    for (let at = 0; at < expected.length; at += 4) {
      both += Math.min(expected[at], actual[at]);
      either += Math.max(expected[at], actual[at]);
    }
    leastOverlap = Math.min(leastOverlap, both / either);
  }
  expect(leastOverlap).toBeGreaterThan(0.9);
});

test.each([
  ['a tree', oak, true],
  ['a tree without multisampling', oak, false],
  ['a mast', () => Object.assign(tank(), { geometry: tank().geometry.scale(0.2, 2, 0.2) }), true],
])('keeps the coverage of %s in its mipmaps', async (_, createSource, antialias) => {
  const source = createSource();
  const { studio, bake, drawn } = await outlineOf(source, 48, { antialias });
  for (const diameterPx of [46, 22, 11, 6]) {
    const coverage = [0, 0];
    for (let turn = 0; turn < 12; turn++) {
      studio.aim([turn * 0.13, bake.center[1] + turn * 0.11, 0], bake.radius, diameterPx, 31 * turn, 5 * turn);
      [source, drawn].forEach((object, at) => (coverage[at] += sumOf(studio.picture(object))));
    }
    expect(Math.abs(coverage[1] / coverage[0] - 1)).toBeLessThan(0.1);
  }
});

test('has no dark fringe at any size', async () => {
  const { studio, bake, drawn } = await outlineOf(oak(), 48);
  studio.scene.background = new Color(0xffffff);
  for (const diameterPx of [100, 46, 22, 11, 5]) {
    studio.aim(bake.center, bake.radius, diameterPx);
    expect(Math.min(...studio.picture(drawn).data)).toBeGreaterThan(252);
  }
});

test.each([
  ['normal', {}],
  ['logarithmic', { logarithmicDepthBuffer: true }],
  ['reversed', { reversedDepthBuffer: true }],
])('stands between walls and cuts through one and the ground under %s depth', (_, parameters) => {
  const studio = studioFor(tankBake, parameters);
  expect(studio.renderer.capabilities).toMatchObject(parameters);
  const wall = (color: number, x: number, z: number, widthM: number) =>
    new Mesh(new PlaneGeometry(widthM, 8).translate(x, 2, z), new MeshBasicMaterial({ color }));
  const others = [wall(0x20a020, 4, 5, 1), wall(0x602080, 0, -4, 20), wall(0x101010, -2, 1, 4), ground().translateY(1)];
  const drawn = instanced(studio.shapes.add(tankBake));
  for (const camera of [studio.camera, new OrthographicCamera(-5, 5, 5, -5, 1, 100)]) {
    studio.camera = camera;
    studio.aim(tankBake.center, tankBake.radius, 60);
    expect(studio.compare(tank(), drawn, ...others).off).toBeLessThan(0.03);
  }
});

test('follows the rotation, stretch and mirroring of each copy', () => {
  const studio = studioFor(tankBake);
  const baked = studio.shapes.add(tankBake);
  const turn = new Quaternion().setFromEuler(new Euler(0.4, 0.9, -0.3));
  for (const scale of [
    [1, 1, 1],
    [-1, 1, 1],
    [-1, -1, -1],
    [1.1, 0.5, 0.7],
    [0.5, 1, -1],
  ]) {
    const matrix = new Matrix4().compose(new Vector3(), turn, new Vector3(...scale));
    const [source, underParent] = [tank(), instanced(baked)];
    for (const object of [source, underParent]) object.applyMatrix4(matrix);
    studio.aim(new Vector3(...tankBake.center).applyMatrix4(matrix).toArray(), tankBake.radius, 56);
    for (const drawn of [underParent, instanced(baked, [matrix]), batched([baked], [matrix])])
      expect(studio.compare(source, drawn).off).toBeLessThan(0.04);
  }
});

test.each([
  ['unlit', new MeshBasicMaterial(), {}],
  ['lambert', new MeshLambertMaterial({ emissive: 0xff0000, emissiveIntensity: 0.3 }), { emissive: [0.3, 0, 0] }],
  ['phong', new MeshPhongMaterial({ shininess: 30 }), { roughness: 0.5 }],
  ['standard', new MeshStandardMaterial({ metalness: 1, roughness: 0.5 }), { metalness: 1, roughness: 0.5 }],
] as const)('takes environment, fog and tone mapping as a %s material does', async (shading, material, fields) => {
  const source = Object.assign(tank(), { material: Object.assign(material, { vertexColors: true }) });
  const bake = await impostorOf(source, { resolutionPx: 48 }, { shading, ...(fields as object) });
  const studio = studioFor(bake);
  const { scene, renderer, camera } = studio;
  studio.aim(bake.center, bake.radius, 46);
  scene.environment = rainbow();
  scene.fog = new Fog(0xff00ff, camera.position.length() - 5, camera.position.length() + 8);
  renderer.toneMapping = ACESFilmicToneMapping;
  expect(studio.compare(source, instanced(studio.shapes.add(bake))).off).toBeLessThan(0.04);
});

test('is cut by global planes and by those of its material', () => {
  const studio = studioFor(tankBake);
  const clippingPlanes = [new Plane(new Vector3(0, 1, 0), -1.5)];
  const source = Object.assign(tank(), { material: new MeshStandardMaterial({ vertexColors: true, clippingPlanes }) });
  studio.renderer.clippingPlanes = [new Plane(new Vector3(-1, 0, 0.5).normalize(), 1)];
  studio.renderer.localClippingEnabled = true;
  const { off, expected } = studio.compare(source, instanced(studio.shapes.add(tankBake, source.material)));
  expect(off).toBeLessThan(0.04);
  expect(countChanged(expected, studio.picture(tank()))).toBeGreaterThan(100);
});

test.each([
  ['directional', () => new DirectionalLight(0xffffff, 3)],
  ['spot', () => new SpotLight(0xffffff, 3, 0, 0.7, 0, 0)],
  ['point', () => new PointLight(0xffffff, 3, 0, 0)],
])('casts and receives the shadows of a %s light as its source does', (_, createLight) => {
  const studio = studioFor(oakBake, {}, 96);
  const light = Object.assign(createLight(), { castShadow: true });
  light.position.set(-8, 22, 12);
  light.shadow.normalBias = 0.08;
  if (light instanceof DirectionalLight) Object.assign(light.shadow.camera, { left: -9, right: 9, top: 9, bottom: -9 });
  studio.scene.remove(studio.sun).add(light);
  studio.renderer.shadowMap.enabled = true;
  const beam = new Mesh(
    new BoxGeometry(8, 0.2, 1).translate(-3, 10, 5),
    new MeshBasicMaterial({ colorWrite: false, depthWrite: false }),
  );
  beam.castShadow = true;
  for (const [source, bake, mostOff] of [
    [tank(), tankBake, 0.04],
    [oak(), oakBake, 0.12],
  ] as const) {
    studio.aim(bake.center, bake.radius, 56, 10, 35);
    expect(studio.compare(source, instanced(studio.shapes.add(bake)), ground(), beam).off).toBeLessThan(mostOff);
  }
});

test('takes the colour and the dither of each copy', () => {
  const studio = studioFor(tankBake);
  const baked = studio.shapes.add(tankBake);
  const source = Object.assign(tank(), { material: new MeshStandardMaterial({ vertexColors: true, color: 0x40ff40 }) });
  const drawn = instanced(baked);
  drawn.setColorAt(0, source.material.color);
  const { off, actual, empty } = studio.compare(source, drawn);
  expect(off).toBeLessThan(0.04);

  drawn.material = baked.materials.get(true, false);
  drawn.instanceMatrix.array[DITHER_ELEMENT] = 8 * DITHER_UNIT;
  drawn.instanceMatrix.needsUpdate = true;
  expect(countChanged(studio.picture(drawn), empty) / countChanged(actual, empty)).toBeCloseTo(0.5, 1);
});

test('leaves no rectangle in a pass that overrides materials', () => {
  const studio = studioFor(oakBake);
  studio.scene.overrideMaterial = new MeshNormalMaterial();
  expect(countChanged(studio.picture(instanced(studio.shapes.add(oakBake))), studio.picture())).toBe(0);
});

test.each([{}, { reversedDepthBuffer: true }])('lets no page shine through its smooth edges with %o', (parameters) => {
  const studio = studioFor(oakBake, parameters);
  const drawn = instanced(studio.shapes.add(oakBake));
  const skyDrawnLast = new Mesh(new SphereGeometry(500), new MeshBasicMaterial({ color: 0x96b4d7, side: BackSide }));
  skyDrawnLast.renderOrder = 1;
  studio.scene.background = null;
  const unsealed = createBakedShapes(studio.renderer);
  const frayed = studio.compare(oak(), instanced(unsealed.add(oakBake)), skyDrawnLast);
  unsealed.dispose();
  const smooth = studio.compare(oak(), drawn, skyDrawnLast);
  for (const { actual } of [frayed, smooth]) expect(sumOf(actual, 3)).toBeCloseTo(studio.sizePx ** 2, -0.5);
  expect(countChanged(smooth.actual, smooth.expected, 50)).toBeLessThan(
    (Number(REVISION) > 180 ? 0.8 : 0.85) * countChanged(frayed.actual, frayed.expected, 50),
  );

  expect(sumOf(studio.picture(), 3)).toBe(0);
  expect(studio.renderer.info.render.calls).toBe(0);
});
