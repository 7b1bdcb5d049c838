import { measureFaces } from '../mesh/faces';
import { dot, viewFrom, type Vector } from '../picture/view';
import { cutPanel, splitAtGaps, type PlaneSpace } from './panel';
import { findDirections, findPlaneHeights } from './planes';
import { createShell, listPositions, type Shell } from './shell';

/** In tolerances squared. */
const LEAST_PLANE_AREA = 16;
/** A triangle that faces away by more than this is the other side of a thin wall. */
const BACK_COSINE = -0.2;
/** A panel pays when it replaces this many times its own triangles. */
const LEAST_GAIN = 1.5;
/** Rounding must not push the outermost layer out of its slab. */
const SLACK = 1.01;
/** Of the tolerance. Vertices that land this close together become one. */
const WELD_STEP = 1 / 64;

/**
 * Replaces all that lies within `tolerance` of a large plane, such as a wall with its windows and sills, by the
 * polygon that it covers. Edge collapse does that only at three times the error.
 */
export function flatten(shell: Shell, tolerance: number): Shell {
  const { indices } = shell;
  const faces = measureFaces(shell);
  const positions = listPositions(shell);
  const moved = positions.slice();
  const isReplaced = new Uint8Array(faces.areas.length);
  const flattened: number[] = [];
  const leastArea = LEAST_PLANE_AREA * tolerance ** 2;

  for (const { normal, triangles } of findDirections(faces, leastArea)) {
    const layers = triangles
      .filter((triangle) => !isReplaced[triangle])
      .map((triangle) => ({ height: dot(normal, positions, indices[triangle * 3] * 3), area: faces.areas[triangle] }));
    const heights = findPlaneHeights(layers, tolerance, leastArea);
    if (heights.length === 0) continue;
    const space: PlaneSpace = { normal, points: toPlaneSpace(positions, normal, tolerance), indices, faces };
    const slabs = fillSlabs(
      space,
      heights.map((height) => height / tolerance),
    );
    slabs.forEach(({ triangles, vertices }, plane) => {
      for (const group of splitAtGaps(space, triangles)) {
        const gain = group.reduce((sum, triangle) => sum + 1 - isReplaced[triangle], 0);
        const panel = cutPanel(space, group, gain / LEAST_GAIN);
        if (!panel) continue;
        for (const triangle of group) if (panel.holds(triangle)) isReplaced[triangle] = 1;
        for (const vertex of panel.indices) flattened.push(vertex);
        press(moved, vertices.filter(panel.touches), normal, heights[plane]);
      }
    });
  }
  if (flattened.length === 0) return shell;
  for (let at = 0; at < indices.length; at++) if (!isReplaced[(at / 3) | 0]) flattened.push(indices[at]);
  const step = WELD_STEP * tolerance;
  return createShell(
    moved.map((value) => Math.round(value / step) * step),
    flattened,
  );
}

function toPlaneSpace(positions: Float32Array, normal: Vector, unit: number): Float64Array {
  const { right, up } = viewFrom(normal, [0, 0, 0], 1, 1);
  const points = new Float64Array(positions.length);
  for (let at = 0; at < points.length; at += 3) {
    points[at] = dot(right, positions, at) / unit;
    points[at + 1] = dot(up, positions, at) / unit;
    points[at + 2] = dot(normal, positions, at) / unit;
  }
  return points;
}

/** For each of the rising heights, the vertices within one unit of it, and the triangles that are wholly so. */
function fillSlabs(
  { normal, points, indices, faces }: PlaneSpace,
  heights: number[],
): { vertices: number[]; triangles: number[] }[] {
  const slabs = heights.map(() => ({ vertices: [] as number[], triangles: [] as number[] }));
  const slabOf = new Int32Array(points.length / 3).fill(-1);
  for (let vertex = 0; vertex < slabOf.length; vertex++) {
    const height = points[vertex * 3 + 2];
    let slab = 0;
    for (let last = heights.length - 1; slab < last;) {
      const middle = (slab + last) >> 1;
      if (2 * height > heights[middle] + heights[middle + 1]) slab = middle + 1;
      else last = middle;
    }
    if (Math.abs(height - heights[slab]) <= SLACK) slabs[(slabOf[vertex] = slab)].vertices.push(vertex);
  }
  for (let at = 0; at < indices.length; at += 3) {
    const slab = slabOf[indices[at]];
    if (slab < 0 || slabOf[indices[at + 1]] !== slab || slabOf[indices[at + 2]] !== slab) continue;
    if (dot(normal, faces.normals, at) > BACK_COSINE) slabs[slab].triangles.push(at / 3);
  }
  return slabs;
}

/** Moves vertices onto a plane, so that what stands on a panel or meets it leaves no gap. */
function press(positions: Float32Array, vertices: number[], normal: Vector, height: number): void {
  for (const vertex of vertices) {
    const offset = dot(normal, positions, vertex * 3) - height;
    for (let axis = 0; axis < 3; axis++) positions[vertex * 3 + axis] -= offset * normal[axis];
  }
}
