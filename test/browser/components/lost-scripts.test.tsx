import { LODPart, ScreenLOD } from 'r3f-lod';
import type { ReactNode } from 'react';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { commands } from 'vitest/browser';
import { createArm } from './skinned';
import { createPlant, Cube, Lights } from './subjects';
import { expectSamePicture, openWorld, PLAN_VIEW } from './world-stage';

beforeAll(async () => {
  await commands.holdScripts([
    'world/content/skinned-meshes',
    'world/part/part-shape',
    'render/webgl/baked/baked-material',
    'sources/files/model-loader',
  ]);
  await commands.releaseScripts('fail');
});
afterAll(() => commands.forgetScripts());

test.each<[string, ReactNode, ReactNode, RegExp]>([
  ['an animated mesh', <ScreenLOD object={createArm()} />, <primitive object={createArm()} />, /animated meshes/],
  [
    'an LODPart',
    <ScreenLOD object={createPlant().plant}>
      <LODPart id="pump" />
    </ScreenLOD>,
    <primitive object={createPlant().plant} />,
    /<LODPart> has no geometry/,
  ],
  [
    'a model with bakes',
    <ScreenLOD object={createPlant().plant} />,
    <primitive object={createPlant().plant} />,
    /full detail/,
  ],
  [
    'the rest of a scene with a file',
    <>
      <ScreenLOD src="data:,{}" />
      <Cube />
    </>,
    <Cube />,
    /a model cannot be read/,
  ],
])('%s is drawn as in plain three when its script fails, which is reported', async (_name, kit, plain, loss) => {
  const world = await openWorld(PLAN_VIEW);
  await world.show([<Lights key="lights" />, <group key="model">{kit}</group>]);
  const picture = world.stage.pixels();
  expect(world.errors.filter((error) => loss.test(error))).toEqual([expect.stringMatching(/a script failed to load/)]);
  expectSamePicture(picture, await world.plain([<Lights key="lights" />, <group key="model">{plain}</group>]));
});
