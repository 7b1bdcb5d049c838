import { Hasher, identityOf } from '../../core/hasher';
import { PartPalette } from '../../render/part-palette';
import type { Dress } from '../models/dress';
import type { Style } from './style';

type PartsDress = Pick<
  Dress,
  'color' | 'emissive' | 'opacity' | 'palette' | 'partOpacities' | 'paintedParts' | 'partsKey'
>;

/** One component's styles for the parts of one bundle, where they differ from that of the whole. */
export class BundleStyles {
  private readonly opacities = new Map<number, number>();
  private readonly painted = new Set<number>();
  private palette: PartPalette | null = null;
  private version = 0;

  constructor(private readonly bundle: { members: readonly unknown[] }) {}

  /** Tells whether the bundle must be dressed again. A new colour for a painted part needs only the palette. */
  set(part: number, style: Style, whole: Style): boolean {
    const { opacities, painted, version } = this;
    const opacity = style.shownOpacity === whole.shownOpacity ? undefined : style.shownOpacity;
    if (opacities.get(part) !== opacity) {
      this.version++;
      if (opacity === undefined) opacities.delete(part);
      else opacities.set(part, opacity);
    }
    const color = style.color === whole.color ? undefined : style.color;
    const emissive = style.emissive === whole.emissive ? undefined : style.emissive;
    const isPainted = color !== undefined || emissive !== undefined;
    if (isPainted || this.palette)
      (this.palette ??= new PartPalette(this.bundle.members.length)).set(part, color, emissive);
    if (isPainted !== painted.has(part)) {
      this.version++;
      if (!painted.delete(part)) painted.add(part);
    }
    return this.version !== version;
  }

  dress(whole: Style): PartsDress {
    const { opacities, painted } = this;
    const isPlain = opacities.size + painted.size === 0;
    return {
      ...dressWhole(whole),
      // Once made it stays, so that a highlight that comes and goes does not swap every buffer each time.
      palette: this.palette ?? undefined,
      partOpacities: opacities,
      paintedParts: painted,
      partsKey: isPlain ? 0 : new Hasher().add(identityOf(this)).add(this.version).digest(),
    };
  }

  dispose(): void {
    this.palette?.dispose();
  }
}

export function dressWhole({ color, emissive, shownOpacity }: Style): PartsDress {
  return { color, emissive, opacity: shownOpacity };
}
