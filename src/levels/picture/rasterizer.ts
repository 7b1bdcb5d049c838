import { LEAF_TRIANGLES, type TriangleTree } from '../mesh/triangle-tree';
import { isTinted } from '../source-model';
import { Hit, SurfaceSampler, type Appearance } from './surface-sampler';
import type { View } from './view';

export const SAMPLES_PER_PIXEL = 4;
/** The standard pattern of 4x multisampling, from the pixel's corner. */
export const SAMPLE_X = Float64Array.of(0.375, 0.875, 0.125, 0.625);
export const SAMPLE_Y = Float64Array.of(0.125, 0.375, 0.625, 0.875);

/** What each sample sees, pixel by pixel. */
export interface VisibilityBuffer {
  /** Model units from the view's centre towards the eye. */
  depths: Float32Array;
  /** The entry in the triangle tree, or -1. `Rasterizer.locate` turns it into a triangle and barycentrics. */
  entries: Int32Array;
}

/** Limits a drawing to what lies near a surface. */
export interface Slab {
  /** For each pixel, the surface's depth; infinite where nothing is to be drawn. */
  depths: Float32Array;
  /** The least and the greatest of the finite depths. */
  range: [least: number, most: number];
  /** Model units in front of the surface and behind it. */
  front: number;
  behind: number;
}

/** What a triangle's material says of it. */
const SHOWS_FRONT = 1;
const SHOWS_BACK = 2;
const HAS_HOLES = 4;

const OUTSIDE = 0;
const PARTLY_INSIDE = 1;
const INSIDE = 2;

let shared: VisibilityBuffer = { depths: new Float32Array(0), entries: new Int32Array(0) };

/** Of the samples in `at`'s pixel, how many see its entry; 0 unless it is the first of them. */
export function countFragment(entries: Int32Array, at: number): number {
  const first = at - (at % SAMPLES_PER_PIXEL);
  let count = 0;
  for (let other = first; other < first + SAMPLES_PER_PIXEL; other++) {
    if (entries[other] !== entries[at]) continue;
    if (other < at) return 0;
    count++;
  }
  return count;
}

function startBehind({ depths, behind }: Slab, target: Float32Array): void {
  for (let pixel = 0, at = 0; pixel < depths.length; pixel++, at += SAMPLES_PER_PIXEL)
    target[at] = target[at + 1] = target[at + 2] = target[at + 3] = depths[pixel] - behind;
}

/** Draws a mesh into a visibility buffer. A blended surface covers a share of the samples to match its alpha. */
export class Rasterizer {
  readonly sampler: SurfaceSampler;
  readonly tree: TriangleTree;
  /** For each entry, the flags of its material. */
  private readonly flags: Uint8Array;
  private readonly hit = new Hit();
  /** Rows that take a point to x and y in cells and to depth. */
  private readonly matrix = new Float64Array(12);
  /** The corners of the entry `projectedEntry`, through the matrix. */
  private readonly projected = new Float64Array(9);
  private projectedEntry = -1;
  private width = 0;
  private height = 0;
  /** Of the buffer, along each side of a pixel of the view. */
  private cellsPerPixel = 1;
  private slab: Slab | null = null;

  constructor(tree: TriangleTree, appearance: Appearance, sampler = new SurfaceSampler(tree.mesh, appearance)) {
    this.tree = tree;
    this.sampler = sampler;
    this.flags = new Uint8Array(tree.triangles.length);
    for (let entry = 0; entry < this.flags.length; entry++) {
      const { side, alphaTest, blended } = this.sampler.materialOf(tree.triangles[entry]);
      this.flags[entry] =
        (side === 'back' ? 0 : SHOWS_FRONT) |
        (side === 'front' ? 0 : SHOWS_BACK) |
        (alphaTest > 0 || blended ? HAS_HOLES : 0);
    }
  }

  /**
   * The buffer is shared: it holds until any rasterizer draws again, and may be longer than the view needs. To
   * supersample, it has several cells along each side of a pixel, each with the samples of one.
   */
  draw(view: View, slab: Slab | null = null, cellsPerPixel = 1): VisibilityBuffer {
    const { firstLeaf, triangles } = this.tree;
    this.aim(view, cellsPerPixel);
    const count = this.width * this.height * SAMPLES_PER_PIXEL;
    if (shared.depths.length < count) shared = { depths: new Float32Array(count), entries: new Int32Array(count) };
    this.slab = slab;
    if (slab) startBehind(slab, shared.depths);
    else shared.depths.fill(-Infinity, 0, count);
    shared.entries.fill(-1, 0, count);
    const stack = [1];
    while (stack.length > 0) {
      const node = stack.pop()!;
      const overlap = Math.min(
        this.overlap(node, 0, 0, this.width),
        this.overlap(node, 4, 0, this.height),
        slab ? this.overlap(node, 8, slab.range[0] - slab.behind, slab.range[1] + slab.front) : INSIDE,
      );
      if (overlap === OUTSIDE) continue;
      if (overlap === PARTLY_INSIDE && node < firstLeaf) stack.push(node * 2 + 1, node * 2);
      else {
        const leaves = 1 << (Math.clz32(node) - Math.clz32(firstLeaf));
        const first = (node * leaves - firstLeaf) * LEAF_TRIANGLES;
        const end = Math.min(first + leaves * LEAF_TRIANGLES, triangles.length);
        for (let entry = first; entry < end; entry++) if (this.mayShow(entry)) this.fill(entry);
      }
    }
    return shared;
  }

  /** The point of an entry's plane at the centre of a pixel of the last view, as a GPU shades it. The hit is reused. */
  locate(entry: number, column: number, row: number): Hit {
    const { hit, projected: p, cellsPerPixel } = this;
    if (entry !== this.projectedEntry) this.project(entry);
    const bX = p[3] - p[0];
    const bY = p[4] - p[1];
    const cX = p[6] - p[0];
    const cY = p[7] - p[1];
    const scale = cellsPerPixel / (bX * cY - bY * cX);
    const x = column + 0.5 - p[0] / cellsPerPixel;
    const y = row + 0.5 - p[1] / cellsPerPixel;
    const { steps } = hit;
    steps[0] = cY * scale;
    steps[1] = -bY * scale;
    steps[2] = -cX * scale;
    steps[3] = bX * scale;
    hit.triangle = this.tree.triangles[entry];
    hit.u = x * steps[0] + y * steps[2];
    hit.v = x * steps[1] + y * steps[3];
    hit.fromBehind = scale < 0;
    return hit;
  }

  private aim(view: View, cellsPerPixel: number): void {
    const { center, right, up, toEye, pixelSize } = view;
    this.hit.view = view;
    this.width = view.width * cellsPerPixel;
    this.height = view.height * cellsPerPixel;
    this.cellsPerPixel = cellsPerPixel;
    this.projectedEntry = -1;
    [right, up, toEye].forEach((direction, row) => {
      const scale = row < 2 ? cellsPerPixel / pixelSize : 1;
      this.matrix[row * 4 + 3] = [this.width / 2, this.height / 2, 0][row];
      for (let axis = 0; axis < 3; axis++) {
        this.matrix[row * 4 + axis] = direction[axis] * scale;
        this.matrix[row * 4 + 3] -= direction[axis] * scale * center[axis];
      }
    });
  }

  /** How a node's box lies to the picture along one row of the matrix. An empty box gives NaN, and is outside. */
  private overlap(node: number, row: number, least: number, most: number): number {
    const { boxes } = this.tree;
    let middle = 2 * this.matrix[row + 3] - least - most;
    let reach = 0;
    for (let axis = 0, at = node * 6; axis < 3; axis++, at++) {
      middle += this.matrix[row + axis] * (boxes[at] + boxes[at + 3]);
      reach += Math.abs(this.matrix[row + axis]) * (boxes[at + 3] - boxes[at]);
    }
    if (Math.abs(middle) + reach <= most - least) return INSIDE;
    return Math.abs(middle) - reach <= most - least ? PARTLY_INSIDE : OUTSIDE;
  }

  private project(entry: number): void {
    const { matrix: m, projected } = this;
    const { corners } = this.tree;
    for (let to = 0, at = entry * 9; to < 9; to += 3, at += 3) {
      const x = corners[at];
      const y = corners[at + 1];
      const z = corners[at + 2];
      projected[to] = m[0] * x + m[1] * y + m[2] * z + m[3];
      projected[to + 1] = m[4] * x + m[5] * y + m[6] * z + m[7];
      projected[to + 2] = m[8] * x + m[9] * y + m[10] * z + m[11];
    }
    this.projectedEntry = entry;
  }

  /** Projects the entry. Samples lie on four evenly spaced lines a pixel, each way; most small triangles miss them. */
  private mayShow(entry: number): boolean {
    this.project(entry);
    const p = this.projected;
    const area = (p[3] - p[0]) * (p[7] - p[1]) - (p[4] - p[1]) * (p[6] - p[0]);
    if (area === 0 || !(this.flags[entry] & (area > 0 ? SHOWS_FRONT : SHOWS_BACK))) return false;
    const left = Math.max(0, Math.min(p[0], p[3], p[6]));
    const right = Math.min(this.width, Math.max(p[0], p[3], p[6]));
    return Math.ceil(left * 4 - 0.5) <= right * 4 - 0.5;
  }

  private fill(entry: number): void {
    const { projected: p, width, slab } = this;
    const firstLine = Math.ceil(Math.max(0, Math.min(p[1], p[4], p[7]) * 4 - 0.5));
    const lastLine = Math.floor(Math.min(this.height * 4 - 1, Math.max(p[1], p[4], p[7]) * 4 - 0.5));
    if (firstLine > lastLine) return;
    const area = (p[3] - p[0]) * (p[7] - p[1]) - (p[4] - p[1]) * (p[6] - p[0]);
    const { depths, entries } = shared;
    const slopeX = ((p[5] - p[2]) * (p[7] - p[1]) - (p[8] - p[2]) * (p[4] - p[1])) / area;
    const slopeY = ((p[8] - p[2]) * (p[3] - p[0]) - (p[5] - p[2]) * (p[6] - p[0])) / area;
    const low = p[1] <= p[4] ? (p[1] <= p[7] ? 0 : 6) : p[4] <= p[7] ? 3 : 6;
    const high = p[1] > p[4] ? (p[1] > p[7] ? 0 : 6) : p[4] > p[7] ? 3 : 6;
    const middle = 9 - low - high;
    const longRun = (p[high] - p[low]) / (p[high + 1] - p[low + 1]);
    const lowerRun = (p[middle] - p[low]) / (p[middle + 1] - p[low + 1]);
    const upperRun = (p[high] - p[middle]) / (p[high + 1] - p[middle + 1]);
    const hasHoles = this.flags[entry] & HAS_HOLES;
    for (let line = firstLine | 0; line <= lastLine; line++) {
      const sample = line & 3;
      const row = line >> 2;
      const y = row + SAMPLE_Y[sample];
      if (y >= p[high + 1]) break;
      const longX = p[low] + (y - p[low + 1]) * longRun;
      const shortX = p[middle] + (y - p[middle + 1]) * (y < p[middle + 1] ? lowerRun : upperRun);
      const start = Math.ceil(Math.min(width, Math.max(0, Math.min(longX, shortX))) - SAMPLE_X[sample]) | 0;
      const end = Math.ceil(Math.max(0, Math.min(width, Math.max(longX, shortX))) - SAMPLE_X[sample]) | 0;
      let depth = p[2] + (start + SAMPLE_X[sample] - p[0]) * slopeX + (y - p[1]) * slopeY;
      for (
        let column = start, at = (row * width + start) * 4 + sample;
        column < end;
        column++, at += 4, depth += slopeX
      ) {
        if (depth <= depths[at] || (slab && depth > slab.depths[at >> 2] + slab.front)) continue;
        if (hasHoles && this.isHole(entry, column, row, sample)) continue;
        depths[at] = depth;
        entries[at] = entry;
      }
    }
  }

  private isHole(entry: number, column: number, row: number, sample: number): boolean {
    const hit = this.locate(entry, (column / this.cellsPerPixel) | 0, (row / this.cellsPerPixel) | 0);
    const material = this.sampler.materialOf(hit.triangle);
    const { alpha } = this.sampler.sampleColor(hit);
    // Each triangle lets other samples through, or a stack of blended cards would cover no more than one does.
    let threshold = SAMPLE_Y[sample] + hit.triangle * 0.618034;
    // Four pixels together give a pane's one alpha to a sixteenth.
    if (isTinted(material)) threshold += ((2 * column + 3 * row) & 3) / 16;
    return alpha < material.alphaTest || (material.blended && alpha < threshold % 1);
  }
}
