import { createPark } from '../../scenes/park';
import type { SceneData } from '../../scenes/scene-data';
import { HAS_GPU, IS_WEAK } from './device';

export const FIRST_BLOCKS_ACROSS = !HAS_GPU ? 3 : IS_WEAK ? 5 : 15;

export const BLOCKS_ACROSS_CONTROL = {
  description: 'The size of the park. At 15 it has 800 buildings and 2,000 trees.',
  control: 'inline-radio',
  options: [3, 5, 9, 15],
} as const;

export function createParkOf(blocksAcross: number): SceneData {
  return createPark({ blocksAcross });
}
