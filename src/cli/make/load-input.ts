import { emptyBox, growBox, type Box } from '../../core/box';
import type { Vector } from '../../levels/picture/view';
import type { PartRow } from '../../formats/tileset/format';
import { countShapeTriangles, MOST_TRIANGLES, type Placement, type Shape } from '../read/input';
import { readInput } from '../read/read-input';
import type { Surroundings } from '../read/surroundings';
import { findRepeats, type Repeat } from './repeats';
import { chooseOrigin, joinBoxes, measureShapes, transformBox } from './space';

/** Beyond this a 32-bit float overflows when it is squared. */
const MOST_COORDINATE = 1e18;
/** In tiles' worth of triangles. A repeated mesh is not split, so a larger one is stored for each copy. */
const MOST_REPEAT_TILES = 4;

export interface SortedInput {
  /** With their bounds. */
  parts: PartRow[];
  origin: Vector;
  repeats: Repeat[];
  /** All that does not repeat. */
  others: Placement[];
}

/** Reads a file and finds its repeats. Throws for one that is empty, too large, or whose positions are not numbers. */
export async function loadInput(path: string, surroundings: Surroundings): Promise<SortedInput> {
  const { parts, placements: all } = await readInput(path, surroundings);
  // A scale of zero is how exporters hide things.
  const placements = all.filter(
    ({ shapes, matrix }) => countShapeTriangles(shapes) > 0 && matrix.getMaxScaleOnAxis() !== 0,
  );
  if (placements.length === 0) throw new Error('it has no triangles');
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

  const { repeats, others } = findRepeats(placements, boxOf, MOST_REPEAT_TILES * surroundings.settings.tileTriangles);
  const triangles = others.reduce((sum, { shapes }) => sum + countShapeTriangles(shapes), 0);
  if (triangles > MOST_TRIANGLES) {
    throw new Error(`it has ${triangles} triangles, and the limit is ${MOST_TRIANGLES} a file. Split it into files`);
  }
  const origin = chooseOrigin(joinBoxes(parts.flatMap(({ bounds }) => (bounds ? [bounds] : []))));
  return { parts, origin, repeats, others };
}
