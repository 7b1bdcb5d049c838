import {
  BufferGeometry,
  Color,
  DoubleSide,
  Float32BufferAttribute,
  Mesh,
  MeshStandardMaterial,
  ShapeUtils,
  Triangle,
  Vector2,
  Vector3,
  type Material,
} from 'three';
import { edgesOf, type Footprint } from './footprint';
import type { Point } from './scene-data';

export const SOLID = new MeshStandardMaterial({ vertexColors: true, roughness: 0.8 });
export const FOLIAGE = new MeshStandardMaterial({ vertexColors: true, roughness: 0.9, side: DoubleSide });

const triangle = new Triangle();
const normal = new Vector3();

/** Collects faces into one mesh with vertex colours. Colours are sRGB hex numbers. */
export class MeshBuilder {
  private readonly positions: number[] = [];
  private readonly normals: number[] = [];
  private readonly colors: number[] = [];
  private readonly indices: number[] = [];
  private readonly linearColors = new Map<number, Color>();

  /** Flat triangles that index `points`, anticlockwise as seen from the front. */
  face(points: Point[], indices: number[], color: number): void {
    triangle.a.fromArray(points[indices[0]]);
    triangle.b.fromArray(points[indices[1]]);
    triangle.c.fromArray(points[indices[2]]);
    triangle.getNormal(normal);
    const first = this.positions.length / 3;
    for (const index of indices) this.indices.push(first + index);
    for (const point of points) {
      this.positions.push(point[0], point[1], point[2]);
      this.normals.push(normal.x, normal.y, normal.z);
    }
    this.paint(points.length, color);
  }

  quad(a: Point, b: Point, c: Point, d: Point, color: number): void {
    this.face([a, b, c, d], [0, 1, 2, 0, 2, 3], color);
  }

  /** A level surface that faces up. */
  floor(outline: Footprint, y: number, color: number, holes: Footprint[] = []): void {
    const toPlane = (corners: Footprint): Vector2[] => corners.map(([x, z]) => new Vector2(x, -z));
    const indices = ShapeUtils.triangulateShape(toPlane(outline), holes.map(toPlane)).flat();
    const points = [outline, ...holes].flat().map(([x, z]): Point => [x, y, z]);
    this.face(points, indices, color);
  }

  /** Joins two outlines with as many corners: a wall, a slope or, when they are level, a rim. */
  loft(from: Footprint, fromY: number, to: Footprint, toY: number, color: number): void {
    const toEdges = edgesOf(to);
    edgesOf(from).forEach(([a, b], edge) => {
      const [d, c] = toEdges[edge];
      this.quad([a[0], fromY, a[1]], [b[0], fromY, b[1]], [c[0], toY, c[1]], [d[0], toY, d[1]], color);
    });
  }

  /** Walls and a top, to stand on something else. */
  prism(outline: Footprint, bottomY: number, topY: number, color: number, topColor = color): void {
    this.loft(outline, bottomY, outline, topY, color);
    this.floor(outline, topY, topColor);
  }

  /** Any indexed geometry, with its own normals. */
  add({ index, attributes }: BufferGeometry, color: number): void {
    const first = this.positions.length / 3;
    for (const vertex of index!.array) this.indices.push(first + vertex);
    this.positions.push(...attributes.position.array);
    this.normals.push(...attributes.normal.array);
    this.paint(attributes.position.count, color);
  }

  build(name: string, material: Material = SOLID): Mesh {
    const geometry = new BufferGeometry()
      .setIndex(this.indices)
      .setAttribute('position', new Float32BufferAttribute(this.positions, 3))
      .setAttribute('normal', new Float32BufferAttribute(this.normals, 3))
      .setAttribute('color', new Float32BufferAttribute(this.colors, 3));
    return Object.assign(new Mesh(geometry, material), { name, castShadow: true, receiveShadow: true });
  }

  private paint(vertices: number, color: number): void {
    if (!this.linearColors.has(color)) this.linearColors.set(color, new Color(color));
    const { r, g, b } = this.linearColors.get(color)!;
    for (let vertex = 0; vertex < vertices; vertex++) this.colors.push(r, g, b);
  }
}
