import { Triangle, Vector3 } from 'three';
import { countTriangles, PART, type JoinedMesh } from '../../levels/mesh/joined-mesh';
import { NearestSurface } from '../../levels/mesh/nearest-surface';
import type { TriangleTree } from '../../levels/mesh/triangle-tree';

export const MOST_STRETCH = 3;
const TRIANGLE_SAMPLES = 4000;
/** In squares of the error, which is a pixel at most. A smaller triangle shows neither stretch nor shading. */
const LEAST_SEEN_AREA = 4;

const shape = new Triangle();
const vector = new Vector3();
const face = new Vector3();

/** The share of a mesh's area whose normals point into its surface. */
export function measureBackwardShare(mesh: JoinedMesh, error: number): number {
  const offset = mesh.layout.slots.get('normal')?.offset;
  if (offset === undefined) return 0;
  return measureShare(mesh, error, (corners) => {
    shape.getNormal(face);
    return !(corners.reduce((sum, at) => sum + vector.fromArray(mesh.vertices, at + offset).dot(face), 0) >= 0);
  });
}

/** The share of a level's area on which textures are over `MOST_STRETCH` times larger or smaller than on the source. */
export function measureStretchedShare(level: JoinedMesh, source: TriangleTree, error: number): number {
  if (!level.layout.slots.has('uv') || !source.mesh.layout.slots.has('uv')) return 0;
  const nearest = new NearestSurface(source);
  return measureShare(level, error, (corners) => {
    const density = measureUvDensity(level, corners);
    shape.getMidpoint(vector).toArray(nearest.point);
    nearest.isNear();
    const sourceCorners = loadTriangle(source.mesh, source.triangles[nearest.nearestEntry]);
    const sourceDensity = measureUvDensity(source.mesh, sourceCorners);
    const isSamePart = source.mesh.vertices[sourceCorners[0] + PART] === level.vertices[corners[0] + PART];
    // A triangle with one colour from a palette has no density.
    if (!isSamePart || !(density > 0 && sourceDensity > 0)) return false;
    return Math.max(density / sourceDensity, sourceDensity / density) > MOST_STRETCH;
  });
}

/** `shape` holds each triangle while it is asked about. */
function measureShare(mesh: JoinedMesh, error: number, isFaulty: (corners: number[]) => boolean): number {
  const count = countTriangles(mesh);
  let whole = 0;
  let faulty = 0;
  for (let triangle = 0; triangle < count; triangle += Math.ceil(count / TRIANGLE_SAMPLES)) {
    const corners = loadTriangle(mesh, triangle);
    const area = shape.getArea();
    whole += area;
    if (area > LEAST_SEEN_AREA * error * error && isFaulty(corners)) faulty += area;
  }
  return faulty / whole || 0;
}

function loadTriangle({ vertices, indices, layout }: JoinedMesh, triangle: number): number[] {
  const corners = [0, 1, 2].map((corner) => indices[triangle * 3 + corner] * layout.stride);
  [shape.a, shape.b, shape.c].forEach((point, corner) => point.fromArray(vertices, corners[corner]));
  return corners;
}

/** Texture coordinates for each model unit, on the triangle in `shape`. */
function measureUvDensity({ vertices, layout }: JoinedMesh, corners: number[]): number {
  const [a, b, c] = corners.map((at) => at + layout.slots.get('uv')!.offset);
  const doubleArea =
    (vertices[b] - vertices[a]) * (vertices[c + 1] - vertices[a + 1]) -
    (vertices[c] - vertices[a]) * (vertices[b + 1] - vertices[a + 1]);
  return Math.sqrt(Math.abs(doubleArea) / 2 / shape.getArea());
}
