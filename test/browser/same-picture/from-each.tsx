import { ScreenLOD } from 'r3f-lod';
import type { ReactNode } from 'react';
import type { Vector3Tuple } from 'three';
import { offPixels, type Picture, type Rgb, type TestStageOptions } from '../../support/stage';
import { openWorld } from '../components/world-stage';
import { Plain, type Wrapper } from './both-ways';

/** A scene, whose `LOD` is a group for plain three and a component of the kit for the kit. */
export type Scene = (LOD: Wrapper) => ReactNode;

export interface Pair {
  plain: Picture;
  kit: Picture;
  /** The kit's, as a share of plain three's. */
  triangleShare: number;
}

/** Draws a scene with plain three and with the kit, multisampled, looking at the origin from each eye. */
export async function drawFromEach(
  scene: Scene,
  eyes: Vector3Tuple[],
  view: TestStageOptions,
  Kit: Wrapper = ScreenLOD,
): Promise<Pair[]> {
  const world = await openWorld({ gl: { antialias: true }, ...view });
  const { stage } = world;
  const aim = (eye: Vector3Tuple): void => {
    stage.camera.position.set(...eye);
    stage.camera.lookAt(0, 0, 0);
  };
  await stage.show(scene(Plain));
  const references = eyes.map((eye) => {
    aim(eye);
    return { ...stage.step(), plain: stage.pixels() };
  });
  await world.mount(scene(Kit));
  const pairs: Pair[] = [];
  for (const [at, { plain, triangles }] of references.entries()) {
    aim(eyes[at]);
    await world.settle();
    pairs.push({ plain, kit: stage.pixels(), triangleShare: stage.drawn.triangles / triangles });
  }
  return pairs;
}

export function countMatches({ data }: Picture, matches: (...color: Rgb) => boolean): number {
  return data.filter((_value, at) => at % 4 === 0 && matches(data[at], data[at + 1], data[at + 2])).length;
}

/** Of the pixels that plain three covers. */
export function measureOffShare({ plain, kit }: Pair): number {
  return offPixels(plain, kit).count / listCovered(plain).length;
}

/** In sRGB steps, over the pixels that plain three covers, in the channel that changes most. */
export function measureColorChange({ plain, kit }: Pair): number {
  const covered = listCovered(plain);
  const sumOf = (channel: number): number =>
    covered.reduce((sum, pixel) => sum + kit.data[pixel * 4 + channel] - plain.data[pixel * 4 + channel], 0);
  return Math.max(...[0, 1, 2].map((channel) => Math.abs(sumOf(channel)))) / covered.length;
}

/** The first pixel is taken for the background. */
function listCovered({ data }: Picture): number[] {
  const pixels = new Uint32Array(data.buffer);
  return [...pixels.keys()].filter((pixel) => pixels[pixel] !== pixels[0]);
}
