const LEVEL_NAME = /^(.*)_LOD(\d+)$/i;

/** A name without its `_LOD0`, `_LOD1`... */
export function familyOf(name: string): string {
  return LEVEL_NAME.exec(name)?.[1] ?? name;
}

/** The sets of siblings that are named `_LOD0`, `_LOD1`..., each finest first. */
export function groupLevelsByName<Node>(siblings: readonly Node[], nameOf: (node: Node) => string): Node[][] {
  const families = new Map<string, Map<number, Node>[]>();
  for (const sibling of siblings) {
    const [, name, number] = LEVEL_NAME.exec(nameOf(sibling)) ?? [];
    if (number === undefined) continue;
    // Copies of one asset, side by side, share their names.
    const copies = families.get(name) ?? families.set(name, []).get(name)!;
    const family = copies.find((copy) => !copy.has(Number(number))) ?? (copies[copies.length] = new Map());
    family.set(Number(number), sibling);
  }
  return [...families.values()]
    .flat()
    .filter((family) => family.size > 1)
    .map((family) => [...family].sort(([a], [b]) => a - b).map(([, node]) => node));
}
