import { measureFaces, nextCorner, type Faces } from '../mesh/faces';
import { countVertices } from '../mesh/joined-mesh';
import { dot, mix, viewFrom, type Vector, type View } from '../picture/view';
import { meanNormal } from './planes';
import type { Shell } from './shell';

/** Triangles that face much the same way, and the view that pictures them at a texel a pixel. */
export interface Chart {
  triangles: number[];
  view: View;
}

const CONE_COSINE = Math.cos((40 * Math.PI) / 180);
/** A face of this many texels keeps to its own plane, which lets it have relief. */
const LARGE_TEXELS = 48;
const PLANE_COSINE = Math.cos((8 * Math.PI) / 180);
/** Texels round a chart, which filtering reads. Sides are even, so that the first mipmap mixes no two charts. */
const GUTTER_TEXELS = 1;
const TURNS_TRIED = 12;
/** A chart of more texels that fills less of its rectangle, such as a ring, is cut in two. */
const SMALL_TEXELS = 256;
const LEAST_FILL = 0.4;

export function growCharts(shell: Shell, texelSize: number): Chart[] {
  const { indices } = shell;
  const faces = measureFaces(shell);
  const fans = Array.from({ length: countVertices(shell) }, (): number[] => []);
  indices.forEach((vertex, at) => fans[vertex].push((at / 3) | 0));
  const isTaken = new Uint8Array(faces.areas.length);
  const seeds = Array.from(faces.areas.keys()).sort((a, b) => faces.areas[b] - faces.areas[a]);
  return seeds.flatMap((seed) => {
    if (isTaken[seed] || faces.areas[seed] === 0) return [];
    isTaken[seed] = 1;
    const normal = faces.normals.subarray(seed * 3, seed * 3 + 3);
    const leastCosine = faces.areas[seed] > LARGE_TEXELS * texelSize ** 2 ? PLANE_COSINE : CONE_COSINE;
    const triangles = [seed];
    for (const triangle of triangles) {
      for (let at = triangle * 3; at < triangle * 3 + 3; at++) {
        for (const other of fans[indices[at]]) {
          if (isTaken[other] || dot(normal, faces.normals, other * 3) < leastCosine) continue;
          isTaken[other] = 1;
          triangles.push(other);
        }
      }
    }
    return frame(shell, faces, triangles, texelSize);
  });
}

function frame(shell: Shell, faces: Faces, triangles: number[], texelSize: number): Chart[] {
  const view = fitView(shell, triangles, meanNormal(faces, triangles), texelSize);
  const texels = view.width * view.height;
  const filled = triangles.reduce((sum, triangle) => sum + faces.areas[triangle], 0) / texelSize ** 2;
  const whole = [{ triangles, view }];
  if (triangles.length <= 2 || texels <= SMALL_TEXELS || filled >= LEAST_FILL * texels) return whole;

  const along = view.width > view.height ? view.right : view.up;
  const placeOf = (triangle: number): number =>
    shell.indices
      .subarray(triangle * 3, triangle * 3 + 3)
      .reduce((sum, vertex) => sum + dot(along, shell.vertices, vertex * shell.layout.stride), 0);
  const sorted = triangles
    .map((triangle) => ({ triangle, place: placeOf(triangle) }))
    .sort((a, b) => a.place - b.place)
    .map(({ triangle }) => triangle);
  const middle = sorted.length >> 1;
  const halves = [sorted.slice(0, middle), sorted.slice(middle)].flatMap((half) =>
    frame(shell, faces, half, texelSize),
  );
  return halves.reduce((sum, { view }) => sum + view.width * view.height, 0) < texels ? halves : whole;
}

/** The smallest rectangle among an upright one, which keeps the lines of a facade crisp, and those along some edges. */
function fitView({ vertices, indices, layout }: Shell, triangles: number[], toEye: Vector, pixelSize: number): View {
  const upright = viewFrom(toEye, [0, 0, 0], pixelSize, 1);
  const corners = triangles
    .flatMap((triangle) => [...indices.subarray(triangle * 3, triangle * 3 + 3)])
    .map((vertex) => vertex * layout.stride);
  const xs = corners.map((at) => dot(upright.right, vertices, at));
  const ys = corners.map((at) => dot(upright.up, vertices, at));
  const turns = corners.slice(0, TURNS_TRIED).map((_, at) => {
    const next = nextCorner(at);
    return Math.atan2(ys[next] - ys[at], xs[next] - xs[at]);
  });
  const toTexels = (length: number): number => 2 * Math.ceil(length / pixelSize / 2 + GUTTER_TEXELS);
  const fits = [0, ...turns].map((turn) => {
    const [cosine, sine] = [Math.cos(turn), Math.sin(turn)];
    let [left, right, bottom, top] = [Infinity, -Infinity, Infinity, -Infinity];
    for (let at = 0; at < xs.length; at++) {
      const [x, y] = [cosine * xs[at] + sine * ys[at], cosine * ys[at] - sine * xs[at]];
      [left, right, bottom, top] = [Math.min(left, x), Math.max(right, x), Math.min(bottom, y), Math.max(top, y)];
    }
    return {
      cosine,
      sine,
      x: (left + right) / 2,
      y: (bottom + top) / 2,
      width: toTexels(right - left),
      height: toTexels(top - bottom),
    };
  });
  const { cosine, sine, x, y, width, height } = fits.reduce((best, fit) =>
    fit.width * fit.height < best.width * best.height ? fit : best,
  );
  const right = mix(upright.right, cosine, upright.up, sine);
  const up = mix(upright.up, cosine, upright.right, -sine);
  const center = mix(mix(right, x, up, y), 1, toEye, dot(toEye, vertices, corners[0]));
  return { center, right, up, toEye, pixelSize, width, height };
}

/** Where the shell's vertex lies in a chart: x and y in texels, and depth in model units. */
export function placeInChart({ vertices, layout }: Shell, vertex: number, view: View): Vector {
  const along = (axis: Vector): number => dot(axis, vertices, vertex * layout.stride) - dot(axis, view.center);
  return [
    along(view.right) / view.pixelSize + view.width / 2,
    along(view.up) / view.pixelSize + view.height / 2,
    along(view.toEye),
  ];
}
