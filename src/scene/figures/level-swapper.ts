import type { BufferGeometry, Material, Mesh } from 'three';
import { SOLID } from '../../core/dither';
import type { Pass } from '../../render/pass';
import type { World } from '../world';
import { PosedLevel } from './figure-build';
import type { PlacedFigure } from './placed-figure';

/** What one mesh has of its own, and the materials that it holds in their place. */
interface Swap {
  mesh: Mesh;
  geometry: BufferGeometry;
  material: Mesh['material'];
  frustumCulled: boolean;
  /** By group of the levels' geometry. three skips a group that has none. */
  readonly materials: (Material | undefined)[];
  levels: BufferGeometry;
  isChosen: boolean;
}

/**
 * Has three draw the levels that a pass chose. While three lists the scene, and only then, each figure holds the
 * geometry of all its levels, with materials for those that are to show: none when culled, and two in a fade.
 */
export class LevelSwapper {
  private readonly known = new WeakMap<Mesh, Swap>();
  private readonly swaps: Swap[] = [];

  constructor(private readonly world: World) {}

  /** Call for every figure, once the veils are on, and then `putOn`. */
  add({ meshes, build }: PlacedFigure): void {
    for (let copy = 0; copy < meshes.length; copy++) {
      const mesh = meshes[copy];
      let swap = this.known.get(mesh);
      if (!swap) this.known.set(mesh, (swap = { mesh, materials: [] } as unknown as Swap));
      swap.geometry = mesh.geometry;
      swap.material = mesh.material;
      swap.frustumCulled = mesh.frustumCulled;
      swap.levels = build.geometry;
      swap.materials.fill(undefined);
      swap.isChosen = false;
      this.swaps.push(swap);
    }
  }

  putOn({ list }: Pass): void {
    const { population, veils } = this.world;
    const { owners, instances } = population.placements;
    for (let entry = 0; entry < list.length; entry++) {
      const level = list.levels[entry];
      if (!(level instanceof PosedLevel)) continue;
      const id = list.placements[entry];
      const { meshes, materialNumbers } = owners[id]!.placed as PlacedFigure;
      const mesh = meshes[instances[id]];
      if (list.dithers[entry] !== SOLID) veils.swapper.dissolve(mesh, list.dithers[entry]);
      const { material } = mesh;
      const swap = this.known.get(mesh)!;
      swap.isChosen = true;
      for (let run = 0, group = level.number * materialNumbers.length; run < materialNumbers.length; run++)
        swap.materials[group + run] = Array.isArray(material) ? material[materialNumbers[run]] : material;
    }
    for (let at = 0; at < this.swaps.length; at++) {
      const { mesh, levels, materials, isChosen } = this.swaps[at];
      mesh.geometry = levels;
      mesh.material = materials as Material[];
      // three's own bounds are those of the first pose that it saw.
      if (isChosen) mesh.frustumCulled = false;
    }
  }

  /** Before the veils come off. */
  takeOff(): void {
    while (this.swaps.length > 0) {
      const { mesh, geometry, material, frustumCulled } = this.swaps.pop()!;
      mesh.geometry = geometry;
      mesh.material = material;
      mesh.frustumCulled = frustumCulled;
    }
  }
}
