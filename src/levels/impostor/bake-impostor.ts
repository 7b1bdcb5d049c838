import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { checkModel } from '../check-model';
import type { LevelTree } from '../level-tree';
import { joinPrimitives, measureBounds, measureRadius } from '../mesh/joined-mesh';
import { buildTriangleTree } from '../mesh/triangle-tree';
import type { Primitive, SourceModel } from '../source-model';
import { buildImpostor, type ImpostorOptions } from './build-impostor';

const DEFAULT_RESOLUTION_PX = 96;

/**
 * A tree whose one level is the model's impostor. Its error is 0, so it is drawn at any size. What cannot be baked
 * faithfully, such as glass, stays beside it as triangles.
 */
export async function bakeImpostor(model: SourceModel, options: Partial<ImpostorOptions> = {}): Promise<LevelTree> {
  checkModel(model);
  await MeshoptEncoder.ready;
  const drawn = model.primitives.filter(({ indices }) => indices.length > 0);
  if (drawn.length === 0) {
    const levels: LevelTree['levels'] = [{ kind: 'source', error: 0, primitives: [] }];
    return { bounds: [0, 0, 0, 0, 0, 0], radius: 0, levels, children: [] };
  }
  const isBakeable = ({ material }: Primitive): boolean => model.materials[material].bakeable;
  const primitives = drawn.filter((primitive) => !isBakeable(primitive));
  const whole = joinPrimitives(drawn);
  const bounds = measureBounds(whole);
  const tree = { bounds, radius: measureRadius(whole, bounds), children: [] };
  if (primitives.length === drawn.length) return { ...tree, levels: [{ kind: 'source', error: 0, primitives }] };

  const baked = primitives.length > 0 ? joinPrimitives(drawn.filter(isBakeable)) : whole;
  const resolutionPx = options.resolutionPx ?? DEFAULT_RESOLUTION_PX;
  const bake = buildImpostor(buildTriangleTree(baked), model, { ...options, resolutionPx });
  return { ...tree, levels: [{ kind: 'impostor', error: 0, primitives, bake }] };
}
