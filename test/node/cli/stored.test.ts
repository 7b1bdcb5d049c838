import { join } from 'node:path';
import { verify } from 'r3f-lod/node';
import { expect, it } from 'vitest';
import { modelsFolder } from '../../../scripts/models-folder';
import { describeRealModels } from '../../support/real-models';

async function expectSound(folder: string): Promise<void> {
  const { faults, checked } = await verify(folder, { contactSheet: false });
  expect(faults).toEqual([]);
  expect(checked.errors).toBeGreaterThan(3);
}

it('a tileset in format 1 passes verify', () => expectSound('test/fixtures/format-1/out'));

describeRealModels(() => {
  it('so does the stored tileset of the duplex', () => expectSound(join(modelsFolder!, 'tilesets/r3f-lod-format-1')));
});
