import type { GLTF } from '@gltf-transform/core';
import { BufferAttribute, Matrix3, Matrix4 } from 'three';
import type { Vector } from '../../levels/picture/view';
import type { Attributes, Primitive } from '../../levels/source-model';
import { decodeCopies } from '../../formats/tileset/copies-file';
import type { RegionRecord } from '../../formats/tileset/format';
import { decodeMesh } from '../../formats/tileset/mesh-file';
import { hashOf } from '../hash';
import { Palette } from '../make/palette';
import { Image } from '../read/image';
import { readMaterials } from '../read/material';
import { listMatrices } from './write-copies';

export type Placing = Pick<RegionRecord, 'origin' | 'firstPart' | 'copies'>;

/** Reads written levels back as the builder's input, with one palette for all. */
export class LevelReader {
  readonly palette = new Palette();
  private readonly images = new Map<string, Image>();

  constructor(private readonly load: (uri: string) => Uint8Array) {}

  /** As they are stored. `loadImage` takes a URI as the GLB has it. */
  async read(mesh: string, loadImage = this.load): Promise<Primitive[]> {
    const { primitives, json, images } = await decodeMesh(this.load(mesh));
    const decoded: Image[] = [];
    for (const [index, embedded] of images.entries()) {
      const bytes = embedded ?? loadImage(json.images![index].uri!);
      const hash = hashOf(bytes);
      decoded.push(this.images.get(hash) ?? this.images.set(hash, await Image.decode(bytes)).get(hash)!);
    }
    const materials = readMaterials(json as unknown as GLTF.IGLTF, (index) => decoded[index]);
    return primitives.map((primitive) => ({
      ...primitive,
      material: this.palette.numberOf(materials[primitive.material], primitive.attributes),
    }));
  }

  /** Each copy of a region's primitives where it stands, relative to `to`, with `firstPart` added. */
  place(primitives: Primitive[], { origin, firstPart, copies }: Placing, to: Vector): Primitive[] {
    const shift = new Matrix4().makeTranslation(origin[0] - to[0], origin[1] - to[1], origin[2] - to[2]);
    const stored = copies && decodeCopies(this.load(copies.uri));
    return (stored ? listMatrices(stored) : [new Matrix4()]).flatMap((matrix, copy) =>
      primitives.map((primitive) =>
        move(primitive, matrix.clone().premultiply(shift), firstPart + (stored?.parts[copy] ?? 0)),
      ),
    );
  }
}

function move(primitive: Primitive, matrix: Matrix4, firstPart: number): Primitive {
  const attributes = structuredClone(primitive.attributes) as Attributes;
  const { position, normal, tangent } = attributes;
  new BufferAttribute(position.array, 3).applyMatrix4(matrix);
  if (normal) new BufferAttribute(normal.array, 3).applyNormalMatrix(new Matrix3().getNormalMatrix(matrix));
  if (tangent) new BufferAttribute(tangent.array, 4).transformDirection(matrix);
  return { ...primitive, attributes, parts: primitive.parts.map((part) => part + firstPart) };
}
