import { screen, within } from '@testing-library/react';
import { Imposter, ScreenLOD, type LODGroup } from 'r3f-lod';
import { listLevels } from 'r3f-lod/debug';
import { createRef } from 'react';
import { expect, test } from 'vitest';
import { BALL, ERRORS, openPanel, press, textOf, TRIANGLES, type } from './open-panel';

const cellsOf = (row: HTMLElement): string[] =>
  within(row)
    .getAllByRole('cell')
    .map((cell) => cell.textContent);

test('a click shows the levels, and the distance from which each is drawn', async () => {
  const ref = createRef<LODGroup>();
  const name = '<img src=x onerror=alert(1)>';
  const { stage, settle } = await openPanel(
    <ScreenLOD ref={ref} name={name} geometricErrors={ERRORS}>
      {BALL}
    </ScreenLOD>,
    { pixelError: 3, hysteresis: 0 },
  );
  stage.pointer('click');
  await screen.findByText(name);
  expect(document.querySelector('.lod-panel img')).toBeNull();
  expect(cellsOf(screen.getByRole('row', { current: true }))).toEqual(['1 authored', '80', '0.1', '1.85', '5.56']);
  expect(textOf('Object')).toContain('The limit is 3 px. Level 2 would be off by 7.41 px.');
  expect(listLevels(ref.current!)).toEqual(
    TRIANGLES.map((triangles, at) => ({ kind: 'authored', triangles, error: ERRORS[at] })),
  );

  // Distances are to the ball's near side.
  stage.camera.position.z = 1 + 5.6;
  expect((await settle()).triangles).toBe(TRIANGLES[1]);
  stage.camera.position.z = 1 + 5.5;
  expect((await settle()).triangles).toBe(TRIANGLES[0]);
});

test("an object's own pixel error is edited, outlasts a render and is undone", async () => {
  const scene = () =>
    [0, 3].map((x) => (
      <ScreenLOD key={x} position-x={x} geometricErrors={ERRORS}>
        {BALL}
      </ScreenLOD>
    ));
  const { settle, show } = await openPanel(scene());
  await press('Inspect the middle of the view');
  await type('Own pixel error', '12');
  expect((await settle()).objectsByLevel).toEqual([1, 0, 1]);
  await show(scene());
  expect((await settle()).objectsByLevel).toEqual([1, 0, 1]);
  await press('Back to its props');
  expect((await settle()).objectsByLevel).toEqual([2]);

  await show(null);
  expect(textOf('Object')).toContain('Click an object');
});

test('authored thresholds are edited, and wrong ones are refused with the cause', async () => {
  const { stage, settle } = await openPanel(<ScreenLOD distances={[0, 20, 40]}>{BALL}</ScreenLOD>);
  stage.pointer('click');
  await type('distances', '0, 5, 40');
  expect((await settle()).triangles).toBe(TRIANGLES[1]);
  expect(textOf('Object')).toContain('At a distance of 10, its thresholds give level 1');

  await type('distances', '0, 5, 2');
  expect((await screen.findByRole('alert')).textContent).toContain('rising order');
  expect((await settle()).triangles).toBe(TRIANGLES[1]);
});

test('it says why a mesh is on the slow path', async () => {
  const { stage } = await openPanel(
    <ScreenLOD>
      <mesh name="water">
        <planeGeometry />
        <shaderMaterial />
      </mesh>
    </ScreenLOD>,
  );
  stage.pointer('click');
  await screen.findByText(/Slow path: three draws water at full detail, as .+/);
});

test("it shows a bake's atlases", async () => {
  const { stage } = await openPanel(
    <Imposter views={4} resolution={16}>
      {BALL[1]}
    </Imposter>,
  );
  stage.pointer('click');
  const atlas = await screen.findByRole<HTMLCanvasElement>('img', { name: 'Colour' });
  const { data } = atlas.getContext('2d')!.getImageData(0, 0, atlas.width, atlas.height);
  expect(data.filter((value) => value === 255).length).toBeGreaterThan(data.length / 3);
  expect(textOf('Object')).toMatch(/Level 0, impostor: \d+ × \d+ texels/);
});
