import { Matrix4, type Ray } from 'three';
import type { Box } from '../../core/box';
import { Placements } from '../../core/placements';
import { SpatialIndex } from '../../core/spatial-index';
import { measureBillboard } from '../models/billboard';
import { measurePositions } from '../placing/measure-nodes';
import type { Bundle } from '../template/bundle';
import type { Piece } from '../template/piece';

const indexes = new WeakMap<Bundle, MemberIndex>();
const matrix = new Matrix4();

/** Where a bundle's meshes lie in its model's space. It is made when a ray first meets the bundle. */
export class MemberIndex {
  /** By part. */
  readonly placements = new Placements<null>();
  private readonly index = new SpatialIndex(this.placements, []);

  private constructor(piece: Piece, { members, omitted, disguise }: Bundle) {
    this.placements.reserve(members.length);
    members.forEach((node, part) => {
      this.placements.add(null, part);
      if (omitted.has(part)) return;
      const { min, max } = measurePositions(node.mesh!.mesh.geometry);
      this.placements.setMatrix(part, piece.locate(node, matrix));
      const bounds = [...min.toArray(), ...max.toArray()] as Box;
      this.placements.setBounds(part, disguise?.kind === 'billboard' ? measureBillboard(matrix.identity()) : bounds);
      if (this.placements.isDrawable(part)) this.index.update(part);
    });
    this.index.refresh();
  }

  static of(piece: Piece, bundle: Bundle): MemberIndex {
    return indexes.get(bundle) ?? indexes.set(bundle, new MemberIndex(piece, bundle)).get(bundle)!;
  }

  /** Visits the parts whose bounds a ray in the model's space crosses. */
  castRay(ray: Ray, visit: (part: number) => void): void {
    this.index.castRay(ray, visit);
  }
}
