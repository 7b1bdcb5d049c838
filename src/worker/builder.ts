import { BufferAttribute, BufferGeometry } from 'three';
import { MeshBVH, type SerializedBVH } from 'three-mesh-bvh';
import { buildLevelTree } from '../levels/build-level-tree';
import { clusterTree } from '../levels/clusters';
import { shrinkEvenSurfaces } from '../levels/even-surface';
import { buildSkinnedLevels } from '../levels/skinned/build-skinned-levels';
import { bakeImpostor } from '../levels/impostor/bake-impostor';
import type { LevelTree } from '../levels/level-tree';
import { measureAuthoredLevels } from '../levels/measure-authored-levels';
import { partInterior } from '../levels/part-interior';
import type { Primitive, SourceModel } from '../levels/source-model';
import { decodeTile } from '../formats/tileset/decode-tile';
import { addWalls } from '../levels/walls/add-walls';
import { MeshoptClusterizer } from 'meshoptimizer/clusterizer';
import { holdLock } from './lifeline';

/** What to make of a model: a tree of levels, with or without bakes, or its impostor alone. */
export type Recipe = { kind: 'levels'; bake: boolean } | { kind: 'impostor'; resolutionPx?: number; views?: number };

/** The work that a worker does. Primitives are sent ahead one at a time, so that no message stalls the page. */
export class Builder {
  /** For a site whose `createWorker` starts this script in place of the tiles' own. */
  readonly decodeTile = decodeTile;
  readonly holdLock = holdLock;
  readonly buildSkinned = buildSkinnedLevels;
  private primitives: Primitive[] = [];

  receive(primitive: Primitive): void {
    this.primitives.push(primitive);
  }

  async build(appearance: Omit<SourceModel, 'primitives'>, recipe: Recipe, copies: number): Promise<LevelTree> {
    const model = { ...appearance, primitives: this.primitives.splice(0) };
    if (recipe.kind === 'levels') {
      const { materials } = model;
      const tree = await buildLevelTree(model, { bake: recipe.bake, copies });
      await MeshoptClusterizer.ready;
      return clusterTree(partInterior(addWalls(shrinkEvenSurfaces(tree), materials), materials), materials);
    }
    const { resolutionPx, views } = recipe;
    return shrinkEvenSurfaces(await bakeImpostor(model, { resolutionPx, views }));
  }

  /** A tree for casting rays at indexed triangles, which leaves their order as it is. */
  buildRayTree(positions: Float32Array, indices: Uint32Array): SerializedBVH {
    const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(positions, 3));
    const tree = new MeshBVH(geometry.setIndex(new BufferAttribute(indices, 1)), { indirect: true });
    return { ...MeshBVH.serialize(tree, { cloneBuffers: false }), index: null };
  }

  /** The errors of authored levels, whose primitives were sent finest first. */
  measure(primitiveCounts: number[]): number[] {
    return measureAuthoredLevels(primitiveCounts.map((count) => this.primitives.splice(0, count)));
  }
}
