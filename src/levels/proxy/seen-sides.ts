import { boxCenter } from '../../core/box';
import { measureFaces } from '../mesh/faces';
import { countVertices, extractMesh, measureBounds, measureRadius } from '../mesh/joined-mesh';
import { buildTriangleTree } from '../mesh/triangle-tree';
import { PLAIN_MATERIAL } from '../picture/plain-material';
import { Rasterizer, SAMPLES_PER_PIXEL } from '../picture/rasterizer';
import { dot, viewFrom, type Vector } from '../picture/view';
import type { Shell } from './shell';

export interface Surroundings {
  /** Towards the eyes that may look. */
  directions: Vector[];
  /** True when the source has materials that show from behind. */
  showsBacks: boolean;
}

const MOST_PICTURE_PX = 96;
/** In pixels. A smaller triangle may slip between the samples, so it stays when a neighbour is seen. */
const SMALL_AREA = 2;

/** The sides of a shell's triangles that can be seen from outside, each as a triangle that faces that way. */
export function keepSeenSides(shell: Shell, { directions, showsBacks }: Surroundings, leastPixelSize: number): Shell {
  const { indices } = shell;
  const { normals, areas } = measureFaces(shell);
  const tree = buildTriangleTree(shell);
  const rasterizer = new Rasterizer(tree, {
    materials: [{ ...PLAIN_MATERIAL, side: showsBacks ? 'double' : 'front' }],
    textures: [],
  });
  const box = measureBounds(shell);
  const center = boxCenter(box);
  const diameter = 2 * measureRadius(shell, box);
  const sizePx = Math.min(MOST_PICTURE_PX, Math.ceil(diameter / leastPixelSize));
  const pixelSize = diameter / sizePx;

  // Bit 1 is the front, and bit 2 the back.
  const seen = new Uint8Array(areas.length);
  for (const toEye of directions) {
    const { entries } = rasterizer.draw(viewFrom(toEye, center, pixelSize, sizePx));
    for (let at = 0, last = -1; at < sizePx * sizePx * SAMPLES_PER_PIXEL; last = entries[at++]) {
      if (entries[at] < 0 || entries[at] === last) continue;
      const triangle = tree.triangles[entries[at]];
      seen[triangle] |= dot(toEye, normals, triangle * 3) > 0 ? 1 : 2;
    }
  }
  const seenVertices = new Uint8Array(countVertices(shell));
  indices.forEach((vertex, at) => (seenVertices[vertex] |= seen[(at / 3) | 0]));
  const kept: number[] = [];
  areas.forEach((area, triangle) => {
    const [a, b, c] = indices.subarray(triangle * 3, triangle * 3 + 3);
    const isSmall = area > 0 && area < SMALL_AREA * pixelSize ** 2;
    const sides = seen[triangle] || (isSmall ? seenVertices[a] & seenVertices[b] & seenVertices[c] & 1 : 0);
    if (sides & 1) kept.push(a, b, c);
    if (sides & 2) kept.push(a, c, b);
  });
  return extractMesh(shell, Uint32Array.from(kept));
}
