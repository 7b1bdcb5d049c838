import { screen, waitFor } from '@testing-library/react';
import { userEvent } from '@testing-library/user-event';
import { createLODStore, LODWorld, ScreenLOD } from 'r3f-lod';
import { LODDebugPanel } from 'r3f-lod/debug';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { expect, onTestFinished, test, vi } from 'vitest';
import { page } from 'vitest/browser';
import { createStage } from '../../support/stage';
import { BALL, choose, ERRORS, openPanel, press, textOf, tick, TRIANGLES, type } from './open-panel';

const ball = (
  <ScreenLOD name="ball" geometricErrors={ERRORS}>
    {BALL}
  </ScreenLOD>
);

test('the pixel error, the field of view and the forced level change what is selected', async () => {
  const { stage, settle } = await openPanel(ball);
  expect((await settle()).triangles).toBe(TRIANGLES[0]);

  await type('Pixel error', '3');
  expect((await settle()).triangles).toBe(TRIANGLES[1]);
  expect(textOf('Figures')).toContain('84%of 500 triangles saved');
  expect(screen.getByRole('listitem', { name: 'Level 1: 1 objects' })).toBeTruthy();

  await type('Field of view', '20');
  expect((await settle()).triangles).toBe(TRIANGLES[0]);
  expect(stage.camera.fov).toBe(20);

  await choose('Forced level', 'Coarsest');
  expect((await settle()).triangles).toBe(TRIANGLES[2]);
});

test('a triangle budget raises the error, and the panel says so', async () => {
  const { settle } = await openPanel(ball);
  await type('Triangle budget', '100');
  expect((await settle()).triangles).toBe(TRIANGLES[1]);
  expect(textOf('Figures')).toContain('raised by a budget');

  await type('Triangle budget', '5');
  await settle();
  expect(textOf('Figures')).toContain('15 triangles over budget');

  await type('Triangle budget', '0');
  expect((await settle()).triangles).toBe(TRIANGLES[0]);
});

test('the settings are copied as JSX, and reset to what they were', async () => {
  const { store, stage, settle } = await openPanel(ball, { pixelError: 2 });
  await type('Pixel error', '4');
  await type('Hysteresis', '0.5');
  await type('Fade, seconds', '0.3');
  await type('Field of view', '40');
  await type('FPS budget', '30');
  await type('MB budget', '256');
  await tick('Occlusion');
  await press('Copy as JSX');
  await screen.findByText(
    '<LODWorld pixelError={4} hysteresis={0.5} budget={{ fps: 30, memoryMB: 256 }} occlusion={false}>',
  );

  await press('Reset');
  await settle();
  expect(store.getState()).toMatchObject({ pixelError: 2, hysteresis: 0.2, fadeDuration: 0, occlusion: true });
  expect(store.getState().budget).toEqual({});
  expect(stage.camera.fov).toBe(75);
});

test('it follows the store, even past the end of a slider', async () => {
  const { store, settle } = await openPanel(ball);
  store.getState().configure({ pixelError: 50 });
  await settle();
  expect(screen.getByRole<HTMLInputElement>('textbox', { name: 'Pixel error' }).value).toBe('50.00');
  expect(store.getState().pixelError).toBe(50);
});

test('keys move a slider and fold the panel, but not while typing', async () => {
  const { store } = await openPanel(ball);
  screen.getByRole('slider', { name: 'Pixel error' }).focus();
  await userEvent.keyboard('{ArrowRight}{ArrowRight}');
  expect(store.getState().pixelError).toBe(1.1);

  await type('Hysteresis', 'l');
  expect(store.getState().hysteresis).toBe(0.2);
  await userEvent.keyboard('l');
  await waitFor(() => expect(screen.queryByRole('region')).toBeNull());
  await userEvent.keyboard('l');
  await screen.findByRole('region', { name: 'Settings' });
});

test('switches are logged with their reason, and the latest 500 are exported', async () => {
  const instances = Array.from({ length: 700 }, () => ({ position: [0, 0, 0] as const }));
  const { settle } = await openPanel(
    <ScreenLOD name="ball" geometricErrors={ERRORS} instances={instances}>
      {BALL}
    </ScreenLOD>,
    { pixelError: 3 },
  );
  await type('Pixel error', '12');
  await settle();
  expect(textOf('Switches')).toMatch(/ball #\d+1 → 2coarsened9/);
  await choose('Forced level', 'Level 1');
  await settle();

  const click = vi.spyOn(HTMLAnchorElement.prototype, 'click').mockReturnValue();
  onTestFinished(() => click.mockRestore());
  await press(/Export/);
  const entries = await (await fetch((click.mock.contexts[0] as HTMLAnchorElement).href)).json();
  expect(entries).toHaveLength(500);
  expect(entries.at(-1)).toMatchObject({ name: 'ball', from: 2, to: 1, reason: 'forced' });
});

test('outside the canvas it finds the world by its store, and fits a phone', async () => {
  await page.viewport(360, 640);
  const store = createLODStore({ fadeDuration: 0 });
  const root = createRoot(document.createElement('div'));
  onTestFinished(() => (root.unmount(), page.viewport(1280, 1024)));
  root.render(
    <StrictMode>
      <LODDebugPanel store={store} />
    </StrictMode>,
  );
  await screen.findByText('No world yet');

  const stage = await createStage({ camera: { position: [0, 0, 10] } });
  await stage.show(<LODWorld store={store}>{ball}</LODWorld>);
  await stage.settle(store);
  await type('Pixel error', '12');
  expect(stage.step().triangles).toBe(TRIANGLES[2]);
  const { left, right, height } = screen.getByRole('complementary').getBoundingClientRect();
  expect([left, right, height]).toEqual([0, 360, 320]);

  await stage.show(null);
  await screen.findByText('No world yet');
});

test('with neither a world nor a store it says what it needs', async () => {
  const stage = await createStage();
  await expect(stage.show(<LODDebugPanel />)).rejects.toThrow(/needs an <LODWorld> above it, or .* the store/);
});
