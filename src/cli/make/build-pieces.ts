import type { Primitive } from '../../levels/source-model';
import type { BuiltRegion } from '../write/built-region';
import { buildRegion, type RegionOrder } from './build-region';

export async function buildPieces(
  primitives: Primitive[],
  order: RegionOrder,
  _threads: number,
): Promise<BuiltRegion[]> {
  return [await buildRegion(primitives, order)];
}
