import type { BufferGeometry, Material, Mesh } from 'three';

/** What one mesh has of its own, and the materials that it holds in their place. */
class Swap {
  geometry!: BufferGeometry;
  material!: Mesh['material'];
  frustumCulled = true;
  levels!: BufferGeometry;
  /** By group of the levels' geometry. three skips a group that has none. */
  readonly materials: (Material | undefined)[] = [];
  isChosen = false;

  constructor(readonly mesh: Mesh) {}
}

/**
 * Has three draw the levels that a pass chose. While three lists the scene, and only then, each mesh holds the geometry
 * of all its levels, with materials for those that are to show: none when culled, and two in a fade.
 */
export class LevelSwapper {
  private readonly known = new WeakMap<Mesh, Swap>();
  private readonly swaps: Swap[] = [];

  /** Call for every mesh, once the overrides are applied. Then `choose`, and `apply`. */
  add(mesh: Mesh, levels: BufferGeometry): void {
    let swap = this.known.get(mesh);
    if (!swap) this.known.set(mesh, (swap = new Swap(mesh)));
    swap.geometry = mesh.geometry;
    swap.material = mesh.material;
    swap.frustumCulled = mesh.frustumCulled;
    swap.levels = levels;
    swap.materials.fill(undefined);
    swap.isChosen = false;
    this.swaps.push(swap);
  }

  /** In the materials that the mesh holds now. `materialNumbers` has the place among them of each run of triangles. */
  choose(mesh: Mesh, level: number, materialNumbers: readonly number[]): void {
    const { material } = mesh;
    const swap = this.known.get(mesh)!;
    swap.isChosen = true;
    for (let run = 0, group = level * materialNumbers.length; run < materialNumbers.length; run++)
      swap.materials[group + run] = Array.isArray(material) ? material[materialNumbers[run]] : material;
  }

  apply(): void {
    for (let at = 0; at < this.swaps.length; at++) {
      const { mesh, levels, materials, isChosen } = this.swaps[at];
      mesh.geometry = levels;
      mesh.material = materials as Material[];
      // three's own bounds are those of the first pose that it saw.
      if (isChosen) mesh.frustumCulled = false;
    }
  }

  /** Before the overrides are. */
  restore(): void {
    while (this.swaps.length > 0) {
      const { mesh, geometry, material, frustumCulled } = this.swaps.pop()!;
      mesh.geometry = geometry;
      mesh.material = material;
      mesh.frustumCulled = frustumCulled;
    }
  }
}
