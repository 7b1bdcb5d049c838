import { Hasher } from '../core/hasher';
import { PartPalette } from '../render/part-palette';
import type { PartHolder } from '../sources/level-source';
import type { Style } from './style';

/** What part styles do to one region. */
export interface RegionStyle {
  readonly isPainted: boolean;
  /** Of the parts that need another material than the whole: 0 hides, 1 is solid, and the palette scales the one between. */
  readonly opacities: ReadonlyMap<number, number>;
  /** Equal for styles that need the same draws. */
  readonly key: number;
}

export const UNSTYLED: RegionStyle = { isPainted: false, opacities: new Map(), key: 0 };

/** Of the one material that all see-through parts of a solid model share. */
const GHOST_OPACITY = 0.5;

const isBetween = (opacity: number): boolean => opacity > 0 && opacity < 1;

/** One component's styles for the parts of one model, by part number, where they differ from that of the whole. */
export class PartStyleTable {
  /** Null until a part has been painted. */
  palette: PartPalette | null = null;
  /** Rises with each change that needs more than the palette. */
  version = 0;
  private readonly opacities = new Map<number, number>();
  private readonly painted = new Set<number>();
  private sorted: Uint32Array | null = null;

  constructor(private readonly partCount: number) {}

  get isEmpty(): boolean {
    return this.opacities.size + this.painted.size === 0;
  }

  set(part: number, style: Style, whole: Style): void {
    const { opacities, painted } = this;
    const isGhost = isBetween(style.shownOpacity);
    const ofMaterial = !isGhost
      ? style.shownOpacity
      : isBetween(whole.shownOpacity)
        ? whole.shownOpacity
        : GHOST_OPACITY;
    const opacity = ofMaterial === whole.shownOpacity ? undefined : ofMaterial;
    const factor = isGhost ? style.shownOpacity / ofMaterial : 1;
    const color = style.color === whole.color ? undefined : style.color;
    const emissive = style.emissive === whole.emissive ? undefined : style.emissive;
    const isPainted = color !== undefined || emissive !== undefined || factor !== 1;
    if (isPainted || this.palette)
      (this.palette ??= new PartPalette(this.partCount)).set(part, color, emissive, factor);
    if (opacities.get(part) === opacity && isPainted === painted.has(part)) return;

    if (opacity === undefined) opacities.delete(part);
    else opacities.set(part, opacity);
    if (isPainted) painted.add(part);
    else painted.delete(part);
    this.sorted = null;
    this.version++;
  }

  describe(region: PartHolder): RegionStyle {
    const { opacities, painted } = this;
    const parts = region.findParts((this.sorted ??= Uint32Array.from([...opacities.keys(), ...painted]).sort()));
    const own = parts.filter((part) => opacities.has(part)).map((part) => [part, opacities.get(part)!] as const);
    return toRegionStyle(
      parts.some((part) => painted.has(part)),
      own,
    );
  }

  dispose(): void {
    this.palette?.dispose();
  }
}

export function toRegionStyle(
  isPainted: boolean,
  opacities: (readonly [part: number, opacity: number])[],
): RegionStyle {
  if (!isPainted && opacities.length === 0) return UNSTYLED;
  return {
    isPainted,
    opacities: new Map(opacities),
    key: new Hasher().add(+isPainted).addAll(opacities.flat()).digest(),
  };
}
