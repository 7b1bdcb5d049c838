import { Group, Matrix4, Mesh, MeshBasicMaterial } from 'three';
import { runToEnd } from '../../core/sliced-jobs';
import { mergeMeshes } from '../../levels/merge-meshes';
import type { Primitive } from '../../levels/source-model';
import { Shape } from '../../render/shape';
import type { TileContent, Weight } from './tile';
import type { TileMaterial, TileMaterials } from './tile-materials';
import type { PartSource, PartSources } from './part-sources';

const UNSEEN = new MeshBasicMaterial({ visible: false });

/** One part as plain meshes in the model's space, copied out of tiles that are in memory. */
export class PartContent implements TileContent {
  readonly weights: Weight[];
  /** True when the meshes are the part's source, and can be drawn in place of the tiles. Others only give its shape. */
  readonly isDrawn: boolean;
  /** Each of its meshes has one of its rows of the part table as `userData.row`. */
  readonly root = new Group();
  private readonly shapes: Shape[] = [];
  private readonly materials: TileMaterial[] = [];

  constructor(
    { levels, isExact }: PartSources,
    private readonly rows: ReadonlySet<number>,
    /** Of the rows that have one number, one stands for all. */
    private readonly partNumbers: Int32Array,
    private readonly shelf: TileMaterials,
  ) {
    this.isDrawn = isExact;
    for (const source of levels) this.addSource(source);
    const images = this.materials.flatMap(({ images }) => images.map(({ weight }) => weight));
    this.weights = [{ bytes: this.shapes.reduce((sum, { bytes }) => sum + bytes, 0) }, ...new Set(images)];
  }

  dispose(): void {
    for (const shape of this.shapes) shape.dispose();
    this.shelf.releaseAll(this.materials);
  }

  private addSource({ node, tile }: PartSource): void {
    const toModel = new Matrix4().makeTranslation(...node.record.origin);
    const copies = node.copies?.content;
    for (const [at, { primitive }] of tile.content!.meshes.entries()) {
      const material = tile.content!.materials[at];
      if (this.isDrawn) this.materials.push(this.shelf.retain(material));
      const add = ({ geometry }: Shape, row: number, matrix: Matrix4): void => {
        const mesh = new Mesh(geometry, this.isDrawn ? material.base.material : UNSEEN);
        this.root.add(Object.assign(mesh, { matrix, matrixAutoUpdate: false, userData: { row } }));
      };
      if (!copies) {
        for (const { row, indices } of this.sortByPart(primitive)) add(this.cut(primitive, indices), row, toModel);
        continue;
      }
      const shape = this.cut(primitive, primitive.indices);
      copies.parts.forEach((row, copy) => {
        if (this.rows.has(row))
          add(shape, row, new Matrix4().fromArray(copies.matrices, 16 * copy).premultiply(toModel));
      });
    }
  }

  /** The part's triangles, apart for each part under it, which may have a style of its own. */
  private sortByPart({ indices, parts }: Primitive): Iterable<{ row: number; indices: number[] }> {
    const byPart = new Map<number, { row: number; indices: number[] }>();
    for (let at = 0; at < indices.length; at += 3) {
      const row = parts[indices[at]];
      if (!this.rows.has(row)) continue;
      const number = this.partNumbers[row];
      if (!byPart.has(number)) byPart.set(number, { row, indices: [] });
      byPart.get(number)!.indices.push(indices[at], indices[at + 1], indices[at + 2]);
    }
    return byPart.values();
  }

  /** With only the vertices that it uses, so that the tile can be freed. */
  private cut({ attributes }: Primitive, indices: ArrayLike<number>): Shape {
    const { geometry } = new Shape({ attributes, indices: Uint32Array.from(indices) });
    const merging = mergeMeshes([
      { geometry, start: 0, count: indices.length, matrix: new Matrix4(), material: 0, part: 0 },
    ]);
    this.shapes.push(new Shape(runToEnd(merging)[0]));
    return this.shapes.at(-1)!;
  }
}
