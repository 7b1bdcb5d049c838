import { ScreenLOD } from 'r3f-lod';
import { Mesh, MeshBasicMaterial, SphereGeometry } from 'three';
import { expect, onTestFinished, test } from 'vitest';
import { commands } from 'vitest/browser';
import { countLit, openWorld, PLAN_VIEW } from './world-stage';

test('many models appear over a few frames, before any is merged, and all get their levels', async () => {
  await commands.holdScripts(['scene/batching']);
  onTestFinished(() => commands.forgetScripts());
  const world = await openWorld(PLAN_VIEW);
  const ball = new Mesh(new SphereGeometry(0.1, 8, 6), new MeshBasicMaterial());
  const balls = Array.from({ length: 1500 }, (_none, at) => (
    <ScreenLOD key={at} object={ball} position={[(at % 40) / 4 - 5, Math.floor(at / 40) / 4 - 5, 0]} />
  ));
  await world.mount(balls, { pixelError: 10 });
  const lit: number[] = [];
  while (lit.length < 6) lit.push(countLit(await world.frame()));
  expect(lit[0]).toBeGreaterThan(0);
  expect(lit[0]).toBeLessThan(lit[1]);
  expect(lit.at(-1)).toBe(1500 * 4);
  await commands.releaseScripts('arrive');
  await world.settle();
  expect(world.stats.objectsDrawn).toBe(1500);
  expect(world.stats.objectsByLevel[0]).toBe(0);
});
