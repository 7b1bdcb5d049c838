import { Matrix4 } from 'three';
import type { Crowd } from '../placing/crowd';
import type { Style } from '../placing/style';
import type { PlacedTiles } from './placed-tiles';
import type { StreamedRegion } from './streamed-region';
import { TileLook } from './tile-look';
import type { Node } from './tileset';

const toWorld = new Matrix4();
const matrix = new Matrix4();

/**
 * The placements of a region that has its own frame, in one instance of a tileset. They are in no index: selection
 * reaches them through their region, and so they come and go with it.
 */
export class Guests {
  readonly ids: number[] = [];
  /** The last survey before which selection came by. */
  visitedIn = 0;
  /** For each placement, its place in the file of copies. */
  private readonly copies: number[] = [];
  private readonly regions = new Set<StreamedRegion>();
  private readonly looks: TileLook[] = [];
  private placedAt = -1;
  private radiusSum = 0;

  constructor(
    readonly node: Node,
    readonly instance: number,
    readonly host: Crowd,
    look: TileLook,
    private readonly placed: PlacedTiles,
  ) {
    const { owner, rows } = placed;
    const { styles } = owner;
    const plain = this.createCrowd(look);
    const parts = node.copies?.content!.parts;
    owner.world.population.placements.reserve(parts?.length ?? 1);
    if (!parts) this.add(plain, 0);
    parts?.forEach((row, copy) => {
      const style = rows && styles.size > 0 ? placed.shownParts.styleInTiles(rows, row) : styles.whole;
      if (style.shownOpacity > 0)
        this.add(style.looksLike(styles.whole) ? plain : this.createStyled(style, look), copy);
    });
  }

  /** Follows the instance, and the bounds of the levels that have arrived. `moves` counts the former's changes. */
  follow(moves: number): void {
    const { node, ids, placed } = this;
    let radiusSum = 0;
    for (const region of this.regions) {
      if (node.copies) region.growBounds();
      radiusSum += region.radius;
    }
    if (moves === this.placedAt && radiusSum === this.radiusSum) return;
    this.placedAt = moves;
    this.radiusSum = radiusSum;
    const { placements } = placed.owner.world.population;
    const matrices = node.copies?.content!.matrices;
    placed.owner.getCopyMatrix(this.instance, toWorld).multiply(matrix.makeTranslation(...node.frame.origin));
    ids.forEach((id, at) => {
      placements.setMatrix(
        id,
        matrices ? matrix.fromArray(matrices, this.copies[at] * 16).premultiply(toWorld) : toWorld,
      );
      placements.setBounds(id, placements.owners[id]!.hierarchy.root.bounds);
    });
  }

  dispose(): void {
    const { owner, tileset } = this.placed;
    for (const id of this.ids) owner.world.population.remove(id);
    for (const look of this.looks) tileset.looks.release(look);
  }

  private add(crowd: Crowd, copy: number): void {
    this.ids.push(this.placed.owner.world.population.placements.add(crowd, this.instance));
    this.copies.push(copy);
  }

  /** It inherits from the host, and so follows the component's props. */
  private createCrowd(look: TileLook): Crowd {
    const hierarchy = look.frameOf(this.node);
    this.regions.add(hierarchy.root as StreamedRegion);
    return Object.assign(Object.create(this.host) as Crowd, { hierarchy, index: null });
  }

  private createStyled({ color, emissive, shownOpacity: opacity }: Style, plain: TileLook): Crowd {
    const { tileset, owner } = this.placed;
    const hasOwnColor = color !== undefined && color !== owner.styles.whole.color;
    const look = TileLook.acquire(tileset, {
      emissive,
      opacity,
      isColored: hasOwnColor || plain.dress.isColored,
      parts: null,
    });
    this.looks.push(look);
    return Object.assign(this.createCrowd(look), hasOwnColor && { slotColors: color.toArray(), instanceColors: null });
  }
}
