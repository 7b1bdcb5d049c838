import { BufferGeometry, FrontSide, Matrix4, Mesh, Ray, Sphere, type Intersection, type Raycaster } from 'three';
import type { MeshBVH } from 'three-mesh-bvh';
import type { SlicedJobs } from '../core/sliced-jobs';
import { mergeMeshes } from '../levels/merge-meshes';
import type { WorkerPool } from '../worker/worker-pool';
import type { MeshWatch } from '../graph/watch/mesh-watch';
import { TriangleBoxes } from './triangle-boxes';

interface Trees {
  geometryKey: number | null;
  boxes: TriangleBoxes;
  /** Once a worker has built it. */
  bvh: MeshBVH | null;
}

/** A smaller mesh is quick enough with its boxes, in whatever order its triangles lie. */
const LEAST_BVH_TRIANGLES = 1000;

/** It takes the attributes of the mesh in hand, with a draw range of one triangle. */
const oneTriangle = Object.assign(new BufferGeometry(), { boundingSphere: new Sphere(undefined, Infinity) });
const probe: Mesh = new Mesh(oneTriangle);
const IDLE = { material: probe.material, attributes: oneTriangle.attributes };
const toLocal = new Matrix4();
const localRay = new Ray();

/** Casts rays at meshes, and keeps the trees that make that quick. */
export class MeshCaster {
  private readonly trees = new WeakMap<BufferGeometry, Trees>();

  constructor(
    private readonly jobs: SlicedJobs,
    private readonly workers: WorkerPool,
  ) {}

  /**
   * As three's `Mesh.raycast`, for the mesh standing at `matrixWorld`. One of the app's comes with its `watch`; any
   * other must not change, and is too short-lived to be worth a worker's time.
   */
  cast(
    { geometry, material }: Pick<Mesh, 'geometry' | 'material'>,
    matrixWorld: Matrix4,
    raycaster: Raycaster,
    watch?: MeshWatch,
  ): Intersection[] {
    const { boxes, bvh } = this.treesOf(geometry, watch);
    const hits: Intersection[] = [];
    probe.material = material;
    probe.matrixWorld = matrixWorld;
    if (bvh && watch && isWhole(watch)) {
      probe.geometry = geometry;
      bvh.raycastObject3D(probe, raycaster, hits);
    } else {
      const corners: number[] = [];
      localRay.copy(raycaster.ray).applyMatrix4(toLocal.copy(matrixWorld).invert());
      boxes.castRay(localRay, !Array.isArray(material) && material.side === FrontSide, corners);
      for (const corner of corners) castAtTriangle(geometry, corner, raycaster, hits);
    }
    // Or they would keep the last mesh alive.
    probe.geometry = oneTriangle.setIndex(null);
    probe.material = IDLE.material;
    oneTriangle.attributes = IDLE.attributes;
    return hits;
  }

  private treesOf(geometry: BufferGeometry, watch?: MeshWatch): Trees {
    const geometryKey = watch?.geometryKey ?? null;
    let trees = this.trees.get(geometry);
    if (trees?.geometryKey === geometryKey) return trees;
    this.trees.set(geometry, (trees = { geometryKey, boxes: new TriangleBoxes(geometry), bvh: null }));
    if (watch && watch.triangles >= LEAST_BVH_TRIANGLES && isWhole(watch))
      this.orderBvh(geometry, watch.triangles, trees);
    return trees;
  }

  private orderBvh(geometry: BufferGeometry, triangles: number, trees: Trees): void {
    const { jobs, workers } = this;
    workers.add({
      usefulness: () => Infinity,
      async run(builder) {
        const range = { geometry, start: 0, count: 3 * triangles, matrix: new Matrix4(), material: 0, part: 0 };
        const [{ attributes, indices }] = await jobs.run(mergeMeshes([range]));
        const data = await builder.buildRayTree(attributes.position.array, indices);
        const { MeshBVH } = await import('three-mesh-bvh');
        trees.bvh = MeshBVH.deserialize(data, geometry, { setIndex: false });
      },
      // Rays are only slower without it.
      fail() {},
    });
  }
}

/** True when all of its geometry is drawn, with one material. */
function isWhole({ mesh: { geometry, material }, triangles }: MeshWatch): boolean {
  return !Array.isArray(material) && triangles * 3 === (geometry.index ?? geometry.attributes.position).count;
}

/** Has three describe the hit, so that it has all the usual fields and obeys sides, groups, `near` and `far`. */
function castAtTriangle(geometry: BufferGeometry, corner: number, raycaster: Raycaster, hits: Intersection[]): void {
  const { start, count } = geometry.drawRange;
  if (corner < start || corner >= start + count) return;
  oneTriangle.index = geometry.index;
  oneTriangle.attributes = geometry.attributes;
  oneTriangle.groups = geometry.groups;
  oneTriangle.setDrawRange(corner, 3);
  probe.raycast(raycaster, hits);
}
