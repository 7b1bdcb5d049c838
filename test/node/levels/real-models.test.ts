import { join } from 'node:path';
import { expect, it } from 'vitest';
import { modelsFolder } from '../../../scripts/models-folder';
import { buildLevelTree } from '../../../src/levels/build-level-tree';
import { readModel } from '../../support/read-model';
import { describeRealModels } from '../../support/real-models';
import { countOf, cutAt, levelsAt } from './models';

describeRealModels(() => {
  it.each(['twin/street-lamp.glb', 'twin/scan-stone-wall/scene.gltf'])(
    '%s needs a tenth of its triangles at 150 px',
    async (file) => {
      const model = await readModel(join(modelsFolder!, file));
      const tree = await buildLevelTree(model);
      expect(countOf({ primitives: cutAt(tree, 0) })).toBe(countOf(model));
      expect(countOf({ primitives: cutAt(tree, (2 * tree.radius) / 150) })).toBeLessThan(countOf(model) / 10);
    },
  );

  it.each(['twin/tree-pine/scene.gltf', 'twin/building-residential/scene.gltf'])(
    '%s needs 500 triangles at most at 40 px',
    async (file) => {
      const tree = await buildLevelTree(await readModel(join(modelsFolder!, file)));
      const levels = levelsAt(tree, (2 * tree.radius) / 40, true);
      expect(levels.reduce((sum, level) => sum + countOf(level), 0)).toBeLessThanOrEqual(500);
    },
    30_000,
  );
});
