import { ScreenLOD } from 'r3f-lod';
import { LOD, ShaderChunk, ShaderLib } from 'three';
import { WebGPURenderer } from 'three/webgpu';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createStage } from '../../support/stage';
import { Host } from '../stream/host';
import { aim, countHoles, OVERHEAD, Town } from '../stream/town';
import { EveryWayIn, EveryWayInPlain } from './every-way-in';
import { Asset, levelMesh } from './subjects';
import { expectSamePicture, openWorld, PLAN_VIEW, STANDARD_VIEW, WorldStage } from './world-stage';

function change<Holder extends object>(holder: Holder, fields: Partial<Holder>): void {
  const before = Object.fromEntries(Object.keys(fields).map((field) => [field, Reflect.get(holder, field)]));
  Object.assign(holder, fields);
  onTestFinished(() => void Object.assign(holder, before));
}

/** As a later three might be: one that draws the same, by other means. */
function inlineChunk(): void {
  const { lambert } = ShaderLib;
  change(lambert, {
    fragmentShader: lambert.fragmentShader.replace('#include <map_fragment>', ShaderChunk.map_fragment),
  });
}

function listenToWarnings(): string[] {
  const warnings: string[] = [];
  const warn = vi.spyOn(console, 'warn').mockImplementation((text) => /^r3f-lod/.test(text) && warnings.push(text));
  onTestFinished(() => warn.mockRestore());
  return warnings;
}

const CAUSES: Record<string, { said: RegExp; open(view: typeof PLAN_VIEW): Promise<WorldStage> }> = {
  'a missing chunk': {
    said: /lacks the shader chunk map_fragment/,
    open: (view) => (inlineChunk(), openWorld(view)),
  },
  'a chunk that was rewritten': {
    said: /lacks the known text of the chunk aomap_fragment/,
    open: (view) => (change(ShaderChunk, { aomap_fragment: '' }), openWorld(view)),
  },
  'a hook that is not called': {
    said: /lacks the call to LOD.update/,
    open(view) {
      Object.defineProperty(LOD.prototype, 'autoUpdate', { get: () => false, set() {}, configurable: true });
      onTestFinished(() => void Reflect.deleteProperty(LOD.prototype, 'autoUpdate'));
      return openWorld(view);
    },
  },
  'a WebGPURenderer': {
    said: /has no WebGLRenderer/,
    async open(view) {
      const createRenderer = (canvas: HTMLCanvasElement) => new WebGPURenderer({ canvas, forceWebGL: true }).init();
      return new WorldStage(await createStage({ ...view, createRenderer }), {});
    },
  },
};

describe.each(Object.keys(CAUSES))('with %s', (cause) => {
  const { said, open } = CAUSES[cause];

  test('a world says so once, settles, and is drawn and picked as in plain three', async () => {
    const warnings = listenToWarnings();
    const world = await open(PLAN_VIEW);
    const onClick = vi.fn();
    await world.show(<EveryWayIn onClick={(event) => onClick(event.part?.id)} />);
    const picture = await world.frame();
    world.stage.pointer('click');
    expect(onClick.mock.calls).toEqual([['valve']]);
    expectSamePicture(picture, await world.plain(<EveryWayInPlain />));
    await world.show(<EveryWayIn />);
    expect([warnings, world.errors]).toEqual([[expect.stringMatching(said)], []]);
  });

  test('a tileset is drawn from its mesh levels', async () => {
    listenToWarnings();
    const host = await Host.open('town');
    const world = await open({ width: 96, height: 96, camera: { fov: 50, near: 0.5, far: 5000 } });
    aim(world, ...OVERHEAD);
    await world.show(<Town src={host.src} />);
    expect([countHoles(world), world.errors]).toEqual([0, []]);
  });
});

test('drawn plainly, each of many instances is drawn once', async () => {
  listenToWarnings();
  inlineChunk();
  const world = await openWorld(PLAN_VIEW);
  const instances = Array.from({ length: 400 }, (_none, at) => ({
    position: [(at % 20) / 4, Math.floor(at / 20) / 4, 0] as const,
  }));
  await world.mount(<ScreenLOD object={levelMesh(2, 0.2)} instances={instances} />);
  expect(world.stage.step().triangles).toBe(400 * 12);
});

test('drawn plainly, authored levels still switch', async () => {
  listenToWarnings();
  inlineChunk();
  const world = await openWorld(STANDARD_VIEW);
  await world.show(<Asset />);
  expect([5, 50, 500].map((distance) => world.levelFrom(distance))).toEqual([0, 1, 2]);
});
