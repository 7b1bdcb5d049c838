import { findCheapestPlainLevel } from './cheapest-plain-level';
import { drawContactSheet } from './contact-sheet';
import { openModelCheck, SIZES_PX } from './picture-check';

export interface SizeReport {
  sizePx: number;
  /** For each light. */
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
    const lights = comparisons.filter((comparison) => comparison.sizePx === sizePx);
    sizes.push({
      sizePx,
      offPercent: lights.map(({ offPercent }) => offPercent),
      passes: lights.every(({ passes }) => passes),
      triangles: Math.max(...lights.map(({ triangles }) => triangles)),
      sourceTriangles: lights[0].reference.triangles,
      cheapestPlainTriangles: SMOOTH_MODELS.test(file) ? await findCheapestPlainLevel(check, sizePx) : undefined,
    });
  }
  return { sizes, contactSheet: drawContactSheet(comparisons) };
}
