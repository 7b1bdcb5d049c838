import { boxCenter } from '../../core/box';
import { crossEdges, measureBounds, measureRadius } from '../mesh/joined-mesh';
import type { TriangleTree } from '../mesh/triangle-tree';
import type { Picture } from '../off-pixels';
import { Faults, RIM_PX } from './faults';
import { LIGHTS } from './lighting';
import { findOpening, outsideDirections } from './outside-directions';
import { pictureMesh, type Subject } from './picture-mesh';
import type { Appearance } from './surface-sampler';
import { dot, viewFrom, type Vector, type View } from './view';

export interface JudgeOptions {
  /** Of the whole model, of which the source may be one region. Small on screen, more pixels may be off. */
  modelRadius: number;
  /** The share of the ceilings on off pixels that a candidate may use, 0 to 1. */
  tolerance: number;
  directions: number;
  /** The side of each picture. A larger source is seen through a window of this size, at a new spot each direction. */
  windowPx: number;
  /** True to go by the mean of off pixels alone. */
  offPixelsOnly?: boolean;
}

export interface Trial {
  /** Model units. */
  pixelSize: number;
  score: number;
}

interface Reference {
  view: View;
  picture: Picture;
}

/** Lost leaves thin a crown evenly, which off pixels forgive and the eye does not. */
const MOST_COVERAGE_CHANGE = 0.1;
/** In sRGB steps: half of what off pixels forgive. */
const MOST_COLOR_CHANGE = 6;
/** Up to this ceiling on off pixels, the limits above hold. A smaller model gets more room in proportion. */
const STRICT_CEILING = 0.2;
/** The model's diameter at the finest and at the coarsest pixel size tried. */
const MOST_MODEL_PX = 2 ** 16;
const LEAST_SOURCE_PX = 6;
/** A score this far from 1 after the first few directions is taken as settled. */
const CLEAR_PASS = 0.25;
const CLEAR_FAIL = 3;
const LEAST_DIRECTIONS = 4;
/** A window grows by up to this factor, and to this size, to show all of the source. */
const MOST_WINDOW_GROWTH = 2.2;
const MOST_WHOLE_PX = 70;
/** Between the directions and lights tried, some view is this much worse than the worst of them. */
const UNSEEN_VIEW_FACTOR = 1.15;
const SUBSTITUTE_ERROR_PX = 0.2;
/** Primes that shuffle directions and spots, so that the first few of each are far apart too. */
const DIRECTION_STEP = 103;
const SPOT_STEP = 107;
/** Less is rounding. */
const LEAST_OPEN_SHARE = 1e-4;

/** Compares candidates with a source in pictures. The source's are supersampled, and drawn once for each pixel size. */
export class Judge {
  private readonly options: JudgeOptions;
  /** The source, then what may stand in for it, by rising error. */
  private readonly sources: { subject: ReturnType<typeof pictureMesh>; error: number }[];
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
  addSubstitute(subject: ReturnType<typeof pictureMesh>, error: number): void {
    this.sources.push({ subject, error });
  }

  /**
   * The worst of the candidate's faults at a pixel size in model units, as a share of what is allowed: up to 1 passes.
   * They are off pixels, a change of coverage or of mean colour, and the worst patch. A score far from 1 is rough,
   * as a quick one is.
   */
  score(candidate: Subject, pixelSize: number, isQuick = false): number {
    const { modelRadius, tolerance, offPixelsOnly } = this.options;
    const ceiling = ceilingAt((2 * modelRadius) / pixelSize);
    const room = Math.max(1, ceiling / STRICT_CEILING);
    const faults = new Faults();
    let score = 0;
    for (let index = 0; index < this.directions.length; index++) {
      const { view, picture } = this.pictureSource(pixelSize, index);
      faults.add(picture, candidate(view));
      // A window is only a sample of its view.
      const offShare = this.fitsWindow(pixelSize) ? UNSEEN_VIEW_FACTOR * faults.worstOffShare : faults.meanOffShare;
      score = offPixelsOnly
        ? faults.meanOffShare / (tolerance * ceiling)
        : Math.max(
            offShare / (tolerance * ceiling),
            faults.coverageChange / (room * MOST_COVERAGE_CHANGE),
            faults.colorChange / (room * MOST_COLOR_CHANGE),
            faults.worstPatch,
          );
      if (index + 1 >= LEAST_DIRECTIONS && (isQuick || score < CLEAR_PASS || score > CLEAR_FAIL)) break;
    }
    return score;
  }

  /** The least pixel size, from `atLeast` up, at which the candidate passes; infinite when it never does. */
  findPassingSize(candidate: Subject, atLeast: number): number {
    // Sizes an octave apart share the source's pictures among candidates; the answer is interpolated between two.
    const finest = (2 * this.options.modelRadius) / MOST_MODEL_PX;
    const tryAt = (pixelSize: number): Trial => ({ pixelSize, score: this.score(candidate, pixelSize) });
    let trial = tryAt(finest * 2 ** Math.floor(Math.log2(Math.max(1, atLeast / finest))));
    if (trial.score <= 1) return atLeast;
    let failed: Trial;
    do {
      failed = trial;
      if (2 * failed.pixelSize * LEAST_SOURCE_PX > 2 * this.radius) return Infinity;
      trial = tryAt(2 * failed.pixelSize);
    } while (trial.score > 1);
    return Math.max(atLeast, interpolatePassingSize(failed, trial));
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

  /** The side of a picture of the whole source. */
  private measureWhole(pixelSize: number): number {
    return Math.ceil((2 * this.radius) / pixelSize) + 2 * RIM_PX;
  }

  private fitsWindow(pixelSize: number): boolean {
    return this.measureWhole(pixelSize) <= Math.min(MOST_WHOLE_PX, MOST_WINDOW_GROWTH * this.options.windowPx);
  }

  private pictureSource(pixelSize: number, index: number): Reference {
    const references = this.references.get(pixelSize) ?? [];
    this.references.set(pixelSize, references);
    if (!references[index]) {
      const [center, sidePx] = this.fitsWindow(pixelSize)
        ? [this.center, this.measureWhole(pixelSize)]
        : [this.spots[index], this.options.windowPx];
      const light = LIGHTS[index % LIGHTS.length];
      const view = { ...viewFrom(this.directions[index], center, pixelSize, sidePx), light };
      const { subject } = this.sources.findLast(({ error }) => error <= pixelSize * SUBSTITUTE_ERROR_PX)!;
      references[index] = { view, picture: subject(view, true) };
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

/** The pixel size at which the score would be 1, between a trial that failed, if any, and a coarser one that passed. */
export function interpolatePassingSize(failed: Trial | undefined, { pixelSize, score }: Trial): number {
  return failed ? pixelSize * (failed.pixelSize / pixelSize) ** ((1 - score) / (failed.score - score)) : pixelSize;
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
