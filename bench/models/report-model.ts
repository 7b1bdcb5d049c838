import { findCheapestPlainLevel } from './cheapest-plain-level';
import { drawContactSheet } from './contact-sheet';
import { findWorst, openModelCheck, SIZES_PX } from './picture-check';

export interface SizeReport {
  sizePx: number;
  /** Of the worst shot with the environment map, then of the worst without. */
  offPercent: number[];
  passes: boolean;
  triangles: number;
  sourceTriangles: number;
  cheapestPlainTriangles?: number;
}

/** Smooth single surfaces, where plain simplification is at its best and so is the bar. */
const SMOOTH_MODELS = /\b(statue|scan|terrain)\b/;

export async function reportModel(file: string): Promise<{ sizes: SizeReport[]; contactSheet: string }> {
  const check = await openModelCheck(file);
  const comparisons = await check.checkKit();
  const sizes: SizeReport[] = [];
  for (const sizePx of SIZES_PX.toReversed()) {
    const shots = comparisons.filter((comparison) => comparison.sizePx === sizePx);
    sizes.push({
      sizePx,
      offPercent: findWorst(comparisons, sizePx).map(({ offPercent }) => offPercent),
      passes: shots.every(({ passes }) => passes),
      triangles: Math.max(...shots.map(({ triangles }) => triangles)),
      sourceTriangles: shots[0].reference.triangles,
      cheapestPlainTriangles: SMOOTH_MODELS.test(file) ? await findCheapestPlainLevel(check, sizePx) : undefined,
    });
  }
  return { sizes, contactSheet: drawContactSheet(comparisons) };
}
