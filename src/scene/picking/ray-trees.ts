import { Matrix4, Mesh, type BufferGeometry, type Intersection, type Raycaster } from 'three';
import type { MeshBVH } from 'three-mesh-bvh';
import { mergeMeshes } from '../../levels/merge-meshes';
import type { MeshWatch } from '../watch/mesh-watch';
import type { Workshop } from '../workshop';

/** Smaller meshes are quick enough to test triangle by triangle. */
const LEAST_TRIANGLES = 1000;

const probe = new Mesh();

/** Casts rays at the user's meshes. The first ray at a large one has a worker build a tree for the later ones. */
export class RayTrees {
  private readonly trees = new WeakMap<BufferGeometry, { key: number | null; tree: MeshBVH | null }>();

  constructor(private readonly workshop: Workshop) {}

  /** As three's `Mesh.raycast`, for the mesh standing at `matrixWorld`. */
  cast(watch: MeshWatch, matrixWorld: Matrix4, raycaster: Raycaster): Intersection[] {
    const { geometry, material } = watch.mesh;
    const hits: Intersection[] = [];
    Object.assign(probe, { geometry, material }).matrixWorld.copy(matrixWorld);
    const tree = this.treeOf(watch);
    if (tree) tree.raycastObject3D(probe, raycaster, hits);
    else probe.raycast(raycaster, hits);
    return hits;
  }

  private treeOf({ mesh: { geometry, material }, geometryKey, triangles }: MeshWatch): MeshBVH | null {
    const count = (geometry.index ?? geometry.attributes.position).count;
    if (triangles < LEAST_TRIANGLES || triangles * 3 !== count || Array.isArray(material)) return null;
    const known = this.trees.get(geometry);
    if (known?.key === geometryKey) return known.tree;
    const entry = { key: geometryKey, tree: null as MeshBVH | null };
    this.trees.set(geometry, entry);
    const { jobs, library } = this.workshop;
    library.workers.add({
      usefulness: () => Infinity,
      async run(builder) {
        const range = { geometry, start: 0, count, matrix: new Matrix4(), material: 0, part: 0 };
        const [{ attributes, indices }] = await jobs.run(mergeMeshes([range]));
        const data = await builder.buildRayTree(attributes.position.array, indices);
        const { MeshBVH } = await import('three-mesh-bvh');
        entry.tree = MeshBVH.deserialize(data, geometry, { setIndex: false });
      },
      // Rays are only slower without it.
      fail() {},
    });
    return null;
  }
}
