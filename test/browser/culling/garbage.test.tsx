import { ScreenLOD } from 'r3f-lod';
import { BoxGeometry, Mesh, MeshLambertMaterial, SphereGeometry } from 'three';
import { expect, test } from 'vitest';
import { cdp } from 'vitest/browser';
import { createRandom } from '../../../scenes/random';
import { openWorld } from '../components/world-stage';

const FRAMES = 300;
/** V8 boxes every fraction until it has compiled a function, which on a busy machine can take many frames. */
const MOST_ROUNDS = 20;
/** Far less than one boxed number for each object in view. */
const MOST_BYTES_A_FRAME = 1000;

interface Allocations {
  callFrame: { url: string };
  selfSize: number;
  children: Allocations[];
}

/** What built-in functions allocate counts for their callers. */
function sumForKit({ callFrame: { url }, selfSize, children }: Allocations, isCalledByKit = false): number {
  const isKit = url ? new URL(url, location.href).pathname.startsWith('/src/') : isCalledByKit;
  return children.reduce((sum, child) => sum + sumForKit(child, isKit), isKit ? selfSize : 0);
}

test('frames with a moving camera, fades and occlusion make next to no garbage', async () => {
  const { between } = createRandom(1);
  const scatter = (count: number) =>
    Array.from({ length: count }, () => ({ position: [between(-100, 100), 0, between(-200, 0)] as const }));
  const material = new MeshLambertMaterial();
  const ball = new Mesh(new SphereGeometry(1, 24, 12), material);
  const houses = [8, 9, 10, 11, 12].map((sizeM) => new Mesh(new BoxGeometry(sizeM, 20, sizeM, 6, 6, 6), material));
  const world = await openWorld({ camera: { position: [0, 2, 20] } }, { fadeDuration: 0.3, hysteresis: 0.2 });
  await world.show(
    <>
      <ScreenLOD object={ball} instances={scatter(1500)} />
      <ScreenLOD object={houses[0]} position={[-16, 0, -25]} scale={[4, 1, 1]} />
      {scatter(100).map(({ position }, at) => (
        <ScreenLOD key={at} object={at < 15 ? houses[at % 5] : ball} position={position} />
      ))}
    </>,
  );
  expect(world.stats.objectsDrawn).toBeLessThan(0.9 * world.stats.objectsInFrustum);
  const { stage } = world;
  stage.mode = 'dry';

  let bytesAFrame = Infinity;
  for (let round = 0; round < MOST_ROUNDS && bytesAFrame > MOST_BYTES_A_FRAME; round++) {
    const withCollected = { includeObjectsCollectedByMajorGC: true, includeObjectsCollectedByMinorGC: true };
    await cdp().send('HeapProfiler.startSampling', { samplingInterval: 1024, ...withCollected });
    for (let frame = 0; frame < FRAMES; frame++) {
      stage.camera.position.z = 20 * Math.cos((2 * Math.PI * frame) / FRAMES);
      stage.step();
    }
    const { profile } = await cdp().send('HeapProfiler.stopSampling');
    bytesAFrame = sumForKit(profile.head) / FRAMES;
  }
  expect(bytesAFrame).toBeGreaterThan(0);
  expect(bytesAFrame).toBeLessThanOrEqual(MOST_BYTES_A_FRAME);
});
