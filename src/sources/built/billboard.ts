import { Box3, Vector3, type Matrix4, type Texture } from 'three';
import type { Box } from '../../core/box';
import type { Slot } from '../../graph/merge';
import type { RayTarget } from '../../picking/ray-target';
import type { BakedShapes } from '../../render/baked/baked-shapes';
import { NO_PARTS, type LevelContent, type LevelSource, type SourceRegion } from '../level-source';

/** A square of side 1 that turns to the eye stays within this. */
const UNIT_RADIUS = Math.SQRT1_2;

/** A ready picture in place of a model, on a square of side 1 that `matrix` places in it. */
export class BillboardSource implements LevelSource {
  readonly root: SourceRegion;
  readonly hasBakes = true;
  readonly isProvisional = false;
  readonly lostParts = NO_PARTS;
  private readonly content: LevelContent;

  constructor(map: Texture, matrix: Matrix4, { castShadow, receiveShadow }: Slot, bakes: BakedShapes) {
    const center = new Vector3().setFromMatrixPosition(matrix);
    const { x: width, y: height } = new Vector3().setFromMatrixScale(matrix);
    const card = bakes.billboard(map, center.toArray(), [width, height]);
    this.content = {
      meshes: [],
      bake: { ...card, slot: 0, castShadow, receiveShadow, poolable: true },
      weight: { bytes: 0 },
    };

    const radius = UNIT_RADIUS * matrix.getMaxScaleOnAxis();
    const { min, max } = new Box3(center, center).clone().expandByScalar(radius);
    this.root = {
      index: 0,
      frame: { regionCount: 1 },
      bounds: [...min.toArray(), ...max.toArray()] as Box,
      radius,
      sourceTriangles: card.shape.triangles,
      levels: [{ kind: 'billboard', error: 0 }],
      children: [],
      findParts: () => [],
    };
  }

  request(): LevelContent {
    return this.content;
  }

  raycast(): RayTarget[] {
    return [{ part: 0 }];
  }

  dispose(): void {
    this.content.bake!.dispose();
  }
}
