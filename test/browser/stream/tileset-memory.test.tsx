import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { expectSamePicture, type WorldStage } from '../components/world-stage';
import { Host, listRegions } from './host';
import { aim, countHoles, openTown, OVERHEAD, pause, rest, STREET, streaming, Town } from './town';

const MB = 2 ** 20;

beforeEach(() => {
  const info = vi.spyOn(console, 'info').mockImplementation(() => {});
  return () => info.mockRestore();
});

/** The megabytes that a view holds once it has settled without a limit, with nothing fetched ahead. */
async function measureDemand(world: WorldStage, host: Host): Promise<number> {
  await world.show(<Town src={host.src} />);
  expect(world.errors).toEqual([]);
  expect(streaming(world).isMemoryLimited).toBe(false);
  const { memoryBytes } = world.stats;
  await world.show(null);
  return memoryBytes / MB;
}

test('with 90% of the memory that it wants, a still view settles and then neither asks for nor frees anything', async () => {
  const host = await Host.open('town');
  const world = await openTown(STREET, { hysteresis: 0.2, fadeDuration: 0.3 }, { width: 480 });
  const memoryMB = 0.9 * (await measureDemand(world, host));
  world.store.getState().configure({ budget: { memoryMB } });
  await world.show(<Town src={host.src} />);
  await rest(world);
  const { tiles, cacheBytes, isMemoryLimited } = streaming(world);
  expect(isMemoryLimited).toBe(true);
  expect(world.stats.effectivePixelError).toBeGreaterThan(1);
  expect(world.stats.memoryBytes).toBeLessThanOrEqual(memoryMB * MB);

  await host.forgetRequests();
  world.stage.mode = 'dry';
  for (let frame = 0; frame < 600; frame++) {
    world.stage.step();
    await (frame % 10 === 0 ? pause() : null);
    expect(world.store.getState().settled).toBe(true);
  }
  expect(await host.requests()).toEqual([]);
  await rest(world);
  expect(streaming(world)).toMatchObject({ tiles, cacheBytes });
});

test('a narrow lens with a quarter of the memory gets a whole, coarser view, says so, and refines after a turn', async () => {
  const host = await Host.open('city');
  const regions = listRegions(await host.readTree());
  const world = await openTown(
    [
      [-64, 900, 0],
      [-64, 0, -1],
    ],
    {},
    { width: 480, camera: { fov: 7, near: 10, far: 5000 } },
  );
  const memoryMB = (await measureDemand(world, host)) / 4;
  world.store.getState().configure({ budget: { memoryMB } });
  const onSettled = vi.fn();
  await world.show(<Town src={host.src} />, { onSettled });
  expect(onSettled).toHaveBeenCalled();
  expect(countHoles(world)).toBe(0);
  expect(streaming(world).isMemoryLimited).toBe(true);
  expect(world.stats.effectivePixelError).toBeGreaterThan(1);
  expect(world.stats.memoryBytes).toBeLessThanOrEqual(memoryMB * MB);
  expect(console.info).toHaveBeenCalledWith(expect.stringContaining('budget.memoryMB'));

  await host.forgetRequests();
  aim(world, [-64, 900, 0], [128, 0, 128]);
  await world.settle();
  const target = regions[0].children.find(({ bounds }) => bounds[0] >= 0 && bounds[2] >= 0)!;
  const paths = target.children.flatMap(listRegions).flatMap(({ levels }) => levels.map(({ mesh }) => mesh));
  expect((await host.requests()).some(({ path }) => paths.includes(path))).toBe(true);
  expect(world.stage.drawn.triangles).toBeGreaterThan(regions[0].levels[0].triangles);
  expect(world.stats.memoryBytes).toBeLessThanOrEqual(memoryMB * MB);
});

test('a lower budget frees memory at once, and a higher one gives the detail back', async () => {
  const host = await Host.open('town');
  const world = await openTown(OVERHEAD);
  await world.show(<Town src={host.src} />);
  const [expected, { memoryBytes }] = [world.stage.pixels(), world.stats];
  world.store.getState().configure({ budget: { memoryMB: memoryBytes / MB / 3 } });
  await world.settle();
  expect(world.stats.memoryBytes).toBeLessThanOrEqual(memoryBytes / 3);
  expect(countHoles(world)).toBe(0);
  world.store.getState().configure({ budget: { memoryMB: undefined } });
  await world.settle();
  expect(streaming(world).isMemoryLimited).toBe(false);
  expectSamePicture(world.stage.pixels(), expected);
});

test('no frame sends vertices to the GPU: tiles have done so in their turns', async () => {
  const host = await Host.open('city');
  const world = await openTown(OVERHEAD, { pixelError: 0.25 });
  const bufferData = vi.spyOn(world.stage.renderer.getContext(), 'bufferData');
  const takeBytes = (): number =>
    bufferData.mock.calls.splice(0).reduce((sum, [, data]) => sum + ((data as ArrayBufferView).byteLength ?? data), 0);
  const sent = { inFrames: 0, between: 0 };
  await world.mount(<Town src={host.src} />);
  while (!world.store.getState().settled) {
    await pause();
    sent.between += takeBytes();
    world.stage.step();
    sent.inFrames += takeBytes();
  }
  expect(sent.between).toBeGreaterThan(2 * MB);
  expect(sent.inFrames).toBeLessThan(sent.between / 100);
});

test('unmounting in the middle of a load ends the workers, closes the bitmaps and frees the programs', async () => {
  const host = await Host.open('textured');
  const world = await openTown(OVERHEAD, { pixelError: 0.2 });
  const spies = {
    post: vi.spyOn(Worker.prototype, 'postMessage'),
    end: vi.spyOn(Worker.prototype, 'terminate'),
    decode: vi.spyOn(window, 'createImageBitmap'),
  };
  onTestFinished(() => Object.values(spies).forEach((spy) => spy.mockRestore()));
  await world.mount(<Town src={host.src} />);
  await world.stage.stepUntil(() => spies.decode.mock.calls.length > 3);
  await world.stage.show(null);
  await vi.waitFor(() =>
    expect(spies.decode.mock.settledResults.filter(({ value }) => value?.width !== 0)).toEqual([]),
  );
  expect(spies.end.mock.contexts).not.toEqual([]);
  expect(spies.post.mock.contexts.filter((worker) => !spies.end.mock.contexts.includes(worker))).toEqual([]);
  expect(world.stage.renderer.info.programs).toEqual([]);
  expect(world.errors).toEqual([]);
});

test('a flight over 1 GB of textured tiles stays within 128 MB, counts mipmaps, and closes the bitmaps it frees', async () => {
  const host = await Host.open('textured');
  const levels = listRegions(await host.readTree()).flatMap((region) => region.levels);
  expect(levels.reduce((sum, { decodedBytes }) => sum + decodedBytes, 0)).toBeGreaterThan(1e9);
  const decode = vi.spyOn(window, 'createImageBitmap');
  onTestFinished(() => decode.mockRestore());
  const countBitmapBytes = (): number =>
    decode.mock.settledResults.reduce((sum, { value }) => sum + (value ? (value.width * value.height * 16) / 3 : 0), 0);
  const world = await openTown(
    OVERHEAD,
    { budget: { memoryMB: 128 }, pixelError: 0.2 },
    { width: 96, height: 96, dpr: 3 },
  );
  await world.show(<Town src={host.src} />);
  let mostBytes = 0;
  for (let along = -200; along <= 200; along += 50) {
    aim(world, [along, 70, along], [along, 0, along - 1]);
    await world.frame();
    expect(countHoles(world)).toBe(0);
    await world.stage.stepUntil(() => {
      mostBytes = Math.max(mostBytes, countBitmapBytes(), world.stats.memoryBytes);
      return world.store.getState().settled;
    });
    await world.frame();
    expect(countHoles(world)).toBe(0);
  }
  await rest(world);
  expect(decode.mock.calls.length * levels[0].decodedBytes).toBeGreaterThan(2 * 128 * MB);
  expect(mostBytes).toBeLessThanOrEqual(128 * MB);
  expect(world.stats.memoryBytes).toBeGreaterThanOrEqual(countBitmapBytes());
  expect(world.stage.renderer.info.memory.textures).toBeLessThanOrEqual(streaming(world).tiles + 2);
  await world.show(null);
  expect(countBitmapBytes()).toBe(0);
});
