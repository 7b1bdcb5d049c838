import { crossEdges } from './joined-mesh';
import { LEAF_TRIANGLES, type TriangleTree } from './triangle-tree';

const BEHIND_COSINE = 0.3;
const MOST_STEPS = 12;

/** Finds how far points lie from a mesh. Fastest when each point lies near the one before. */
export class NearestSurface {
  /** The point asked about. A field, since numbers passed to a call that is not inlined are allocated. */
  readonly point = new Float64Array(3);
  /** The search stops at the first triangle within this squared distance. */
  enoughSquared = 0;
  /** The squared distance found. It is the least there is when `isNear` says no. */
  nearestSquared = Infinity;
  /** The tree's entry that gave the last answer. */
  nearestEntry = 0;
  private readonly tree: TriangleTree;
  private readonly face = new Float64Array(3);
  private readonly stack = new Int32Array(64);

  constructor(tree: TriangleTree) {
    this.tree = tree;
  }

  /** Whether `point` lies within `enoughSquared` of the mesh. */
  isNear(): boolean {
    this.nearestSquared = Infinity;
    // Nearly every point is near, and a search that looks no farther than that opens few boxes.
    return this.walk() || this.search(true) || this.search(false);
  }

  /** Whether `point` lies squarely behind the triangle that gave the last answer. */
  isBehind(): boolean {
    const { point, face } = this;
    const { corners } = this.tree;
    const at = this.nearestEntry * 9;
    crossEdges(corners, at, at + 3, at + 6, face);
    let height = 0;
    for (let axis = 0; axis < 3; axis++) height += face[axis] * (point[axis] - corners[at + axis]);
    const faceSquared = face[0] * face[0] + face[1] * face[1] + face[2] * face[2];
    return height < 0 && height * height > BEHIND_COSINE ** 2 * faceSquared * this.nearestSquared;
  }

  /** Steps from the last answer's triangle towards the point. On a connected surface that is quicker than a search. */
  private walk(): boolean {
    const { neighbours } = this.tree;
    for (let step = 0, entry = this.nearestEntry; step < MOST_STEPS && entry >= 0; step++) {
      const exit = this.tryTriangle(entry);
      if (this.nearestSquared <= this.enoughSquared) return true;
      entry = exit < 0 || !neighbours ? -1 : neighbours[entry * 3 + exit];
    }
    return false;
  }

  private search(onlyNear: boolean): boolean {
    const { firstLeaf, triangles } = this.tree;
    const { stack, enoughSquared } = this;
    let reach = onlyNear ? enoughSquared : this.nearestSquared;
    // Starts at the last answer's leaf and climbs, searching the other branch at each step.
    const startLeaf = firstLeaf + Math.floor(this.nearestEntry / LEAF_TRIANGLES);
    let height = 0;
    stack[height++] = startLeaf;
    for (let climber = startLeaf; height > 0 || climber > 1;) {
      let node = climber ^ 1;
      if (height > 0) node = stack[--height];
      else climber >>= 1;
      let gap = this.squaredGap(node);
      while (node < firstLeaf && gap < reach) {
        const leftGap = this.squaredGap(node * 2);
        const rightGap = this.squaredGap(node * 2 + 1);
        node = leftGap <= rightGap ? node * 2 : node * 2 + 1;
        gap = Math.min(leftGap, rightGap);
        if (Math.max(leftGap, rightGap) < reach) stack[height++] = node ^ 1;
      }
      if (gap >= reach) continue;
      const first = (node - firstLeaf) * LEAF_TRIANGLES;
      for (let entry = first; entry < Math.min(first + LEAF_TRIANGLES, triangles.length); entry++) {
        this.tryTriangle(entry);
        if (this.nearestSquared <= enoughSquared) return true;
      }
      reach = Math.min(reach, this.nearestSquared);
    }
    return false;
  }

  private squaredGap(node: number): number {
    const { boxes } = this.tree;
    const { point } = this;
    const at = node * 6;
    const x = Math.max(boxes[at] - point[0], point[0] - boxes[at + 3], 0);
    const y = Math.max(boxes[at + 1] - point[1], point[1] - boxes[at + 4], 0);
    const z = Math.max(boxes[at + 2] - point[2], point[2] - boxes[at + 5], 0);
    return x * x + y * y + z * z;
  }

  /** Returns the corner that starts the edge which the point lies most beyond, or -1 when it lies above the face. */
  private tryTriangle(entry: number): number {
    const { corners } = this.tree;
    const at = entry * 9;
    const x = this.point[0] - corners[at];
    const y = this.point[1] - corners[at + 1];
    const z = this.point[2] - corners[at + 2];
    const bX = corners[at + 3] - corners[at];
    const bY = corners[at + 4] - corners[at + 1];
    const bZ = corners[at + 5] - corners[at + 2];
    const cX = corners[at + 6] - corners[at];
    const cY = corners[at + 7] - corners[at + 1];
    const cZ = corners[at + 8] - corners[at + 2];
    const bb = bX * bX + bY * bY + bZ * bZ;
    const bc = bX * cX + bY * cY + bZ * cZ;
    const cc = cX * cX + cY * cY + cZ * cZ;
    const pb = x * bX + y * bY + z * bZ;
    const pc = x * cX + y * cY + z * cZ;
    const pp = x * x + y * y + z * z;
    const determinant = bb * cc - bc * bc;
    const u = cc * pb - bc * pc;
    const v = bb * pc - bc * pb;
    const isAboveFace = u >= 0 && v >= 0 && u + v <= determinant && determinant > 1e-12 * bb * cc;
    const squared = isAboveFace
      ? pp - (u * pb + v * pc) / determinant
      : Math.min(
          squaredToEdge(pp, pb, bb),
          squaredToEdge(pp, pc, cc),
          squaredToEdge(pp - 2 * pb + bb, pc - pb - bc + bb, bb - 2 * bc + cc),
        );
    if (squared < this.nearestSquared) {
      this.nearestSquared = Math.max(0, squared);
      this.nearestEntry = entry;
    }
    if (isAboveFace) return -1;
    const w = determinant - u - v;
    return v <= u && v <= w ? 0 : w <= u ? 1 : 2;
  }
}

/** From the dot products of the point `p` and the edge `e`, both taken from the edge's start. */
function squaredToEdge(pp: number, pe: number, ee: number): number {
  if (pe <= 0) return pp;
  return pe >= ee ? pp - 2 * pe + ee : pp - (pe * pe) / ee;
}
