import {
  Bone,
  Float32BufferAttribute,
  Matrix3,
  Matrix4,
  Skeleton,
  Uint16BufferAttribute,
  Vector3,
  type BufferGeometry,
  type Mesh,
  type SkinnedMesh,
} from 'three';
import type { NodeWatch } from '../../graph/watch/node-watch';

const meshMatrix = new Matrix4();

/**
 * Bones and morph targets for the joined shape of a part whose meshes bend or move against each other, so that drei's
 * `Outlines` follows them. A rigid mesh has one bone, and a skinned one a copy of each of its own.
 */
export class PartRig {
  readonly skeleton: Skeleton;
  readonly influences: number[] = [];

  /** Adds its attributes to `shape`, as `joinPartShape` has just made it, with that `offset`. */
  constructor(
    private readonly nodes: readonly NodeWatch[],
    shape: BufferGeometry,
    offset: Matrix4,
  ) {
    const { count } = shape.attributes.position;
    const boneNumbers = new Uint16BufferAttribute(4 * count, 4);
    const weights = new Float32BufferAttribute(4 * count, 4);
    const targets: Float32BufferAttribute[] = [];
    const inverses: Matrix4[] = [];
    const fromShape = nodes[0].matrixTo(null, new Matrix4()).multiply(offset);
    let first = 0;
    for (const node of nodes) {
      const { geometry, skeleton, bindMatrix } = node.object as Mesh & Partial<SkinnedMesh>;
      const toMesh = node.matrixTo(null, new Matrix4()).invert().multiply(fromShape);
      const vertices = listVertices(node);
      const { skinIndex, skinWeight } = geometry.attributes;
      vertices.forEach((vertex, at) => {
        for (let item = 0; item < 4; item++) {
          boneNumbers.setComponent(
            first + at,
            item,
            inverses.length + (skeleton ? skinIndex.getComponent(vertex, item) : 0),
          );
          weights.setComponent(first + at, item, skeleton ? skinWeight.getComponent(vertex, item) : Number(item === 0));
        }
      });
      targets.push(...readTargets(geometry, vertices, toMesh.clone().invert(), first, count));
      inverses.push(
        ...(skeleton?.boneInverses.map((own) => own.clone().multiply(bindMatrix!).multiply(toMesh)) ?? [toMesh]),
      );
      first += vertices.length;
    }
    shape.setAttribute('skinIndex', boneNumbers).setAttribute('skinWeight', weights);
    if (targets.length > 0)
      Object.assign(shape, { morphAttributes: { position: targets }, morphTargetsRelative: true });
    this.skeleton = new Skeleton(
      inverses.map(() => new Bone()),
      inverses,
    );
  }

  /** `copyMatrix` is from the model's space to the world's. */
  follow(copyMatrix: Matrix4): void {
    const { bones } = this.skeleton;
    let bone = 0;
    let target = 0;
    for (const node of this.nodes) {
      const { geometry, skeleton, bindMatrixInverse, morphTargetInfluences } = node.object as Mesh &
        Partial<SkinnedMesh>;
      node.matrixTo(null, meshMatrix).premultiply(copyMatrix);
      if (skeleton) {
        meshMatrix.multiply(bindMatrixInverse!);
        for (const own of skeleton.bones) bones[bone++].matrixWorld.multiplyMatrices(meshMatrix, own.matrixWorld);
      } else bones[bone++].matrixWorld.copy(meshMatrix);
      for (let at = 0; at < (geometry.morphAttributes.position?.length ?? 0); at++)
        this.influences[target++] = morphTargetInfluences?.[at] ?? 0;
    }
  }
}

/** In the joined shape's order: for each run, by first use. */
function listVertices(node: NodeWatch): number[] {
  const { mesh, runs } = node.mesh!;
  return runs.flatMap(({ start, count }) => [
    ...new Set(Array.from({ length: count }, (_none, at) => mesh.geometry.index?.getX(start + at) ?? start + at)),
  ]);
}

/** A mesh's morph targets as offsets in the shape, where its vertices start at `first` of `count`. */
function readTargets(
  { attributes, morphAttributes, morphTargetsRelative }: BufferGeometry,
  vertices: number[],
  toShape: Matrix4,
  first: number,
  count: number,
): Float32BufferAttribute[] {
  const [offset, rest, basis] = [new Vector3(), new Vector3(), new Matrix3().setFromMatrix4(toShape)];
  return (morphAttributes.position ?? []).map((own) => {
    const target = new Float32BufferAttribute(3 * count, 3);
    vertices.forEach((vertex, at) => {
      offset.fromBufferAttribute(own, vertex);
      if (!morphTargetsRelative) offset.sub(rest.fromBufferAttribute(attributes.position, vertex));
      offset.applyMatrix3(basis).toArray(target.array, 3 * (first + at));
    });
    return target;
  });
}
