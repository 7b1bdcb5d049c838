import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Need, Tile, type Weight } from '../../../src/sources/streamed/tile';
import { TileCache } from '../../../src/sources/streamed/tile-cache';

const LIMIT_BYTES = 100;

/** Tiles that arrive when told, and a count of what is really in memory. */
function openCache(sizes: number[], shared: Weight[] = []) {
  const cache: TileCache = new TileCache({ onLoadStep: () => cache.startLoads(), onPictureChange() {} });
  cache.limitBytes = LIMIT_BYTES;
  const arrivals: (() => void)[] = [];
  const live = new Set<object>();
  const loads: number[] = [];
  const tiles = sizes.map((bytes, at) => {
    const weights = [{ bytes }, ...shared];
    const load = async () => {
      loads.push(at);
      await new Promise<void>((resolve) => arrivals.push(resolve));
      const content = { weights, dispose: () => void live.delete(content) };
      live.add(content);
      return content;
    };
    return new Tile(weights, { load, report() {} });
  });
  const plan = (needs: [number, Need][]): void => {
    cache.beginPlan();
    for (const [at, need] of needs) cache.need(tiles[at], need, -at);
    cache.endPlan();
  };
  const deliver = async (count = Infinity): Promise<void> => {
    for (; count > 0 && arrivals.length > 0; count--) {
      arrivals.shift()!();
      await new Promise(setImmediate);
    }
  };
  return { cache, tiles, plan, deliver, live, loads };
}

test('the least recently needed tile goes first, and what tiles share counts once', async () => {
  const { tiles, plan, deliver, cache } = openCache([20, 20, 20, 20], [{ bytes: 40 }]);
  for (const at of [0, 1, 2, 0, 3]) {
    plan([[at, Need.wanted]]);
    await deliver();
  }
  expect(tiles.map(({ content }) => content !== null)).toEqual([true, false, true, true]);
  expect(cache.holdings.bytes).toBe(100);
});

test('whatever is planned, it stays within its limit, leaks nothing, and comes to rest', async () => {
  const needs = fc.array(fc.tuple(fc.nat(11), fc.constantFrom<Need>(Need.ahead, Need.next, Need.wanted, Need.cover)));
  const sizes = fc.array(fc.integer({ min: 1, max: 60 }), { minLength: 12, maxLength: 12 });
  const property = fc.asyncProperty(
    sizes,
    fc.array(fc.tuple(needs, fc.nat(4)), { minLength: 1 }),
    async (sizes, plans) => {
      const { cache, tiles, plan, deliver, live, loads } = openCache(sizes);
      for (const [needs, arrivals] of plans) {
        plan(needs);
        await deliver(arrivals);
        expect(cache.holdings.bytes).toBeLessThanOrEqual(LIMIT_BYTES);
      }
      await deliver();
      expect(cache.pending).toBe(0);
      expect([...live]).toEqual(expect.arrayContaining(tiles.flatMap(({ content }) => content ?? [])));
      expect(live.size).toBe(cache.holdings.tiles.size);
      if (cache.wantedBytes <= LIMIT_BYTES) expect(cache.isFull).toBe(false);

      // One more plan may fill the room that is left.
      plan(plans.at(-1)![0]);
      await deliver();
      const { length } = loads;
      plan(plans.at(-1)![0]);
      await deliver();
      expect(loads).toHaveLength(length);
    },
  );
  await fc.assert(property, { seed: 8, numRuns: 300 });
});
