import { createLODStore, LODWorld, ScreenLOD } from 'r3f-lod';
import { Box3, MathUtils, Sphere, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { createBuilding } from '../../../scenes/park/building';
import { createRandom } from '../../../scenes/random';
import { createTree, SPECIES } from '../../../scenes/tree';
import { ceilingAt } from '../../../src/levels/picture/judge';
import { createStage, offPixels } from '../../support/stage';

const CANVAS_PX = 400;
const FOV_DEGREES = 40;
const TOWARDS_CAMERA = new Vector3(0.55, 0.3, 0.75).normalize();

test.each([
  ['building', () => createBuilding(10, createRandom(3)), 390, 40],
  ['tree', () => createTree(SPECIES[0], createRandom(3)), 110, 20],
])(
  'each frame of a slow zoom through the switches of a %s passes for the source',
  async (_name, create, mostPx, leastPx) => {
    const object = create();
    const { center, radius } = new Box3().setFromObject(object, true).getBoundingSphere(new Sphere());
    const options = {
      width: CANVAS_PX,
      height: CANVAS_PX,
      gl: { antialias: true },
      camera: { fov: FOV_DEGREES, near: 1, far: 5000 },
    };
    const [plain, kit] = [await createStage(options), await createStage(options)];
    const lights = (
      <>
        <color attach="background" args={['#7c93ad']} />
        <hemisphereLight args={['#d4e3fa', '#b0a48e', 1.2]} />
        <directionalLight position={[3, 9, 6]} intensity={2.2} />
      </>
    );
    const aim = (sizePx: number) => {
      const halfAngle = Math.atan((sizePx / CANVAS_PX) * Math.tan(MathUtils.degToRad(FOV_DEGREES / 2)));
      for (const { camera } of [plain, kit]) {
        camera.position.copy(center).addScaledVector(TOWARDS_CAMERA, radius / Math.sin(halfAngle));
        camera.lookAt(center);
      }
    };
    const store = createLODStore();
    let switches = 0;
    await plain.show(
      <>
        {lights}
        <primitive object={object.clone()} />
      </>,
    );
    await kit.show(
      <>
        {lights}
        <LODWorld store={store} onSwitch={() => switches++}>
          <ScreenLOD object={object} />
        </LODWorld>
      </>,
    );
    aim(leastPx);
    await kit.settle(store);

    // Inwards, where hysteresis holds each level to its limit.
    const faults: string[] = [];
    for (let sizePx = leastPx; sizePx <= mostPx; sizePx *= 1.03) {
      aim(sizePx);
      for (const stage of [plain, kit]) stage.step(0.1);
      const reference = plain.pixels();
      const colors = new Uint32Array(reference.data.buffer);
      const share = offPixels(reference, kit.pixels()).count / colors.filter((color) => color !== colors[0]).length;
      if (share > ceilingAt(Math.max(40, sizePx)))
        faults.push(`${(100 * share).toFixed(1)}% at ${sizePx.toFixed()} px`);
    }
    expect(faults).toEqual([]);
    expect(switches).toBeGreaterThan(0);
  },
);
