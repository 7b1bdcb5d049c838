import { ScreenLOD } from 'r3f-lod';
import type { ReactNode } from 'react';
import {
  CanvasTexture,
  CompressedTexture,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
  RepeatWrapping,
  RGB_S3TC_DXT1_Format,
  SRGBColorSpace,
  type BufferGeometry,
  type Texture,
} from 'three';
import { expect, test, vi } from 'vitest';
import { createRandom } from '../../../scenes/random';
import type { TestStageOptions } from '../../support/stage';
import { toGlb } from '../components/subjects';
import { isRed, openWorld, type WorldStage } from '../components/world-stage';
import { serve } from '../stream/files';
import { watchTextures } from './resident-textures';

const WHOLE_PX = 1024;
/** The poster is 40 px wide from the one and 400 px from the other. */
const [FAR_M, NEAR_M] = [2.5, 0.25];
const VIEW: TestStageOptions = { width: 200, height: 200, camera: { fov: 90, position: [0, 0, FAR_M] } };

/** Has detail at every size, and is not the same upside down. */
function createTexture(): CanvasTexture<HTMLCanvasElement> {
  const canvas = Object.assign(document.createElement('canvas'), { width: WHOLE_PX, height: WHOLE_PX });
  const context = canvas.getContext('2d')!;
  const { between } = createRandom(3);
  for (let count = 1; count < 6000; count++) {
    context.fillStyle = `rgb(0 ${between(0, 255)} ${between(0, 255)})`;
    context.fillRect(between(-20, WHOLE_PX), between(-20, WHOLE_PX), 900 / count ** 0.6, 900 / count ** 0.6);
  }
  return Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace, wrapS: RepeatWrapping });
}

function createPoster(map: Texture, geometry: BufferGeometry = new PlaneGeometry()): Mesh {
  return new Mesh(geometry, new MeshBasicMaterial({ map }));
}

async function open(children: ReactNode, view = VIEW) {
  const world = await openWorld(view);
  const textures = watchTextures(world.stage.renderer);
  await world.show(children);
  return { world, textures };
}

/** On a canvas of its own, where plain three may upload what it likes. */
async function expectPictureOf(object: Mesh, { stage }: WorldStage, view = VIEW): Promise<void> {
  const { data } = stage.pixels();
  const plain = await openWorld(view);
  plain.stage.camera.position.copy(stage.camera.position);
  const expected = await plain.plain(<primitive object={object.clone()} />);
  expect(plain.stage.countPixels()).toBeGreaterThan(1000);
  expect(data.filter((value, at) => Math.abs(value - expected.data[at]) > 2).length).toBe(0);
}

async function wait(world: WorldStage, seconds: number): Promise<void> {
  for (let frame = 0; frame < 10 * seconds; frame++) await world.frame(0.1);
}

test('a far model keeps one small copy of a texture, which is counted, looks the same and goes with it', async () => {
  const texture = createTexture();
  texture.offset.x = 0.3;
  const onDispose = vi.fn();
  texture.addEventListener('dispose', onDispose);
  const { source, version } = texture;
  const [poster, other] = [createPoster(texture), createPoster(texture, new PlaneGeometry(0.5, 0.5))];
  Object.assign(other.material, { fog: false });
  const { world, textures } = await open(
    [poster, other].map((object, at) => <ScreenLOD key={at} object={object} position-z={-at} />),
  );
  expect(textures.widths()).toEqual([WHOLE_PX / 4]);
  expect(world.stats.memoryBytes / (256 * 256 * 4)).toBeCloseTo(4 / 3, 1);
  await expectPictureOf(poster, world);

  await world.show(null);
  expect(textures.widths()).toEqual([]);
  expect(onDispose).not.toHaveBeenCalled();
  expect(texture).toMatchObject({ source, version, width: WHOLE_PX });
});

test('the first near frame has the whole texture, which is kept for a while and then freed', async () => {
  const poster = createPoster(createTexture());
  const { world, textures } = await open(<ScreenLOD object={poster} />);
  world.stage.camera.position.z = NEAR_M;
  await world.frame();
  await expectPictureOf(poster, world);

  world.stage.camera.position.z = FAR_M;
  await wait(world, 2);
  expect(textures.widths()).toEqual([WHOLE_PX]);
  await wait(world, 5);
  expect(textures.widths()).toEqual([WHOLE_PX / 4]);
  await expectPictureOf(poster, world);
});

test('a dense screen, and a texture that is stretched, keep the mipmaps that they reach', async () => {
  const poster = createPoster(createTexture());
  const dense = { ...VIEW, dpr: 8 };
  await expectPictureOf(poster, (await open(<ScreenLOD object={poster} />, dense)).world, dense);

  const stretched = createTexture();
  stretched.repeat.set(0.1, 0.1);
  const detail = createPoster(stretched);
  await expectPictureOf(detail, (await open(<ScreenLOD object={detail} />)).world);
});

test('a compressed texture loses its finest mipmaps too', async () => {
  const { integer } = createRandom(5);
  const mipmaps = Array.from({ length: 11 }, (_none, mipmap) => {
    const size = WHOLE_PX >> mipmap;
    const data = Uint8Array.from({ length: 8 * Math.ceil(size / 4) ** 2 }, () => integer(0, 255));
    return { width: size, height: size, data };
  });
  const texture = new CompressedTexture(mipmaps, WHOLE_PX, WHOLE_PX, RGB_S3TC_DXT1_Format);
  texture.needsUpdate = true;
  const poster = createPoster(texture);
  const { world, textures } = await open(<ScreenLOD object={poster} />);
  expect(textures.widths()).toEqual([WHOLE_PX / 4]);
  await expectPictureOf(poster, world);
});

test('a near model that goes out of view keeps its texture, and a second view counts as the first does', async () => {
  const poster = createPoster(createTexture());
  const { world, textures } = await open(<ScreenLOD object={poster} />);
  const { renderer, scene, camera } = world.stage;
  const closeUp = camera.clone();
  closeUp.position.z = NEAR_M;
  renderer.render(scene, closeUp);
  expect(textures.widths()).toEqual([WHOLE_PX]);
  camera.rotation.y = Math.PI;
  await wait(world, 7);
  expect(textures.widths()).toEqual([WHOLE_PX]);
});

test('a small copy follows its texture in the next frame', async () => {
  const texture = createTexture();
  const poster = createPoster(texture);
  const { world, textures } = await open(<ScreenLOD object={poster} />);
  texture.offset.x = 0.5;
  await world.frame();
  expect(textures.widths()).toEqual([WHOLE_PX / 4]);
  await expectPictureOf(poster, world);

  Object.assign(texture.image.getContext('2d')!, { fillStyle: 'red' }).fillRect(0, 0, WHOLE_PX, WHOLE_PX);
  texture.needsUpdate = true;
  await world.frame();
  expect(world.stage.countPixels(isRed)).toBe(40 * 40);
  await wait(world, 7);
  expect(textures.widths()).toEqual([WHOLE_PX / 4]);
  expect(world.stage.countPixels(isRed)).toBe(40 * 40);
});

test('small copies are made again after a lost context', async () => {
  const poster = createPoster(createTexture());
  const { world, textures } = await open(<ScreenLOD object={poster} />);
  const { renderer } = world.stage;
  const heard = (name: string) =>
    new Promise((resolve) => renderer.domElement.addEventListener(name, () => setTimeout(resolve)));
  await Promise.all([heard('webglcontextlost'), renderer.forceContextLoss()]);
  await Promise.all([heard('webglcontextrestored'), renderer.forceContextRestore()]);
  for (let frame = 0; frame < 2; frame++) {
    await world.frame();
    await expectPictureOf(poster, world);
  }
  expect(textures.widths()).toEqual([WHOLE_PX / 4]);
});

test('a file that three draws while it is merged leaves no large texture behind', async () => {
  const poster = createPoster(createTexture(), new PlaneGeometry(1, 1, 160, 160));
  const world = await openWorld(VIEW);
  const textures = watchTextures(world.stage.renderer);
  const fetch = serve({ '/poster.glb': await toGlb(poster) });
  await world.show(<ScreenLOD src="/poster.glb" forceLevel="finest" />, { fetch });
  expect(textures.widths()).toEqual([WHOLE_PX / 4]);
});
