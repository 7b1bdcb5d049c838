import { screen } from '@testing-library/react';
import { userEvent } from '@testing-library/user-event';
import { ScreenLOD } from 'r3f-lod';
import { expect, test } from 'vitest';
import { offPixels } from '../../support/stage';
import { BALL, choose, ERRORS, openPanel, textOf, tick, TRIANGLES } from './open-panel';

const ball = <ScreenLOD geometricErrors={ERRORS}>{BALL}</ScreenLOD>;
const isRed = (red: number, green: number, blue: number): boolean => red > 200 && green < 110 && blue < 110;
const isYellow = (red: number, green: number, blue: number): boolean => red > 200 && green > 190 && blue < 110;

test.for([1, 2000])('%i copies take the colour of their level, and their own again', async (length) => {
  const instances = Array.from({ length }, (_none, at) => ({ position: [at / 4000, 0, 0] as const }));
  const { stage, settle } = await openPanel(
    <ScreenLOD geometricErrors={ERRORS} instances={instances} color="green">
      {BALL}
    </ScreenLOD>,
    { pixelError: 12 },
  );
  const own = stage.colorAt();
  await choose('Colour by', 'Level');
  await settle();
  const [red, green, blue] = stage.colorAt();
  expect(Math.min(red, green)).toBeGreaterThan(2 * blue);
  expect(screen.getByRole('list', { name: 'Legend' }).textContent).toBe('01234567+');

  await choose('Colour by', 'Nothing');
  await settle();
  expect(stage.colorAt()).toEqual(own);
});

test('the split shows the source on its left, and leaves the figures alone', async () => {
  const { stage, settle } = await openPanel(ball, { pixelError: 12 }, { defaultViews: { colorBy: 'level' } });
  await tick('Beside the source');
  expect((await settle()).triangles).toBe(TRIANGLES[2]);
  expect(isRed(...stage.colorAt(122))).toBe(true);
  expect(isYellow(...stage.colorAt(134))).toBe(true);

  screen.getByRole('slider', { name: /Source on the left/ }).focus();
  await userEvent.keyboard('{ArrowRight}');
  await settle();
  expect(isRed(...stage.colorAt(134))).toBe(true);
});

test('a frozen selection stays as it is while the camera moves', async () => {
  const { stage, settle } = await openPanel(
    <ScreenLOD geometricErrors={ERRORS} instances={[{ position: [0, 0, 0] }, { position: [30, 0, 0] }]}>
      {BALL}
    </ScreenLOD>,
  );
  await tick('Freeze selection');
  await settle();
  stage.camera.position.z = 100;
  expect((await settle()).objectsByLevel).toEqual([1]);

  await tick('Freeze selection');
  expect((await settle()).objectsByLevel).toEqual([0, 0, 2]);
});

test('wireframe, bounds and cells show, and all go with the panel', async () => {
  const { stage, settle, show } = await openPanel(ball, { pixelError: 12 });
  const before = stage.pixels();
  const covered = stage.countPixels();
  await tick('Wireframe');
  await settle();
  expect(stage.countPixels()).toBeLessThan(0.6 * covered);

  await tick('Bounds');
  await settle();
  expect(stage.countPixels(isYellow)).toBeGreaterThan(100);
  await tick('Bounds');
  await tick('Index cells');
  await settle();
  expect(stage.countPixels((red, _green, blue) => red < 50 && blue > 200)).toBeGreaterThan(100);

  await choose('Colour by', 'Kind');
  await choose('Forced level', 'Finest');
  await settle();
  await show(ball, false);
  expect(screen.queryByRole('complementary')).toBeNull();
  expect(offPixels(before, stage.pixels()).count).toBe(0);
});

test('the funnel tells what is hidden from what is out of view', async () => {
  const { settle } = await openPanel(
    <>
      <ScreenLOD position-z={5}>
        <mesh>
          <boxGeometry args={[6, 6, 0.1]} />
        </mesh>
      </ScreenLOD>
      <ScreenLOD position-x={100} geometricErrors={ERRORS}>
        {BALL}
      </ScreenLOD>
      <ScreenLOD geometricErrors={[0]}>
        <mesh>
          <planeGeometry args={[1, 1, 200, 200]} />
        </mesh>
      </ScreenLOD>
    </>,
  );
  await tick('Occlusion');
  await settle();
  expect(textOf('Figures')).toContain('All3In the frustum2Not hidden, drawn2');
  await tick('Occlusion');
  await settle();
  expect(textOf('Figures')).toContain('All3In the frustum2Not hidden, drawn1');
});
