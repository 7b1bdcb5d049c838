import { identityOf } from '../../core/hasher';
import type { Model } from '../../graph/model';
import type { WorkerPool } from '../../worker/worker-pool';

/** By the finest level, then by the others. Null while they are being measured. */
const measured = new WeakMap<Model, Map<string, number[] | null>>();

/** The errors of authored levels, finest first. Null until a worker has measured them; then the models' users are woken. */
export function findLevelErrors(models: readonly Model[], workers: WorkerPool): number[] | null {
  const [finest] = models;
  const known = measured.get(finest) ?? measured.set(finest, new Map()).get(finest)!;
  const key = models.map(identityOf).join();
  if (!known.has(key)) {
    known.set(key, null);
    workers.add({
      usefulness: () => finest.triangles * finest.copies,
      async run(builder) {
        const levels = models.map(({ primitives }) => primitives);
        for (const primitive of levels.flat()) await builder.receive(primitive);
        known.set(key, await builder.measure(levels.map(({ length }) => length)));
        finest.announce();
      },
      fail: (cause) => finest.announce(cause),
    });
  }
  return known.get(key) ?? null;
}
