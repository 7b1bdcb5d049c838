import { Matrix4, type Ray } from 'three';
import { emptyBox, type Box } from '../core/box';
import { Placements } from '../core/placements';
import { SpatialIndex } from '../core/spatial-index';
import type { Primitive } from '../levels/source-model';
import type { RayTarget } from './ray-target';

const IDENTITY = new Matrix4();

/** Where the parts of a merged model lie in its space. */
export class PartIndex {
  private readonly placements = new Placements<null>();
  private readonly index = new SpatialIndex(this.placements, []);

  constructor(primitives: readonly Primitive[]) {
    const { placements, index } = this;
    measureParts(primitives).forEach((bounds, part) => {
      const id = placements.add(null, part);
      placements.setMatrix(id, IDENTITY);
      placements.setBounds(id, bounds);
      index.update(id);
    });
    index.refresh();
  }

  /** The parts whose bounds a ray crosses. */
  raycast(ray: Ray): RayTarget[] {
    const targets: RayTarget[] = [];
    this.index.castRay(ray, (id) => targets.push({ part: this.placements.instances[id] }));
    return targets;
  }
}

function measureParts(primitives: readonly Primitive[]): Map<number, Box> {
  const boxes = new Map<number, Box>();
  for (const { attributes, parts } of primitives) {
    const positions = attributes.position.array;
    for (let vertex = 0, box = emptyBox(); vertex < parts.length; vertex++) {
      const part = parts[vertex];
      if (part !== parts[vertex - 1]) box = boxes.get(part) ?? boxes.set(part, emptyBox()).get(part)!;
      for (let axis = 0; axis < 3; axis++) {
        box[axis] = Math.min(box[axis], positions[3 * vertex + axis]);
        box[axis + 3] = Math.max(box[axis + 3], positions[3 * vertex + axis]);
      }
    }
  }
  return boxes;
}
