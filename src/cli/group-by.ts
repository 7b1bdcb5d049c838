/** `Map.groupBy` comes with Node 21. */
export function groupBy<Thing>(things: Thing[], keyOf: (thing: Thing) => string): Thing[][] {
  const groups = new Map<string, Thing[]>();
  for (const thing of things) {
    const key = keyOf(thing);
    if (!groups.get(key)?.push(thing)) groups.set(key, [thing]);
  }
  return [...groups.values()];
}
