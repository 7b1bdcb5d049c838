/** 8-bit RGBA pixels. Alpha is ignored. */
export interface Picture {
  width: number;
  height: number;
  data: Uint8Array | Uint8ClampedArray;
}

export interface OffPixels {
  /** 1 for each pixel that is off. */
  mask: Uint8Array;
  count: number;
  percentOfFrame: number;
  /** Of the worst 40 x 40 block, which catches one missing object. */
  percentOfWorstBlock: number;
}

const TOLERANCE = 12;
const BLOCK_PX = 40;
/** The sum of the 3 x 3 binomial kernel. Blurred values stay multiplied by it, so nothing is rounded. */
const KERNEL_SUM = 16;

/**
 * The one measure of the picture. Both are blurred; a pixel is off when one of its channels lies more than 12 outside
 * the range of the other picture's 3 x 3 neighbourhood, either way round.
 */
export function measureOffPixels(first: Picture, second: Picture): OffPixels {
  const { width, height } = first;
  const mask = new Uint8Array(width * height);
  for (let channel = 0; channel < 3; channel++) {
    const a = blurChannel(first, channel);
    const b = blurChannel(second, channel);
    for (let pixel = 0; pixel < mask.length; pixel++) {
      if (mask[pixel] || Math.abs(a[pixel] - b[pixel]) <= TOLERANCE * KERNEL_SUM) continue;
      if (liesOutside(a[pixel], b, pixel, width, height) || liesOutside(b[pixel], a, pixel, width, height)) {
        mask[pixel] = 1;
      }
    }
  }
  return summarize(mask, width, height);
}

function blurChannel({ width, height, data }: Picture, channel: number): Uint16Array {
  const rows = new Uint16Array(width * height);
  for (let y = 0, pixel = 0; y < height; y++) {
    for (let x = 0; x < width; x++, pixel++) {
      const at = pixel * 4 + channel;
      rows[pixel] = data[x > 0 ? at - 4 : at] + 2 * data[at] + data[x < width - 1 ? at + 4 : at];
    }
  }
  const blurred = new Uint16Array(rows.length);
  for (let pixel = 0; pixel < rows.length; pixel++) {
    const above = pixel >= width ? pixel - width : pixel;
    const below = pixel + width < rows.length ? pixel + width : pixel;
    blurred[pixel] = rows[above] + 2 * rows[pixel] + rows[below];
  }
  return blurred;
}

function liesOutside(value: number, other: Uint16Array, pixel: number, width: number, height: number): boolean {
  const centerX = pixel % width;
  const centerY = (pixel - centerX) / width;
  let least = Infinity;
  let most = 0;
  for (let y = Math.max(0, centerY - 1); y <= Math.min(height - 1, centerY + 1); y++) {
    for (let x = Math.max(0, centerX - 1); x <= Math.min(width - 1, centerX + 1); x++) {
      least = Math.min(least, other[y * width + x]);
      most = Math.max(most, other[y * width + x]);
    }
  }
  return value < least - TOLERANCE * KERNEL_SUM || value > most + TOLERANCE * KERNEL_SUM;
}

function summarize(mask: Uint8Array, width: number, height: number): OffPixels {
  const blocksAcross = Math.ceil(width / BLOCK_PX);
  const blocks = new Uint16Array(blocksAcross * Math.ceil(height / BLOCK_PX));
  let count = 0;
  for (let pixel = mask.indexOf(1); pixel >= 0; pixel = mask.indexOf(1, pixel + 1)) {
    blocks[Math.floor(pixel / width / BLOCK_PX) * blocksAcross + Math.floor((pixel % width) / BLOCK_PX)]++;
    count++;
  }
  const worstBlock = blocks.reduce((worst, block) => Math.max(worst, block), 0);
  return {
    mask,
    count,
    percentOfFrame: (100 * count) / mask.length,
    percentOfWorstBlock: (100 * worstBlock) / BLOCK_PX ** 2,
  };
}
