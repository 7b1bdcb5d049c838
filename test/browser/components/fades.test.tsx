import { DitherFade, ScreenLOD } from 'r3f-lod';
import type { ReactNode } from 'react';
import { DataTexture, MeshBasicMaterial, type Material, type Mesh } from 'three';
import { expect, test, vi } from 'vitest';
import { Asset, Cube, flatShader, LEVEL_ERRORS } from './subjects';
import { isBlue, isGreen, isRed, openWorld, PLAN_VIEW, refTo } from './world-stage';

/** Of a cube in the plan view. */
const CUBE_PIXELS = 256;
const FADING = { fadeDuration: 1 };

function Panel({ material, x = 0 }: { material: Material | Material[]; x?: number }): ReactNode {
  return (
    <mesh material={material} position-x={x}>
      <boxGeometry args={[2, 2, 2]} />
    </mesh>
  );
}

test.each(['batched', 'left to three'])('an interrupted fade of %s levels covers each pixel once', async (kind) => {
  const world = await openWorld(PLAN_VIEW, FADING);
  // Added up, so that a pixel that two levels cover has two channels lit.
  const materials = ['red', 'lime', 'blue'].map(
    (color) => new MeshBasicMaterial({ color, blending: 2, depthWrite: false, depthTest: kind === 'batched' }),
  );
  const at = (level: number): ReactNode => (
    <ScreenLOD geometricErrors={LEVEL_ERRORS} forceLevel={level}>
      {materials.map((material) => (
        <Panel key={material.uuid} material={material} />
      ))}
    </ScreenLOD>
  );
  await world.show(at(0));
  let mostLevels = 0;
  for (const [level, frames] of [
    [1, 5],
    [0, 2],
    [2, 12],
  ]) {
    await world.mount(at(level));
    for (let frame = 0; frame < frames; frame++) {
      await world.frame(0.1);
      const counts = [isRed, isGreen, isBlue].map((matches) => world.stage.countPixels(matches));
      expect(counts[0] + counts[1] + counts[2]).toBe(CUBE_PIXELS);
      mostLevels = Math.max(mostLevels, counts.filter(Boolean).length);
    }
  }
  expect(mostLevels).toBe(3);
  expect(world.stage.countPixels(isBlue)).toBe(CUBE_PIXELS);
});

test.each(['alphaTest', 'alphaHash'])('cards cut out by %s keep their coverage through a fade', async (kind) => {
  const world = await openWorld(PLAN_VIEW, FADING);
  const texels = Uint8Array.from({ length: 256 }, (_none, at) => (at % 4 < 3 ? 255 : (at * 37) % 256));
  const map = Object.assign(new DataTexture(texels, 8, 8), { needsUpdate: true });
  const at = (level: number): ReactNode => (
    <ScreenLOD distances={[0, 1]} forceLevel={level}>
      {['red', 'lime'].map((color) => (
        <mesh key={color}>
          <planeGeometry args={[10, 10]} />
          <meshBasicMaterial color={color} map={map} {...{ [kind]: kind === 'alphaTest' ? 0.5 : true }} />
        </mesh>
      ))}
    </ScreenLOD>
  );
  await world.show(at(0));
  const whole = world.stage.countPixels();
  await world.mount(at(1));
  for (let frame = 0; frame < 6; frame++) await world.frame(0.1);
  expect(world.stage.countPixels(isGreen) / whole).toBeCloseTo(0.5, 1);
  expect(Math.abs(world.stage.countPixels() / whole - 1)).toBeLessThan(0.02);
});

test('DitherFade dissolves any children, which stay mounted and cannot be picked once hidden', async () => {
  const world = await openWorld(PLAN_VIEW);
  const onClick = vi.fn();
  const shader = flatShader('0.0, 1.0, 0.0');
  const scene = (visible: boolean): ReactNode => (
    <DitherFade visible={visible} duration={1}>
      <Cube color="red" onClick={onClick} />
      <Panel material={shader} x={-3} />
      <ScreenLOD position-x={3} onClick={onClick}>
        <Cube color="blue" />
      </ScreenLOD>
    </DitherFade>
  );
  const counts = (): number[] => [isRed, isGreen, isBlue].map((matches) => world.stage.countPixels(matches));
  const clickBoth = (): void => [48, 72].forEach((x) => world.stage.pointer('click', x, 48));
  await world.show(scene(true));
  expect(counts()).toEqual([CUBE_PIXELS, CUBE_PIXELS, CUBE_PIXELS]);
  await world.mount(scene(false));
  for (let frame = 0; frame < 5; frame++) await world.frame(0.1);
  expect(counts()).toEqual([CUBE_PIXELS / 2, CUBE_PIXELS / 2, CUBE_PIXELS / 2]);
  await world.settle();
  expect(world.stage.drawn.draws).toBe(0);
  clickBoth();
  expect(onClick).not.toHaveBeenCalled();
  await world.show(scene(true));
  expect(counts()).toEqual([CUBE_PIXELS, CUBE_PIXELS, CUBE_PIXELS]);
  clickBoth();
  expect(onClick).toHaveBeenCalledTimes(2);
});

test('DitherFade appears, nests, and sets the fade time of the switches inside it', async () => {
  const world = await openWorld(PLAN_VIEW);
  const scene = (level: number): ReactNode => (
    <DitherFade appear duration={0.4}>
      <DitherFade>
        <Asset forceLevel={level} />
      </DitherFade>
    </DitherFade>
  );
  await world.mount(scene(0));
  await world.frame(0.1);
  expect(world.stage.countPixels()).toBe(CUBE_PIXELS / 4);
  await world.settle();
  await world.mount(scene(1));
  for (let frame = 0; frame < 3; frame++) await world.frame(0.1);
  expect(world.stage.countPixels(isGreen)).toBe(CUBE_PIXELS / 2);
});

test('patched materials keep their hooks and stay distinct, however often they fade', async () => {
  const world = await openWorld(PLAN_VIEW, FADING);
  const patched = (rgb: string): Material => {
    const material = new MeshBasicMaterial();
    material.customProgramCacheKey = () => rgb;
    material.onBeforeCompile = (shader) => {
      shader.fragmentShader = shader.fragmentShader.replace(/}\s*$/, `gl_FragColor.rgb = vec3(${rgb}); }`);
    };
    return material;
  };
  const [red, blue] = [patched('1, 0, 0'), patched('0, 0, 1')];
  const hooks = [red.onBeforeCompile, red.customProgramCacheKey];
  const scene = (visible: boolean): ReactNode => (
    <DitherFade visible={visible} duration={0.2}>
      <ScreenLOD>
        <Panel material={red} x={-2} />
        <Panel material={blue} x={2} />
      </ScreenLOD>
    </DitherFade>
  );
  await world.show(scene(true));
  const programCounts = new Set<number>();
  for (let round = 0; round < 10; round++) {
    await world.mount(scene(round % 2 === 1));
    await world.frame(0.1);
    expect([world.stage.countPixels(isRed), world.stage.countPixels(isBlue)]).toEqual([128, 128]);
    await world.frame(0.1);
    programCounts.add(world.stage.renderer.info.programs!.length);
  }
  expect(programCounts.size).toBe(1);
  expect([red.onBeforeCompile, red.customProgramCacheKey]).toEqual(hooks);
});

test('a fade goes on when a shader, then an array, replaces its material', async () => {
  const world = await openWorld(PLAN_VIEW, FADING);
  const shared = new MeshBasicMaterial({ color: 'red' });
  const mesh = refTo<Mesh>();
  const at = (level: number): ReactNode => (
    <>
      <ScreenLOD distances={[0, 1]} forceLevel={level}>
        <mesh ref={mesh} material={shared}>
          <boxGeometry args={[2, 2, 2]} />
        </mesh>
        <Cube color="blue" />
      </ScreenLOD>
      <Panel material={shared} x={3} />
    </>
  );
  await world.show(at(0));
  await world.mount(at(1));
  for (let frame = 0; frame < 3; frame++) await world.frame(0.1);
  for (const material of [flatShader('0.0, 1.0, 0.0'), Array(6).fill(new MeshBasicMaterial({ color: 'lime' }))]) {
    mesh.current.material = material;
    await world.frame(0.1);
    const [red, green, blue] = [isRed, isGreen, isBlue].map((matches) => world.stage.countPixels(matches));
    expect([red, green + blue]).toEqual([CUBE_PIXELS, CUBE_PIXELS]);
    expect(Math.min(green, blue)).toBeGreaterThan(0);
    expect(mesh.current.material).toBe(material);
  }
});
