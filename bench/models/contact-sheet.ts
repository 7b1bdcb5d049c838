import type { Picture } from '../../src/levels/off-pixels';
import { toCanvas } from '../page/pictures';
import { paintMask } from '../paint-mask';
import { findWorst, SIZES_PX, type Comparison } from './picture-check';

const CELL_PX = 336;
const CAPTION_PX = 20;

/** A PNG data URL with a row for each size: its two worst shots, each as plain three, the kit and the off pixels. */
export function drawContactSheet(comparisons: Comparison[]): string {
  const canvas = Object.assign(document.createElement('canvas'), {
    width: 6 * CELL_PX,
    height: SIZES_PX.length * (CELL_PX + CAPTION_PX),
  });
  const context = canvas.getContext('2d', { willReadFrequently: true })!;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.font = '14px sans-serif';

  const worst = SIZES_PX.flatMap((sizePx) => findWorst(comparisons, sizePx));
  for (const { sizePx, hasEnvironment, picture, triangles, reference, mask, offPercent, passes } of worst) {
    const cells: [Picture, string][] = [
      [reference.picture, `${sizePx} px, plain: ${reference.triangles} triangles`],
      [picture, `kit: ${triangles} triangles`],
      [paintMask(reference.picture, mask), `${offPercent.toFixed(1)}% off`],
    ];
    const top = SIZES_PX.indexOf(sizePx) * (CELL_PX + CAPTION_PX);
    cells.forEach(([cell, caption], column) => {
      const left = ((hasEnvironment ? 0 : 3) + column) * CELL_PX;
      context.fillStyle = passes ? 'white' : 'tomato';
      context.fillText(caption, left + 4, top + 15);
      context.imageSmoothingEnabled = cell.width > CELL_PX;
      context.drawImage(toCanvas(cell), left, top + CAPTION_PX, CELL_PX, CELL_PX);
    });
  }
  return canvas.toDataURL();
}
