import { Matrix4 } from 'three';
import { ImposterGroup, type Disguise } from './groups';
import type { NodeWatch } from './watch/node-watch';
import { isRestless, Merge, type Models, slotKeyOf } from './merge';
import { Piece } from './piece';

const matrix = new Matrix4();

/** Sorts meshes into pieces: as few as can be, but apart from what moves, repeats or keeps changing. */
export function planPieces(meshes: readonly NodeWatch[], repeats: ReadonlySet<NodeWatch>, models: Models): Piece[] {
  const groups = new Map<NodeWatch, Map<number, NodeWatch[]>>();
  for (const node of meshes) {
    const disguised = disguiseOf(node) !== null;
    let base = node;
    while (base.parent && !standsAlone(base) && (disguised || !repeats.has(base))) base = base.parent;
    const apart = node.mesh!.runs.find(({ material }) => isRestless(material) || material.material.transmission);
    // The thickness of glass follows the scale of its own mesh.
    const isSingle = isRepeater(node) || !!apart?.material.material.transmission;
    if (isSingle) base = node;
    // Lines get no levels, so they are a piece of their own.
    const key = isSingle ? -1 : apart ? slotKeyOf(node, apart.material) : Number(node.mesh!.isLines);
    const byKey = groups.get(base) ?? groups.set(base, new Map()).get(base)!;
    if (!byKey.get(key)?.push(node)) byKey.set(key, [node]);
  }
  return [...groups.values()].flatMap((byKey) => [...byKey.values()].map((members) => toPiece(members, models)));
}

/** Gives each authored level a merge of its still meshes. The others are left to three. */
export function planLevels(piece: Piece, models: Models): void {
  const { anchor, levels, thresholds } = piece.set!;
  const isStill = (node: NodeWatch): boolean =>
    node === anchor || (node.visible && !node.isJoint && isStill(node.parent!));
  const meshes = levels.map((level) =>
    level.list().filter((node) => isPlannable(node) && !isRepeater(node) && !node.mesh!.isLines && isStill(node)),
  );
  const [first] = meshes.flat();
  // Distances are measured to the model's origin, which must then be the anchor's.
  if (first && thresholds?.metric !== 'distance') piece.offset.setFromMatrixPosition(first.matrixTo(anchor, matrix));
  piece.moves++;
  piece.merges = meshes.map((members) =>
    members.length > 0 ? new Merge(members, piece, disguiseOf(members[0]), models) : null,
  );
}

export function isPlannable({ mesh }: NodeWatch): boolean {
  return mesh !== null && mesh.refusal === null && mesh.geometryKey !== null;
}

function toPiece(members: NodeWatch[], models: Models): Piece {
  let anchor = members[0];
  for (const member of members) while (!member.isUnder(anchor)) anchor = anchor.parent!;
  const disguise = disguiseOf(members[0]);
  const piece = new Piece(anchor);
  piece.offset.setFromMatrixPosition(members[0].matrixTo(anchor, matrix));
  piece.merges = [new Merge(members, piece, disguise, models)];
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
