import { boxCenter } from '../../core/box';
import { crossEdges, measureBounds, measureRadius } from '../mesh/joined-mesh';
import type { TriangleTree } from '../mesh/triangle-tree';
import { measureOffPixels, type Picture } from '../off-pixels';
import { findOpening, outsideDirections } from './outside-directions';
import { pictureMesh, type Subject } from './picture-mesh';
import type { Appearance } from './surface-sampler';
import { dot, mix, viewFrom, type Vector, type View } from './view';

export interface JudgeOptions {
  /** Of the whole model, of which the source may be one region. Small on screen, more pixels may be off. */
  modelRadius: number;
  /** The share of the ceilings on off pixels that a candidate may use, 0 to 1. */
  tolerance: number;
  directions: number;
  /** The side of each picture. A larger source is seen through a window of this size, at a new spot each direction. */
  windowPx: number;
}

interface Reference {
  view: View;
  picture: Picture;
}

/** The measure looks two pixels around, so a window's rim does not count. */
const RIM_PX = 2;
/** Lost leaves thin a crown evenly, which off pixels forgive and the eye does not. */
const MOST_COVERAGE_CHANGE = 0.1;
/** A speck counts as covering this many pixels, or one pixel more or less would decide. */
const LEAST_COVERED_PX = 16;
/** The model's diameter at the finest and at the coarsest pixel size tried. */
const MOST_MODEL_PX = 2 ** 16;
const LEAST_SOURCE_PX = 6;
/** A score this far from 1 after the first few directions is taken as settled. */
const CLEAR_PASS = 0.25;
const CLEAR_FAIL = 3;
const LEAST_DIRECTIONS = 4;
const SUBSTITUTE_ERROR_PX = 0.2;
/** Not a quarter or a half, which would move the samples onto each other's columns. */
const SHIMMER_SHIFT_PX = 0.4;
/** Primes that shuffle directions and spots, so that the first few of each are far apart too. */
const DIRECTION_STEP = 103;
const SPOT_STEP = 107;
/** Less is rounding. */
const LEAST_OPEN_SHARE = 1e-4;

/** Compares candidates with a source in pictures. The source's are drawn once for each pixel size. */
export class Judge {
  private readonly options: JudgeOptions;
  /** The source, then what may stand in for it, by rising error. */
  private readonly sources: { subject: Subject; error: number }[];
  private readonly center: Vector;
  private readonly radius: number;
  private readonly directions: Vector[];
  /** For each direction, the middle of its window. */
  private readonly spots: Vector[];
  private readonly references = new Map<number, Reference[]>();

  constructor(source: TriangleTree, appearance: Appearance, options: JudgeOptions) {
    const box = measureBounds(source.mesh);
    this.options = options;
    this.sources = [{ subject: pictureMesh(source, appearance), error: 0 }];
    this.center = boxCenter(box);
    this.radius = measureRadius(source.mesh, box);
    this.directions = shuffle(outsideDirections(source.mesh, appearance, options.directions), DIRECTION_STEP);
    this.spots = shuffle(spreadSpots(source, this.directions.length), SPOT_STEP);
    this.turnFrom(findOpening(source.mesh, appearance));
  }

  /** Lets a measured level be drawn for the source where its error is far under a pixel. Add the finest first. */
  addSubstitute(subject: Subject, error: number): void {
    this.sources.push({ subject, error });
  }

  /**
   * The candidate's faults at a pixel size in model units, as a share of what is allowed: up to 1 passes. A score far
   * over `mostOfUse` is rough.
   */
  score(candidate: Subject, pixelSize: number, mostOfUse = 1): number {
    let squaredShares = 0;
    let covered = 0;
    let coverage = 0;
    let coverageChange = 0;
    let score = 0;
    const ceiling = ceilingAt((2 * this.options.modelRadius) / pixelSize);
    const allowed = this.options.tolerance * ceiling;
    const allowedThinning = Math.max(MOST_COVERAGE_CHANGE, ceiling / 2);
    for (let index = 0; index < this.directions.length; index++) {
      const { view, picture: reference } = this.pictureSource(pixelSize, index);
      const picture = candidate(view);
      const { mask } = measureOffPixels(reference, picture);
      const coveredBefore = covered;
      let off = 0;
      for (let row = RIM_PX; row < view.height - RIM_PX; row++) {
        for (let pixel = row * view.width + RIM_PX; pixel < (row + 1) * view.width - RIM_PX; pixel++) {
          const alpha = reference.data[pixel * 4 + 3];
          off += mask[pixel];
          if (alpha > 0) covered++;
          coverage += alpha;
          coverageChange += picture.data[pixel * 4 + 3] - alpha;
        }
      }
      covered = Math.max(covered, coveredBefore + LEAST_COVERED_PX);
      // A root mean square, so that a plain roof does not make up for a melted facade.
      squaredShares += (off * off) / Math.max(1, covered - coveredBefore, off);
      // Counted against the pixels touched too, so that a few samples of a wire decide nothing.
      const thinning = Math.abs(coverageChange) / Math.max(255, (coverage + covered * 255) / 2);
      score = Math.max(Math.sqrt(squaredShares / Math.max(1, covered)) / allowed, thinning / allowedThinning);
      if (index + 1 >= LEAST_DIRECTIONS && (score < CLEAR_PASS || score > CLEAR_FAIL * mostOfUse)) break;
    }
    return score;
  }

  /** The source's score against itself, moved by under a pixel. Detail finer than a pixel shimmers, and scores high. */
  scoreShimmer(pixelSize: number): number {
    const [{ subject }] = this.sources;
    const shift = SHIMMER_SHIFT_PX * pixelSize;
    const shifted: Subject = (view) =>
      subject({ ...view, center: mix(view.center, 1, mix(view.right, 1, view.up, 1), shift) });
    return this.score(shifted, pixelSize, Infinity);
  }

  /** The least pixel size, from `atLeast` up, at which the candidate passes; infinite when it never does. */
  findPassingSize(candidate: Subject, atLeast: number): number {
    // Sizes an octave apart share the source's pictures among candidates; the answer is interpolated between two.
    const finest = (2 * this.options.modelRadius) / MOST_MODEL_PX;
    const octave = Math.floor(Math.log2(Math.max(1, atLeast / finest)));
    // Every other octave is enough to find where it starts to pass, which for most candidates is at once.
    let size = finest * 2 ** (octave - (octave % 2));
    let score = this.score(candidate, size);
    if (score <= 1) return atLeast;
    let finerScore = score;
    let step = 1;
    while (score > 1) {
      step = score > 2 && size * 4 * LEAST_SOURCE_PX <= 2 * this.radius ? 4 : 2;
      size *= step;
      if (size * LEAST_SOURCE_PX > 2 * this.radius) return Infinity;
      finerScore = score;
      score = this.score(candidate, size);
    }
    if (step === 4) {
      const between = this.score(candidate, size / 2);
      if (between > 1) finerScore = between;
      else [size, score] = [size / 2, between];
    }
    return Math.max(atLeast, size / 2 ** ((1 - score) / (finerScore - score)));
  }

  /** A tower is seen from the street, but not through its missing floor: such views get the spots farthest from it. */
  private turnFrom(opening: Vector): void {
    const { directions, spots, center } = this;
    const farthest = spots.toSorted((a, b) => dot(a, opening) - dot(b, opening));
    directions.forEach((toEye, at) => {
      const looksIn = dot(toEye, opening) > LEAST_OPEN_SHARE && dot(spots[at], opening) > dot(center, opening);
      if (looksIn) spots[at] = farthest.shift()!;
    });
  }

  private pictureSource(pixelSize: number, index: number): Reference {
    const references = this.references.get(pixelSize) ?? [];
    this.references.set(pixelSize, references);
    if (!references[index]) {
      const { windowPx } = this.options;
      const wholePx = Math.ceil((2 * this.radius) / pixelSize) + 2 * RIM_PX;
      const center = wholePx <= windowPx * 1.25 ? this.center : this.spots[index];
      const view = viewFrom(this.directions[index], center, pixelSize, Math.min(wholePx, windowPx));
      const { subject } = this.sources.findLast(({ error }) => error <= pixelSize * SUBSTITUTE_ERROR_PX)!;
      references[index] = { view, picture: subject(view) };
    }
    return references[index];
  }
}

/** The share of its pixels that may be off in a model so many pixels across: 40% at 10, 20% at 40, 12% at 150, 5% at 600. */
export function ceilingAt(diameterPx: number): number {
  const between = (from: number, to: number): number =>
    Math.max(0, Math.min(1, Math.log(diameterPx / from) / Math.log(to / from)));
  return 0.4 - 0.2 * between(10, 40) - 0.08 * between(40, 150) - 0.07 * between(150, 600);
}

function shuffle<Item>(items: Item[], step: number): Item[] {
  return items.map((_item, at) => items[(at * step) % items.length]);
}

/** Points spread over the surface by area. */
function spreadSpots({ corners, triangles }: TriangleTree, count: number): Vector[] {
  const face = new Float64Array(3);
  const areasUpTo = new Float64Array(triangles.length);
  let total = 0;
  for (let entry = 0; entry < triangles.length; entry++) {
    crossEdges(corners, entry * 9, entry * 9 + 3, entry * 9 + 6, face);
    areasUpTo[entry] = total += Math.sqrt(face[0] * face[0] + face[1] * face[1] + face[2] * face[2]);
  }
  let entry = 0;
  return Array.from({ length: count }, (_, spot) => {
    while (areasUpTo[entry] < ((spot + 0.5) / count) * total) entry++;
    const mean = (at: number): number => (corners[at] + corners[at + 3] + corners[at + 6]) / 3;
    return [mean(entry * 9), mean(entry * 9 + 1), mean(entry * 9 + 2)];
  });
}
