import { measureFlatEdges } from './flat-faces';
import { numberTriangles, pickTriangles } from './pick-triangles';
import type { Primitive, SourceMaterial } from './source-model';

/** Fewer are not worth a draw of their own. */
const LEAST_TRIANGLES = 512;
/** One long triangle would keep all the others from being lit at their corners. It is long beside most of them. */
const MOST_SHARE = 0.9;
const LONG_FACTOR = 2;

/** Where most of an untextured primitive is small, flat triangles, parts those from the rest. */
export function partFlatFaces(primitive: Primitive, { shading, blended, maps }: SourceMaterial): Primitive[] {
  const isPlain = shading === 'standard' && !blended && Object.keys(maps).length === 0;
  if (!isPlain || primitive.indices.length / 3 < LEAST_TRIANGLES) return [primitive];
  const edges = measureFlatEdges(primitive);
  const flatEdges = edges.filter(Number.isFinite).sort();
  const mostEdge = LONG_FACTOR * flatEdges[Math.floor(MOST_SHARE * flatEdges.length)];
  const all = numberTriangles(primitive);
  const [small, rest] = [true, false].map((isSmall) => all.filter((at) => edges[at] <= mostEdge === isSmall));
  if (rest.length === 0 || small.length < Math.max(LEAST_TRIANGLES, rest.length)) return [primitive];
  return [pickTriangles(primitive, small), pickTriangles(primitive, rest)];
}
