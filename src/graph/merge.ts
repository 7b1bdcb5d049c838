import { Matrix4, type Vector3 } from 'three';
import { Hasher } from '../core/hasher';
import { attributeLayout, type MeshRange } from '../levels/merge-meshes';
import { isBlended } from '../render/draw';
import type { Disguise } from './groups';
import { toThinTriangles } from './lines';
import { Model } from './model';
import type { MaterialWatch } from './watch/material-watch';
import type { NodeWatch } from './watch/node-watch';
import { readShadowBits } from './watch/shadow-bits';
import type { SharedPool } from '../core/shared-pool';

/** The meshes of a model that look alike, and so are one draw. */
export interface Slot {
  material: MaterialWatch;
  castShadow: boolean;
  receiveShadow: boolean;
  /** True for what may lie in the plane of another thing: flat meshes and lines. */
  isFlat: boolean;
  /** What three orders its first mesh by: the id of its material, or its own where that is blended. */
  id: number;
  /** For a blended one: the point that three sorts it by, in the model's space. */
  center: Vector3 | undefined;
}

/** A world's models, by a hash of their content. */
export type Models = SharedPool<number, Model>;

const hasher = new Hasher();

/** Equal for runs of triangles that can be one draw. Flat ones may lie on each other, in the order of their materials. */
export function slotKeyOf({ object, mesh }: NodeWatch, { drawKey, color, id }: MaterialWatch): number {
  hasher.reset().add(drawKey).add(color.r).add(color.g).add(color.b);
  return hasher
    .add(readShadowBits(object))
    .add(mesh!.isFlat ? id : -1)
    .digest();
}

export function isRestless(material: MaterialWatch): boolean {
  return material.bakeKey === null || material.colorIsRestless;
}

/** Meshes that move as one, merged into a model. Each is a part of it, numbered by its place in `members`. */
export class Merge {
  readonly model: Model;
  readonly isLines: boolean;
  slots: readonly Slot[] = [];
  /** The parts that have changed on their own and left. */
  readonly omitted = new Set<number>();
  /** False until the model is merged. */
  isReady = false;
  /** For each slot, its runs: a part and which of that part's runs. */
  private readonly runs: { part: number; run: number }[][] = [];

  constructor(
    readonly members: readonly NodeWatch[],
    private readonly space: { locate(node: NodeWatch, target: Matrix4): Matrix4 },
    readonly disguise: Disguise | null,
    private readonly models: Models,
  ) {
    const slotNumbers = new Map<string, number>();
    this.isLines = members[0].mesh!.isLines;
    const key = new Hasher().add(+this.isLines);
    const all = members.flatMap((node, part) => {
      const matrix = space.locate(node, new Matrix4());
      key.add(node.mesh!.geometryKey!).addAll(matrix.elements);
      return node.mesh!.runs.map((own, run) => ({ ...own, node, part, run, matrix }));
    });
    // As three draws them, so that of two faces in one plane the same one shows.
    all.sort((a, b) => a.material.id - b.material.id);
    const ranges = all.map(({ start, count, material, node, part, run, matrix }): MeshRange => {
      const { geometry } = node.mesh!.mesh;
      // three sorts blended meshes one by one, so they stay apart.
      const name = `${slotKeyOf(node, material)} ${attributeLayout(geometry)} ${material.material.transparent && part}`;
      if (!slotNumbers.has(name)) slotNumbers.set(name, this.runs.push([]) - 1);
      const slot = slotNumbers.get(name)!;
      this.runs[slot].push({ part, run });
      key.add(part).add(start).add(count).add(slot);
      const triangles = this.isLines ? toThinTriangles(geometry, start, count) : { geometry, start, count };
      return { ...triangles, matrix, material: slot, part };
    });
    this.model = models.acquire(key.digest(), () => new Model(ranges, this.isLines));
    this.slots = this.runs.map(([first]) => this.slotOf(first));
  }

  get isEmpty(): boolean {
    return this.omitted.size === this.members.length;
  }

  /** After materials have changed: each slot follows most of its meshes. Returns the meshes that no longer fit. */
  review(): NodeWatch[] {
    const leaving = new Set<number>();
    const leaders = this.runs.map((all) => {
      const runs = all.filter(({ part }) => !this.omitted.has(part));
      const factions = new Map<number, typeof runs>();
      for (const run of runs) {
        const material = this.materialOf(run);
        const key = material ? slotKeyOf(this.members[run.part], material) : NaN;
        if (!factions.get(key)?.push(run)) factions.set(key, [run]);
      }
      factions.delete(NaN);
      let staying = [...factions.values()].reduce((most, next) => (next.length > most.length ? next : most), []);
      if (staying.length > 0 && !this.mayStay(staying)) staying = [];
      const stays = new Set(staying);
      for (const run of runs) if (!stays.has(run)) leaving.add(run.part);
      return staying.at(0);
    });
    // A slot that has lost all its meshes draws nothing, and borrows another's material so as to stop changing.
    const anyLeader = leaders.find(Boolean);
    if (anyLeader) this.slots = leaders.map((leader) => this.slotOf(leader ?? anyLeader));
    return [...leaving].map((part) => this.members[part]);
  }

  dispose(): void {
    this.models.release(this.model);
  }

  /** Blended meshes must be sorted, and a restless material would keep the other meshes from being baked. */
  private mayStay(runs: { part: number; run: number }[]): boolean {
    const material = this.materialOf(runs[0])!;
    if (material.material.transparent && runs.some(({ part }) => part !== runs[0].part)) return false;
    return !isRestless(material) || runs.length >= this.members.length - this.omitted.size;
  }

  private materialOf({ part, run }: { part: number; run: number }): MaterialWatch | undefined {
    return this.members[part].mesh!.runs[run]?.material;
  }

  private slotOf(run: { part: number; run: number }): Slot {
    const node = this.members[run.part];
    const { mesh } = node.mesh!;
    const isFlat = node.mesh!.isFlat || this.isLines;
    const { castShadow, receiveShadow, geometry } = mesh;
    const material = this.materialOf(run)!;
    const slot = { material, castShadow, receiveShadow, isFlat, id: material.id, center: undefined };
    if (!isBlended(material.material)) return slot;
    if (!geometry.boundingSphere) geometry.computeBoundingSphere();
    return {
      ...slot,
      id: mesh.id,
      center: geometry.boundingSphere!.center.clone().applyMatrix4(this.space.locate(node, new Matrix4())),
    };
  }
}
