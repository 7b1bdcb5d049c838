import { crossEdges, MATERIAL, PART, type JoinedMesh } from './joined-mesh';
import { findPoints } from './weld';

/** Vertices that share a position are the wedges of one point. */
export interface Wedges {
  /** For each vertex, the first at its position. */
  points: Uint32Array;
  /** Rings of the wedges that differ in nothing but their normals, and so may stand in for each other. */
  nextAlike: Uint32Array;
  /** For each vertex, the first alike one that no crease parts it from. Facets become one surface under these. */
  leaders: Uint32Array;
  /** By point: 1 where parts, materials, texture islands or colours meet. */
  seams: Uint8Array;
}

const CREASE_COSINE = Math.cos(Math.PI / 3) + 1e-3;
const COLOR_TOLERANCE = 0.03;
const ROUNDING_TOLERANCE = 1e-5;
/** Keeps the work linear at the hub of a fan of thousands of facets. */
const MOST_WEDGES_TRIED = 32;

export function findWedges(mesh: JoinedMesh): Wedges {
  const { vertices, layout } = mesh;
  const { stride } = layout;
  const normal = layout.slots.get('normal')?.offset;
  const tolerances = listTolerances(mesh);
  const points = findPoints(mesh);
  const nextAlike = new Uint32Array(points.length);
  const leaders = new Uint32Array(points.length);
  const nextLeader = new Int32Array(points.length).fill(-1);
  const seams = new Uint8Array(points.length);

  for (let vertex = 0; vertex < points.length; vertex++) {
    const point = points[vertex];
    nextAlike[vertex] = leaders[vertex] = vertex;
    if (point === vertex) continue;
    let alike = -1;
    for (let other = point, tried = 0; other >= 0 && tried < MOST_WEDGES_TRIED; other = nextLeader[other], tried++) {
      if (!areAlike(vertices, vertex * stride, other * stride, tolerances)) continue;
      alike = other;
      if (normal !== undefined && isCrease(vertices, vertex * stride + normal, other * stride + normal)) continue;
      leaders[vertex] = other;
      break;
    }
    if (alike < 0) seams[point] = 1;
    else {
      nextAlike[vertex] = nextAlike[alike];
      nextAlike[alike] = vertex;
    }
    if (leaders[vertex] === vertex) {
      nextLeader[vertex] = nextLeader[point];
      nextLeader[point] = vertex;
    }
  }
  return { points, nextAlike, leaders, seams };
}

/** Gives each corner of `indices` the alike wedge whose normal best fits its triangle, so faces stay flat and edges sharp. */
export function fitNormals({ vertices, layout }: JoinedMesh, { nextAlike }: Wedges, indices: Uint32Array): void {
  const { stride } = layout;
  const normal = layout.slots.get('normal')?.offset;
  if (normal === undefined) return;
  const face = new Float64Array(3);
  for (let first = 0; first < indices.length; first += 3) {
    crossEdges(vertices, indices[first] * stride, indices[first + 1] * stride, indices[first + 2] * stride, face);
    for (let corner = first; corner < first + 3; corner++) {
      const start = indices[corner];
      if (nextAlike[start] === start) continue;
      let bestFit = -Infinity;
      for (let wedge = start, tried = 0; tried === 0 || (wedge !== start && tried < MOST_WEDGES_TRIED); tried++) {
        const at = wedge * stride + normal;
        const fit = vertices[at] * face[0] + vertices[at + 1] * face[1] + vertices[at + 2] * face[2];
        if (fit > bestFit) {
          bestFit = fit;
          indices[corner] = wedge;
        }
        wedge = nextAlike[wedge];
      }
    }
  }
}

function listTolerances({ layout }: JoinedMesh): Float32Array {
  const tolerances = new Float32Array(layout.stride).fill(Infinity);
  tolerances[MATERIAL] = tolerances[PART] = 0;
  for (const [name, { offset, size }] of layout.slots) {
    if (name === 'normal' || name === 'tangent') continue;
    tolerances.fill(name === 'color' ? COLOR_TOLERANCE : ROUNDING_TOLERANCE, offset, offset + size);
  }
  return tolerances;
}

function areAlike(vertices: Float32Array, first: number, second: number, tolerances: Float32Array): boolean {
  for (let item = MATERIAL; item < tolerances.length; item++) {
    if (Math.abs(vertices[first + item] - vertices[second + item]) > tolerances[item]) return false;
  }
  return true;
}

function isCrease(vertices: Float32Array, a: number, b: number): boolean {
  const cosine = vertices[a] * vertices[b] + vertices[a + 1] * vertices[b + 1] + vertices[a + 2] * vertices[b + 2];
  // A material without normals has zeros in their place.
  return cosine < CREASE_COSINE && (vertices[a] !== 0 || vertices[a + 1] !== 0 || vertices[a + 2] !== 0);
}
