import type { Object3D } from 'three';

/**
 * Leads three past those of a parent's children that batches draw whole. While three walks the world, and only then,
 * the parent holds a shorter list, so that ten thousand components cost three nothing.
 */
export class Bypass {
  private readonly sealed = new Set<Object3D>();
  /** The parent's own list, while it holds the shorter one. */
  private own: Object3D[] | null = null;
  private known: Object3D[] = [];
  private unsealed: Object3D[] | null = null;
  private unsealedCount = 0;
  private lastUnsealed: Object3D | undefined;

  constructor(private readonly parent: Object3D) {}

  set(child: Object3D, isSealed: boolean): void {
    if (isSealed === this.sealed.has(child)) return;
    if (!this.sealed.delete(child)) this.sealed.add(child);
    this.unsealed = null;
  }

  open(): void {
    const { children } = this.parent;
    if (this.own || this.sealed.size === 0) return;
    let isSame = children.length === this.known.length;
    for (let at = 0; isSame && at < children.length; at++) isSame = children[at] === this.known[at];
    if (!isSame || !this.unsealed) this.list(children);
    this.own = children;
    this.parent.children = this.unsealed!;
    this.unsealedCount = this.unsealed!.length;
    this.lastUnsealed = this.unsealed!.at(-1);
  }

  close(): void {
    const { own, parent } = this;
    if (!own) return;
    const held = parent.children;
    parent.children = own;
    this.own = null;
    if (held.length === this.unsealedCount && held.at(-1) === this.lastUnsealed) return;
    // The app has edited the shorter list: in a render hook, or after a render that threw.
    const [kept, known] = [new Set(held), new Set(own)];
    parent.children = [
      ...own.filter((child) => kept.has(child) || this.sealed.has(child)),
      ...held.filter((child) => !known.has(child)),
    ];
    this.unsealed = null;
  }

  private list(children: Object3D[]): void {
    this.known = children.slice();
    this.unsealed = children.filter((child) => !this.sealed.has(child));
  }
}
