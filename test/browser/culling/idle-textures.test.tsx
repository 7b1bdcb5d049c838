import { ScreenLOD } from 'r3f-lod';
import { CanvasTexture, Mesh, MeshBasicMaterial, PlaneGeometry } from 'three';
import { expect, test, vi } from 'vitest';
import { toGlb } from '../components/subjects';
import { CLOSE_VIEW, isRed, openWorld, type WorldStage } from '../components/world-stage';
import { serve } from '../stream/files';
import { watchTextures } from './resident-textures';

const SIZE_PX = 1024;

function createPoster(): Mesh<PlaneGeometry, MeshBasicMaterial> {
  const canvas = Object.assign(document.createElement('canvas'), { width: SIZE_PX, height: SIZE_PX });
  Object.assign(canvas.getContext('2d')!, { fillStyle: 'red' }).fillRect(0, 0, SIZE_PX, SIZE_PX);
  return new Mesh(new PlaneGeometry(4, 4), new MeshBasicMaterial({ map: new CanvasTexture(canvas) }));
}

async function wait(world: WorldStage, seconds: number): Promise<void> {
  for (let frame = 0; frame < 10 * seconds; frame++) await world.frame(0.1);
}

test("a file's texture leaves the GPU once nothing has drawn with it for a while, and is back in the next frame that does", async () => {
  const world = await openWorld(CLOSE_VIEW);
  const textures = watchTextures(world.stage.renderer);
  await world.show(<ScreenLOD src="/poster.glb" />, { fetch: serve({ '/poster.glb': await toGlb(createPoster()) }) });
  const covered = world.stage.countPixels(isRed);
  await wait(world, 35);
  expect(textures.widths()).toEqual([SIZE_PX]);
  expect(textures.uploads()).toBe(1);

  world.stage.camera.rotation.y = Math.PI;
  await wait(world, 10);
  expect(textures.widths()).toEqual([SIZE_PX]);
  await wait(world, 25);
  expect(textures.widths()).toEqual([]);

  world.stage.camera.rotation.y = 0;
  await world.frame();
  expect(world.stage.countPixels(isRed)).toBe(covered);
  expect(covered).toBeGreaterThan(1000);
});

test("the app's own texture is never freed", async () => {
  const world = await openWorld(CLOSE_VIEW);
  const poster = createPoster();
  const onDispose = vi.fn();
  poster.material.map!.addEventListener('dispose', onDispose);
  await world.show(<ScreenLOD object={poster} />);
  world.stage.camera.rotation.y = Math.PI;
  await wait(world, 35);
  expect(onDispose).not.toHaveBeenCalled();
});
