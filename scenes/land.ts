import type { Mesh } from 'three';
import { rectangle, type Footprint } from './footprint';
import { MeshBuilder } from './mesh-builder';
import { FAR_M } from './scene-data';

/** Level ground out to the horizon. */
export function createLand(color: number, holes: Footprint[] = []): Mesh {
  const builder = new MeshBuilder();
  builder.floor(rectangle(0.8 * FAR_M, 0.8 * FAR_M), 0, color, holes);
  return Object.assign(builder.build('land'), { castShadow: false });
}
