import { readPartExtras, readPartId, type LODPartInfo } from '../core/part-info';
import type { NodeWatch } from './watch/node-watch';

const tables = new WeakMap<readonly NodeWatch[], Map<string | undefined, PartTable>>();

/** The parts of a graph, by id and by node. */
export class PartTable {
  readonly parts: LODPartInfo[] = [];
  private readonly numbers = new Map<NodeWatch, number>();
  private readonly nodesById = new Map<string, NodeWatch[]>();
  private readonly drawablesById = new Map<string, NodeWatch[]>();
  private readonly nodesByObject = new Map<unknown, NodeWatch>();

  private constructor(nodes: readonly NodeWatch[], partKey: string | undefined) {
    for (const node of nodes) {
      this.nodesByObject.set(node.object, node);
      const above = node.parent ? this.numberOf(node.parent) : -1;
      const extras = readPartExtras(node.object);
      const name = isMadeByLoader(node) ? '' : node.name;
      const id = node.parent ? readPartId({ name, extras }, partKey) : '';
      this.numbers.set(node, id ? this.parts.length : above);
      if (!id) continue;
      this.parts.push({ id, name: node.name, extras, parent: this.parts[above] ?? null });
      if (!this.nodesById.get(id)?.push(node)) this.nodesById.set(id, [node]);
    }
  }

  /** Made on first use, and again when nodes have come or gone. */
  static of({ nodes }: { nodes: readonly NodeWatch[] }, partKey: string | undefined): PartTable {
    const byKey = tables.get(nodes) ?? tables.set(nodes, new Map()).get(nodes)!;
    return byKey.get(partKey) ?? byKey.set(partKey, new PartTable(nodes, partKey)).get(partKey)!;
  }

  nodeOf(object: unknown): NodeWatch | undefined {
    return this.nodesByObject.get(object);
  }

  /** Of the nearest part at or above a node; -1 when there is none. */
  numberOf(node: NodeWatch): number {
    return this.numbers.get(node) ?? -1;
  }

  partOf(node: NodeWatch): LODPartInfo | null {
    return this.parts[this.numberOf(node)] ?? null;
  }

  has(id: string): boolean {
    return this.nodesById.has(id);
  }

  /** All that is drawn at or under the nodes with this id. */
  drawablesOf(id: string): readonly NodeWatch[] {
    let drawables = this.drawablesById.get(id);
    if (!drawables) {
      drawables = (this.nodesById.get(id) ?? []).flatMap((node) => node.list()).filter((node) => node.needsThree);
      this.drawablesById.set(id, drawables);
    }
    return drawables;
  }
}

/** In a model that the app has loaded itself, three has named the mesh of each material of a node. */
function isMadeByLoader({ object, mesh, parent }: NodeWatch): boolean {
  if (!mesh || 'name' in object.userData || !parent?.parent?.parent) return false;
  return 'isGroup' in parent.object && 'name' in parent.object.userData;
}
