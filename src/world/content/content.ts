import type { Box3, Intersection, Matrix4, Object3D, Raycaster } from 'three';
import type { LODPartInfo } from '../../core/part-info';
import type { NodeWatch } from '../../graph/watch/node-watch';
import type { Component } from '../handle/component';
import type { Copies } from './copies';

/** What one component shows: a graph of the app's or of a file, or a tileset. */
export interface Content {
  /** That graph or tileset. */
  readonly model: object;
  /** The top of a graph. */
  readonly root: Object3D | null;
  /** True when three would draw it by itself. */
  readonly isMounted: boolean;
  readonly isLoaded: boolean;
  /** True when `refresh` will read the world matrices of what is mounted. */
  readonly isStale: boolean;
  readonly parts: readonly LODPartInfo[];
  /** What three draws of it. */
  readonly loose: readonly NodeWatch[];
  /** Where it is all one set of authored levels that batches draw, that set's placement; otherwise -1. */
  readonly authoredId: number;

  /** Takes over what has changed in the component and in the model. */
  refresh(): void;
  listCopies(): Copies[];
  /** The objects that three draws for it, in all its instances. Animated meshes that have levels count only `withLevels`. */
  listLoose(withLevels: boolean): Object3D[];
  /** In the model's space. */
  measure(): Box3;
  measurePart(id: string, fromModel: Matrix4, target: Box3): Box3;
  /** For an `<LODPart>`. Empty until they are at hand. */
  listPartMeshes(id: string): readonly NodeWatch[];
  /** Of one of those, or of something loose. */
  partOf(node: NodeWatch): LODPartInfo | null;
  raycast(raycaster: Raycaster, hits: Intersection[]): void;
  acceptHit?(hit: Intersection): boolean | undefined;
  dispose(): void;
}

export interface OpenTileset {
  show(component: Component): Content;
  dispose(): void;
}
