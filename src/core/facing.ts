import { Matrix4, Vector4 } from 'three';
import type { Box } from './box';
import type { Placements } from './placements';
import type { View } from './view';

/** Which way some triangles face, in their model's space. */
export interface Facing {
  /** Holds all of their unit normals. */
  normals: Box;
  /** The farthest that the centre of their bounds lies in front of any of them. */
  reach: number;
}

const toModel = new Matrix4();

/** The eye as one placed model sees it: a point, or for an orthographic view a direction. */
export class LocalEye {
  private readonly eye = new Vector4();

  follow(view: View, placements: Placements<unknown>, id: number): void {
    const { x, y, z } = view.orthographic ? view.backward : view.eye;
    this.eye.set(x, y, z, view.orthographic ? 0 : 1).applyMatrix4(placements.getMatrix(id, toModel).invert());
  }

  /** True when it is behind every one of the triangles. */
  isBehind({ normals, reach }: Facing, bounds: Readonly<Box>): boolean {
    const { eye } = this;
    let most = reach * eye.w;
    for (let axis = 0; axis < 3; axis++) {
      const offset = eye.getComponent(axis) - (eye.w * (bounds[axis] + bounds[axis + 3])) / 2;
      most += Math.max(normals[axis] * offset, normals[axis + 3] * offset);
    }
    return most < 0;
  }
}
