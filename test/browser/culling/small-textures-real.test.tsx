import { ScreenLOD } from 'r3f-lod';
import { Box3, Sphere } from 'three';
import { expect, test } from 'vitest';
import { loadModel } from '../../../scenes/load-model';
import { describeRealModels } from '../../support/real-models';
import { Lights } from '../components/subjects';
import { expectSamePicture, openWorld } from '../components/world-stage';
import { watchTextures } from './resident-textures';

const FILES = [
  'twin/scan-stone-wall/scene.gltf',
  'twin/tree-pine/scene.gltf',
  'twin/scan-whale-cranium.glb',
  'twin/tree-oaks/scene.gltf',
];
/** A model's bounding sphere is then 60 px across. */
const RADII_AWAY = 6.2;

describeRealModels(() => {
  test.each(FILES)('from afar, %s looks the same with a fraction of its texels', async (file) => {
    const view = { width: 100, height: 100, camera: { fov: 30, near: 0.001, far: 1e6 } };
    const world = await openWorld(view);
    const { stage } = world;
    const textures = watchTextures(stage.renderer);
    const object = await loadModel(file);
    const { center, radius } = new Box3().setFromObject(object).getBoundingSphere(new Sphere());
    stage.camera.position
      .set(1, 0.5, 2)
      .setLength(RADII_AWAY * radius)
      .add(center);
    stage.camera.lookAt(center);
    await world.show(
      <>
        <Lights />
        {/* As the one authored level it gets no bakes, whose textures would be counted too. */}
        <ScreenLOD distances={[0]}>
          <primitive object={object} />
        </ScreenLOD>
      </>,
    );
    const [picture, texels] = [stage.pixels(), textures.texels()];
    const expected = await world.plain(
      <>
        <Lights />
        <primitive object={object} />
      </>,
    );
    expectSamePicture(picture, expected);
    expect(texels).toBeLessThan(textures.texels() / 8);
  });
});
