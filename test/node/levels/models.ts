import { BufferAttribute, MathUtils, PlaneGeometry, Triangle, Vector3, type BufferGeometry } from 'three';
import { chainOf, type Level, type LevelTree } from '../../../src/levels/level-tree';
import { PLAIN_MATERIAL } from '../../../src/levels/picture/plain-material';
import type { Attributes, Primitive, SourceMaterial, SourceModel } from '../../../src/levels/source-model';

export function material(fields: Partial<SourceMaterial> = {}): SourceMaterial {
  return { ...PLAIN_MATERIAL, color: [0.8, 0.8, 0.8], ...fields };
}

export function primitive(geometry: BufferGeometry, material = 0, part = 0): Primitive {
  const { count } = geometry.attributes.position;
  const attributes = Object.entries(geometry.attributes).map(([name, { array, itemSize }]) => [
    name,
    { array: Float32Array.from(array), itemSize },
  ]);
  return {
    material,
    attributes: Object.fromEntries(attributes) as Attributes,
    indices: Uint32Array.from(geometry.index?.array ?? Array(count).keys()),
    parts: new Uint32Array(count).fill(part),
  };
}

export function model(primitives: Primitive[], materials = [material()]): SourceModel {
  return { primitives, materials, textures: [] };
}

/** Numbers from 0 to 1. */
export function seeded(seed: number) {
  MathUtils.seededRandom(seed);
  return () => MathUtils.seededRandom();
}

/** A unit square of hills with its corner at `x`, `y`. With a power of two of `cells`, neighbours meet exactly. */
export function bumpyTile(x: number, y: number, cells: number) {
  const geometry = new PlaneGeometry(1, 1, cells, cells).translate(x + 0.5, y + 0.5, 0);
  const { position } = geometry.attributes;
  for (let at = 0; at < position.count; at++)
    position.setZ(at, 0.05 * Math.sin(7 * position.getX(at)) * Math.cos(5 * position.getY(at)));
  geometry.computeVertexNormals();
  return geometry;
}

export interface Face {
  triangle: Triangle;
  primitive: Primitive;
  vertices: number[];
  /** An attribute's first three items at each corner. */
  read(name: string): Vector3[];
}

export function faces(primitives: Primitive[]): Face[] {
  return primitives.flatMap((primitive) =>
    Array.from({ length: primitive.indices.length / 3 }, (_, index) => {
      const vertices = [...primitive.indices.subarray(index * 3, index * 3 + 3)];
      const read = (name: string) => {
        const { array, itemSize } = primitive.attributes[name];
        const attribute = new BufferAttribute(array, itemSize);
        return vertices.map(
          (at) => new Vector3(attribute.getX(at), attribute.getY(at), itemSize > 2 ? attribute.getZ(at) : 0),
        );
      };
      return { triangle: new Triangle(...read('position')), primitive, vertices, read };
    }),
  );
}

export function distanceTo(point: Vector3, surface: Face[]) {
  const nearest = new Vector3();
  return surface.reduce(
    (least, { triangle }) => Math.min(least, triangle.closestPointToPoint(point, nearest).distanceTo(point)),
    Infinity,
  );
}

export const countOf = ({ primitives, bake }: Pick<Level, 'primitives' | 'bake'>) =>
  primitives.reduce(
    (sum, { indices }) => sum + indices.length / 3,
    !bake ? 0 : bake.kind === 'proxy' ? bake.indices.length / 3 : 2,
  );

export const regionsOf = (tree: LevelTree): LevelTree[] => [tree, ...tree.children.flatMap(regionsOf)];

/** What is drawn when `choose` picks a level in each region, or none to go down to its children. */
export function cut(tree: LevelTree, choose: (region: LevelTree) => Level | undefined): Primitive[] {
  return choose(tree)?.primitives ?? tree.children.flatMap((child) => cut(child, choose));
}

/** The coarsest levels within an error that together draw the model. */
export function levelsAt(tree: LevelTree, limit: number, withBakes: boolean): Level[] {
  const level = chainOf(tree.levels, withBakes).findLast(({ error }) => error <= limit);
  return level ? [level] : tree.children.flatMap((child) => levelsAt(child, limit, withBakes));
}

export const cutAt = (tree: LevelTree, limit: number) =>
  levelsAt(tree, limit, false).flatMap(({ primitives }) => primitives);
