import { measureOffPixels, type Picture } from '../off-pixels';
import { BACKGROUND } from './picture-mesh';

/** Off pixels look two pixels around, so a window's rim does not count. */
export const RIM_PX = 2;
/** A speck counts as covering this many pixels, or one pixel more or less would decide. */
const LEAST_COVERED_PX = 16;
/** The side of a patch. A smaller one would take an edge that moves by a pixel for a lost road. */
const PATCH_PX = 8;
/** A patch is wrong when both this share of its pixels are off and its mean colour is this many sRGB steps out. */
const PATCH_OFF_SHARE = 0.5;
const PATCH_COLOR_CHANGE = 24;

/** Sums over the covered parts of pixels. */
class Paint {
  readonly color = [0, 0, 0];
  /** In pixels. */
  coverage = 0;

  add(data: Picture['data'], at: number): void {
    const alpha = data[at + 3] / 255;
    this.coverage += alpha;
    for (let channel = 0; channel < 3; channel++)
      this.color[channel] += data[at + channel] - (1 - alpha) * BACKGROUND[channel];
  }
}

/** How a candidate's pictures differ from the source's, over any number of views. */
export class Faults {
  /** 1 or more when some patch is mostly wrong. */
  worstPatch = 0;
  /** Of the pixels covered in one view. */
  worstOffShare = 0;
  /** The source's and the candidate's. */
  private readonly paints = [new Paint(), new Paint()];
  private coveredPx = 0;
  private offPx = 0;

  /** Of the pixels covered in all views. */
  get meanOffShare(): number {
    return this.offPx / this.coveredPx;
  }

  /** Of the coverage. It counts against the pixels touched too, so that a few samples of a wire decide nothing. */
  get coverageChange(): number {
    const [source, candidate] = this.paints;
    return Math.abs(candidate.coverage - source.coverage) / ((source.coverage + this.coveredPx) / 2);
  }

  /** Of the mean colour, in sRGB steps, in the channel that changes most. What covers little of its pixels counts less. */
  get colorChange(): number {
    const [source, candidate] = this.paints;
    if (source.coverage === 0 || candidate.coverage === 0) return 0;
    const changes = source.color.map((sum, at) => sum / source.coverage - candidate.color[at] / candidate.coverage);
    return (Math.max(...changes.map(Math.abs)) * source.coverage) / ((source.coverage + this.coveredPx) / 2);
  }

  add(reference: Picture, picture: Picture): void {
    const { width, height } = reference;
    const { mask } = measureOffPixels(reference, picture);
    let off = 0;
    let covered = 0;
    for (let row = RIM_PX; row < height - RIM_PX; row++) {
      for (let pixel = row * width + RIM_PX; pixel < (row + 1) * width - RIM_PX; pixel++) {
        off += mask[pixel];
        if (reference.data[pixel * 4 + 3] > 0) covered++;
        this.paints[0].add(reference.data, pixel * 4);
        this.paints[1].add(picture.data, pixel * 4);
      }
    }
    covered = Math.max(covered, LEAST_COVERED_PX);
    this.coveredPx += covered;
    this.worstOffShare = Math.max(this.worstOffShare, off / Math.max(covered, off));
    this.offPx += off;
    if (off > 0) this.worstPatch = Math.max(this.worstPatch, measureWorstPatch(reference, picture, mask));
  }
}

function measureWorstPatch({ width, height, data }: Picture, picture: Picture, mask: Uint8Array): number {
  let worst = 0;
  for (let bottom = RIM_PX; bottom + PATCH_PX <= height - RIM_PX; bottom += 2) {
    for (let left = RIM_PX; left + PATCH_PX <= width - RIM_PX; left += 2) {
      let [off, red, green, blue] = [0, 0, 0, 0];
      for (let row = bottom; row < bottom + PATCH_PX; row++) {
        for (let pixel = row * width + left; pixel < row * width + left + PATCH_PX; pixel++) {
          if (!mask[pixel]) continue;
          off++;
          red += picture.data[pixel * 4] - data[pixel * 4];
          green += picture.data[pixel * 4 + 1] - data[pixel * 4 + 1];
          blue += picture.data[pixel * 4 + 2] - data[pixel * 4 + 2];
        }
      }
      const colorChange = Math.max(Math.abs(red), Math.abs(green), Math.abs(blue));
      worst = Math.max(worst, Math.min(off / PATCH_OFF_SHARE, colorChange / PATCH_COLOR_CHANGE) / PATCH_PX ** 2);
    }
  }
  return worst;
}
