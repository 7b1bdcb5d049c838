import type { LODPartInfo } from '../core/part-info';
import { NO_STYLE, Style, type LODPartStyle } from './style';

const NO_IDS = new Set<string>();

/** One component's styles: of the whole, and by part id. Parts need not exist yet. */
export class PartStyles {
  whole = NO_STYLE;
  /** The ids whose styles have changed, for the handle to take. */
  readonly changed: string[] = [];
  private readonly byId = new Map<string, Style>();
  private props: Readonly<Record<string, LODPartStyle | undefined>> = {};
  /** The parts that an `<LODPart>` draws, so that batches leave them out. */
  private lifted: ReadonlySet<string> = NO_IDS;
  private readonly resolved = new Style();

  get size(): number {
    return this.byId.size + this.lifted.size;
  }

  get ids(): string[] {
    return [...this.byId.keys(), ...this.lifted];
  }

  /** False for an id whose style has been taken away. */
  names(id: string): boolean {
    return this.byId.has(id) || this.lifted.has(id);
  }

  set(id: string, style: LODPartStyle | null): void {
    const known = this.byId.get(id);
    if (style && known) known.read(style);
    else if (style) this.byId.set(id, new Style().read(style));
    else if (!this.byId.delete(id)) return;
    this.changed.push(id);
  }

  /** Applies only the entries that differ from the last ones, so that a re-render does not undo `set`. */
  followProp(parts: Readonly<Record<string, LODPartStyle | undefined>> = {}, report: (error: Error) => void): void {
    if (parts === this.props) return;
    const before = new Map(Object.entries(this.props));
    this.props = parts;
    for (const [id, style] of Object.entries(parts)) {
      const old = before.get(id);
      before.delete(id);
      try {
        if (JSON.stringify(old) !== JSON.stringify(style)) this.set(id, style ?? null);
      } catch (error) {
        report(error as Error);
      }
    }
    for (const id of before.keys()) this.set(id, null);
  }

  lift(ids: ReadonlySet<string>): void {
    for (const id of [...ids, ...this.lifted]) if (ids.has(id) !== this.lifted.has(id)) this.changed.push(id);
    this.lifted = ids;
  }

  /** As `resolvePart`, but a lifted part is hidden. */
  resolveBatched(nearest: LODPartInfo | null): Style {
    const style = this.resolvePart(nearest);
    for (let part = nearest; part && this.lifted.size > 0; part = part.parent) {
      if (this.lifted.has(part.id)) style.visible = false;
    }
    return style;
  }

  /** For each field, the most specific wins. The result is reused by the next call. */
  resolvePart(nearest: LODPartInfo | null): Style {
    const { resolved } = this;
    resolved.color = resolved.emissive = resolved.opacity = resolved.pickable = resolved.visible = undefined;
    for (let part = nearest; part; part = part.parent) {
      const style = this.byId.get(part.id);
      if (style) resolved.inherit(style);
    }
    return resolved.inherit(this.whole);
  }
}
