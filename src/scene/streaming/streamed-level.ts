import { filterParts } from '../../levels/filter-parts';
import type { Patches } from '../../formats/tileset/patches';
import { createDrawLevel, Draw, ForwardedLevel, type DrawLevel } from '../../render/draw';
import type { Finish } from '../../render/finish';
import { Shape } from '../../render/shape';
import type { Tile } from '../../stream/tile';
import type { LevelContent, TilePrimitive } from './level-content';
import type { TileLook } from './tile-look';
import { UNSTYLED, type RegionStyle } from './tile-styles';
import type { Node } from './tileset';

export const NO_DRAWS = createDrawLevel('regions', []);

/** Never from a shared buffer, which would hold a second copy of the vertices and not shrink when tiles go. */
export class TileDraw extends Draw {
  constructor(
    shape: Shape,
    finish: Finish,
    slot: number,
    /** Null for a bake, and where parts are cut out. */
    readonly patches: Patches | null,
  ) {
    super(shape, finish, slot, false, false, false);
  }
}

/** A tile in one look. It draws nothing while the tile is not in memory. */
export class StreamedLevel extends ForwardedLevel {
  private made: DrawLevel | null = null;
  private style = UNSTYLED;
  private readonly cutShapes: Shape[] = [];
  private readonly finishes: Finish[] = [];
  private content: LevelContent | null = null;

  constructor(
    kind: string,
    readonly tile: Tile<LevelContent>,
    private readonly node: Node,
    private readonly look: TileLook,
  ) {
    super(kind);
  }

  followStyles(): void {
    if (this.made && this.findStyle().key !== this.style.key) this.forget();
  }

  readonly forget = (): void => {
    for (const draw of this.made?.draws ?? []) draw.dispose();
    for (const shape of this.cutShapes.splice(0)) {
      this.content!.own.bytes -= shape.bytes;
      shape.dispose();
    }
    this.look.releaseFinishes(this.finishes.splice(0));
    this.tile.onFree.delete(this.forget);
    this.made = this.content = null;
  };

  protected get level(): DrawLevel {
    return this.made ?? (this.tile.content ? (this.made = this.make(this.tile.content)) : NO_DRAWS);
  }

  private findStyle(): RegionStyle {
    return (!this.node.copies && this.look.dress.parts?.of(this.node)) || UNSTYLED;
  }

  private make(content: LevelContent): DrawLevel {
    this.content = content;
    this.style = this.findStyle();
    this.tile.onFree.add(this.forget);
    const opacities = [...new Set([this.look.dress.opacity, ...this.style.opacities.values()])].filter(Boolean);
    const draws = content.primitives.flatMap((each) => opacities.flatMap((opacity) => this.draw(each, opacity) ?? []));
    if (content.baked && this.look.dress.opacity > 0)
      draws.push(new TileDraw(content.baked.shape, content.baked.finish, 0, null));
    return createDrawLevel(this.kind, draws);
  }

  /** Those of a primitive's parts that have this opacity. */
  private draw({ primitive, shape, patches, material }: TilePrimitive, opacity: number): Draw | null {
    const { dress } = this.look;
    const { opacities, isPainted } = this.style;
    const hasOpacity = (part: number): boolean => (opacities.get(part) ?? dress.opacity) === opacity;
    const kept = opacities.size > 0 ? filterParts(primitive, hasOpacity) : primitive;
    if (kept.indices.length === 0) return null;
    if (kept !== primitive || isPainted) {
      this.cutShapes.push((shape = new Shape(kept, isPainted ? kept.parts : null)));
      this.content!.own.bytes += shape.bytes;
    }
    const finish = this.look.acquireFinish(material, opacity, isPainted);
    this.finishes.push(finish);
    return new TileDraw(shape, finish, dress.isColored ? 0 : material.slot, kept === primitive ? patches : null);
  }
}
