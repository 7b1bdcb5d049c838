import { Matrix4, Vector3, type InstancedMesh, type Material, type Mesh, type Object3D } from 'three';
import type { View } from '../../core/view';
import { isBlended, type Draw } from '../draw';
import type { RunMesh } from './copies-mesh';
import type { Packing } from './packing';

/** A place in an order: by `key`, then by `tie`, the lower first. */
export interface Rank {
  key: number;
  tie: number;
}

/** One of the orders in which three draws, for copies whose picture depends on it. */
export interface DrawOrder {
  /** Call first. */
  follow(view: View): void;
  rankCopy(packing: Packing, draw: Draw, entry: number, rank: Rank): void;
  /** For something that three draws itself. False when it has no place in this order. */
  rankOther(object: Object3D, material: Material, rank: Rank): boolean;
  /** Has three draw a mesh at that key. */
  place(mesh: RunMesh, key: number, draw: Draw): void;
}

const point = new Vector3();
const matrix = new Matrix4();

function findSourceId({ placements, list }: Packing, draw: Draw, entry: number): number {
  return placements.owners[list.placements[entry]]!.slotIds[list.levels[entry].firstSlot + draw.slot] ?? 0;
}

/** Opaque things go by the ids of their materials, so of two in one plane the later one shows. */
export class FlatOrder implements DrawOrder {
  follow(): void {}

  rankCopy(packing: Packing, draw: Draw, entry: number, rank: Rank): void {
    rank.key = findSourceId(packing, draw, entry);
    rank.tie = 0;
  }

  rankOther(_object: Object3D, material: Material & { id: number }, rank: Rank): boolean {
    rank.key = material.id;
    rank.tie = 1;
    return !isBlended(material);
  }

  readonly place = placeFlat;
}

const withOwnMaterial = new WeakSet<Mesh>();

/** Gives a flat mesh a material of its own, with that id. Unlike a solid it is not pushed back, so it ties with its neighbours. */
export function placeFlat(mesh: Mesh, id: number, { materials }: Draw): void {
  if (!withOwnMaterial.has(mesh)) {
    const material = (mesh.material = materials.createFlat(mesh.material as Material));
    (mesh as InstancedMesh).addEventListener('dispose', () => material.dispose());
    withOwnMaterial.add(mesh);
  }
  (mesh.material as Material & { id: number }).id = id;
}

/** Blended things go from far to near by the centres of their meshes, then by those meshes' ids. */
export class BlendedOrder implements DrawOrder {
  /** The way in which three's depths fall. An oblique projection, as a mirror's, tilts it. */
  private readonly nearer = new Vector3();
  private readonly eye = new Vector3();

  follow({ viewProjection: { elements }, reversedDepth, eye }: View): void {
    this.nearer.set(elements[2], elements[6], elements[10]).setLength(reversedDepth ? 1 : -1);
    this.eye.copy(eye);
  }

  rankCopy(packing: Packing, draw: Draw, entry: number, rank: Rank): void {
    const toWorld = packing.placements.getMatrix(packing.list.placements[entry], matrix);
    rank.key = point.copy(draw.center).applyMatrix4(toWorld).sub(this.eye).dot(this.nearer);
    rank.tie = findSourceId(packing, draw, entry);
  }

  rankOther(object: Object3D, material: Material, rank: Rank): boolean {
    if (!isBlended(material)) return false;
    const holder = 'boundingSphere' in object ? (object as InstancedMesh) : (object as Mesh).geometry;
    if (!holder.boundingSphere) holder.computeBoundingSphere();
    rank.key = point
      .copy(holder.boundingSphere!.center)
      .applyMatrix4(object.matrixWorld)
      .sub(this.eye)
      .dot(this.nearer);
    rank.tie = object.id;
    return true;
  }

  place({ boundingSphere, matrixWorld }: RunMesh, key: number): void {
    boundingSphere.center
      .copy(this.eye)
      .addScaledVector(this.nearer, key)
      .applyMatrix4(matrix.copy(matrixWorld).invert());
  }
}
