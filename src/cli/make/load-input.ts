import { emptyBox, growBox, type Box } from '../../core/box';
import { countShapeTriangles, type Input, type Shape } from '../read/input';
import { readInput } from '../read/read-input';
import type { Surroundings } from '../read/surroundings';
import { joinBoxes, measureShapes, transformBox } from './space';

/** Beyond this a 32-bit float overflows when it is squared. */
const MOST_COORDINATE = 1e18;

export interface MeasuredInput extends Input {
  bounds: Box;
  /** In the shapes' own space. */
  boxOf: (shapes: Shape[]) => Box;
}

/** Reads a file, gives its parts their bounds, and throws for one whose positions are not numbers. */
export async function loadInput(path: string, surroundings: Surroundings): Promise<MeasuredInput> {
  const { parts, placements: all } = await readInput(path, surroundings);
  // A scale of zero is how exporters hide things.
  const placements = all.filter(
    ({ shapes, matrix }) => countShapeTriangles(shapes) > 0 && matrix.getMaxScaleOnAxis() !== 0,
  );
  const boxes = new Map<Shape[], Box>();
  const boxOf = (shapes: Shape[]): Box => boxes.get(shapes) ?? boxes.set(shapes, measureShapes(shapes)).get(shapes)!;
  for (const { shapes, matrix, part } of placements) {
    const box = transformBox(boxOf(shapes), matrix);
    if (!box.every((value) => Math.abs(value) < MOST_COORDINATE)) {
      const where = parts[part].name ? `part "${parts[part].name}"` : 'it';
      throw new Error(`${where} has a position that is NaN or infinite, or a face whose vertex does not exist`);
    }
    growBox((parts[part].bounds ??= emptyBox()), box);
  }
  return { parts, placements, boxOf, bounds: joinBoxes(parts.flatMap(({ bounds }) => (bounds ? [bounds] : []))) };
}
