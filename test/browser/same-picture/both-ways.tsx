import { ScreenLOD } from 'r3f-lod';
import type { ComponentType, ReactNode } from 'react';
import type { Picture, TestStageOptions } from '../../support/stage';
import { openWorld, type WorldStage } from '../components/world-stage';

export type Wrapper = ComponentType<{ children: ReactNode; instances?: { position: [number, number, number] }[] }>;

/** What a `<ScreenLOD>` stands for, in plain three. */
export const Plain: Wrapper = ({ children, instances = [{ position: [0, 0, 0] }] }) =>
  instances.map(({ position }, at) => (
    <group key={at} position={position}>
      {children}
    </group>
  ));

/** Draws a scene without the kit, then with it until it has settled. */
export async function drawBothWays(
  view: TestStageOptions,
  scene: (LOD: Wrapper) => ReactNode,
): Promise<{ world: WorldStage; actual: Picture; expected: Picture; plainDraws: number }> {
  const world = await openWorld(view);
  const expected = await world.plain(scene(Plain));
  const plainDraws = world.stage.drawn.draws;
  await world.show(scene(ScreenLOD));
  return { world, actual: world.stage.pixels(), expected, plainDraws };
}

/** Unlike off pixels, this forgives neither speckle nor a shift. */
export function countChanged({ data }: Picture, expected: Picture, tolerance = 6): number {
  const differs = (at: number): boolean => Math.abs(data[at] - expected.data[at]) > tolerance;
  return data.filter((_value, at) => at % 4 === 0 && (differs(at) || differs(at + 1) || differs(at + 2))).length;
}

/** Resolves once three has taken the restored context into use. */
export async function loseContext({ stage }: WorldStage, meanwhile?: () => Promise<unknown>): Promise<void> {
  const { domElement: canvas } = stage.renderer;
  const control = stage.renderer.getContext().getExtension('WEBGL_lose_context')!;
  const next = (name: string) =>
    new Promise((resolve) => canvas.addEventListener(name, () => setTimeout(resolve), { once: true }));
  control.loseContext();
  await next('webglcontextlost');
  await meanwhile?.();
  control.restoreContext();
  await next('webglcontextrestored');
}
