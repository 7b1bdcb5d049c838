import { Matrix4 } from 'three';
import { Hasher } from '../../core/hasher';
import { ImposterGroup, type Disguise } from '../groups';
import type { Library } from '../models/library';
import type { NodeWatch } from '../watch/node-watch';
import { Bundle, isRestless, slotKeyOf } from './bundle';
import { Piece } from './piece';

/** A repeated thing is shared, not merged, when it is this detailed and its other copies would add this many triangles... */
const LEAST_REPEAT_TRIANGLES = 500;
const LEAST_SAVED_TRIANGLES = 20_000;
/** ...or when they would add this many, however plain it is. */
const PLENTY_SAVED_TRIANGLES = 1_000_000;

const matrix = new Matrix4();

/** Sorts meshes into pieces: as few as can be, but apart from what moves, repeats or keeps changing. */
export function planPieces(meshes: readonly NodeWatch[], root: NodeWatch, library: Library): Piece[] {
  const repeats = meshes.length > 1 ? findRepeats(root, new Set(meshes)) : new Set<NodeWatch>();
  const groups = new Map<NodeWatch, Map<number, NodeWatch[]>>();
  for (const node of meshes) {
    const disguised = disguiseOf(node) !== null;
    let base = node;
    while (base.parent && !standsAlone(base) && (disguised || !repeats.has(base))) base = base.parent;
    const apart = node.mesh!.runs.find(({ material }) => isRestless(material) || material.material.transmission);
    // The thickness of glass follows the scale of its own mesh.
    const isSingle = isRepeater(node) || !!apart?.material.material.transmission;
    if (isSingle) base = node;
    const key = isSingle ? -1 : apart ? slotKeyOf(node, apart.material) : 0;
    const byKey = groups.get(base) ?? groups.set(base, new Map()).get(base)!;
    if (!byKey.get(key)?.push(node)) byKey.set(key, [node]);
  }
  return [...groups.values()].flatMap((byKey) => [...byKey.values()].map((members) => toPiece(members, library)));
}

/** Gives each authored level a bundle of its still meshes. The others are left to three. */
export function planLevels(piece: Piece, library: Library): void {
  const { anchor, levels, thresholds } = piece.set!;
  const isStill = (node: NodeWatch): boolean =>
    node === anchor || (node.visible && !node.isJoint && isStill(node.parent!));
  const meshes = levels.map((level) =>
    level.list().filter((node) => isPlannable(node) && !isRepeater(node) && isStill(node)),
  );
  const [first] = meshes.flat();
  // Distances are measured to the model's origin, which must then be the anchor's.
  if (first && thresholds?.metric !== 'distance') piece.offset.setFromMatrixPosition(first.matrixTo(anchor, matrix));
  piece.moves++;
  piece.bundles = meshes.map((members) =>
    members.length > 0 ? new Bundle(members, piece, disguiseOf(members[0]), library) : null,
  );
}

export function isPlannable({ mesh }: NodeWatch): boolean {
  return mesh !== null && mesh.refusal === null && mesh.geometryKey !== null;
}

function toPiece(members: NodeWatch[], library: Library): Piece {
  let anchor = members[0];
  for (const member of members) while (!member.isUnder(anchor)) anchor = anchor.parent!;
  const disguise = disguiseOf(members[0]);
  const piece = new Piece(anchor);
  piece.offset.setFromMatrixPosition(members[0].matrixTo(anchor, matrix));
  piece.bundles = [new Bundle(members, piece, disguise, library)];
  return piece;
}

function isRepeater(node: NodeWatch): boolean {
  return 'isInstancedMesh' in node.object;
}

function standsAlone(node: NodeWatch): boolean {
  return node.isJoint || !node.visible || node.object instanceof ImposterGroup;
}

function disguiseOf(node: NodeWatch | null): Disguise | null {
  return node && (node.object instanceof ImposterGroup ? node.object.disguise : disguiseOf(node.parent));
}

/** The highest nodes that hold the same meshes in the same poses as others do. */
function findRepeats(root: NodeWatch, meshes: ReadonlySet<NodeWatch>): Set<NodeWatch> {
  const contents = new Map<NodeWatch, { key: number; triangles: number }>();
  const counts = new Map<number, number>();
  for (const node of root.list().reverse()) {
    const hasher = new Hasher();
    let triangles = 0;
    if (meshes.has(node)) {
      triangles = node.mesh!.triangles;
      hasher.add(node.mesh!.geometryKey!).add(triangles);
    }
    for (const child of node.children) {
      const content = contents.get(child);
      if (!content) continue;
      triangles += content.triangles;
      hasher.add(content.key).addAll(child.object.matrix.elements);
    }
    if (triangles === 0) continue;
    contents.set(node, { key: hasher.digest(), triangles });
    counts.set(hasher.digest(), (counts.get(hasher.digest()) ?? 0) + 1);
  }

  const repeats = new Set<NodeWatch>();
  const visit = (node: NodeWatch): void => {
    const { key = 0, triangles = 0 } = contents.get(node) ?? {};
    const saved = triangles * ((counts.get(key) ?? 1) - 1);
    if (saved >= (triangles >= LEAST_REPEAT_TRIANGLES ? LEAST_SAVED_TRIANGLES : PLENTY_SAVED_TRIANGLES))
      repeats.add(node);
    else if (triangles > 0) node.children.forEach(visit);
  };
  visit(root);
  return repeats;
}
