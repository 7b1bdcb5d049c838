import type { Mesh } from 'three';
import { rectangle } from './footprint';
import { MeshBuilder } from './mesh-builder';
import { FAR_M } from './scene-data';

export const LAND_M = 0.8 * FAR_M;

/** Level ground out to the horizon. */
export function createLand(color: number): Mesh {
  const builder = new MeshBuilder();
  builder.floor(rectangle(LAND_M, LAND_M), 0, color);
  return Object.assign(builder.build('land'), { castShadow: false });
}
