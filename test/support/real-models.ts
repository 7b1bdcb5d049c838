import { describe, inject, test } from 'vitest';

/** Declares tests of the files in `R3F_LOD_MODELS`. Without that folder, one skipped test stands for them. */
export function describeRealModels(declare: (files: string[]) => void): void {
  const files = inject('modelFiles');
  describe('real models', { tags: ['models'] }, () =>
    files.length > 0 ? declare(files) : test.skip('need R3F_LOD_MODELS'),
  );
}
