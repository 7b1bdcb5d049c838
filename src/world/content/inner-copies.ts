import { Matrix4 } from 'three';
import type { Population } from '../../core/population';
import type { StreamedRegion } from '../../sources/streamed/streamed-region';
import type { Style } from '../../style/style';
import type { ModelStyle } from '../../style/styled-level';
import type { StyledTree, StyledTrees } from '../../style/styled-tree';
import { Crowd } from './crowd';

const toWorld = new Matrix4();
const matrix = new Matrix4();

/**
 * The placements of a region that has its own frame, in one instance of a tileset. They are in no index: selection
 * reaches them through their region, and so they come and go with it.
 */
export class InnerCopies {
  readonly ids: number[] = [];
  /** The last survey before which selection came by. */
  visitedIn = 0;
  /** For each placement, its place in the file of copies. */
  private readonly copies: number[] = [];
  private readonly crowds: Crowd[] = [];
  private seenMoves = -1;
  private seenRadius = NaN;

  /** `host` and `tree` are those of the instance, and `styleOf` gives the style of a row of the part table. */
  constructor(
    readonly region: StreamedRegion,
    readonly instance: number,
    readonly host: Crowd,
    private readonly tree: StyledTree,
    private readonly trees: StyledTrees,
    private readonly population: Population<Crowd>,
    styleOf: (row: number) => Style,
  ) {
    const { whole } = host.component.styles;
    const plain = this.addCrowd(tree.style, host.slotColors, host.instanceColors);
    const parts = region.node.copies?.content!.parts;
    population.placements.reserve(parts?.length ?? 1);
    if (!parts) this.add(plain, 0);
    parts?.forEach((row, copy) => {
      const style = styleOf(row);
      if (style.shownOpacity > 0) this.add(style.drawsAs(whole) ? plain : this.addStyledCrowd(style), copy);
    });
    this.followComponent();
  }

  followComponent(): void {
    for (const crowd of this.crowds) crowd.follow(null);
  }

  /** Follows the instance, and the bounds of the levels that have arrived. `moves` counts the former's changes. */
  place(moves: number): void {
    const { region } = this;
    const { node } = region;
    if (node.copies) region.growBounds();
    if (moves === this.seenMoves && region.radius === this.seenRadius) return;
    this.seenMoves = moves;
    this.seenRadius = region.radius;

    const { placements } = this.population;
    const matrices = node.copies?.content!.matrices;
    this.host.component.getCopyMatrix(this.instance, toWorld).multiply(matrix.makeTranslation(...node.frame.origin));
    this.ids.forEach((id, at) => {
      placements.setMatrix(
        id,
        matrices ? matrix.fromArray(matrices, this.copies[at] * 16).premultiply(toWorld) : toWorld,
      );
      placements.setBounds(id, region.bounds);
    });
  }

  dispose(): void {
    for (const id of this.ids) this.population.remove(id);
    for (const crowd of this.crowds) crowd.dispose();
  }

  private add(crowd: Crowd, copy: number): void {
    this.ids.push(this.population.placements.add(crowd, this.instance));
    this.copies.push(copy);
  }

  private addStyledCrowd({ color, emissive, shownOpacity: opacity }: Style): Crowd {
    const { host, tree } = this;
    const hasOwnColor = color !== undefined && color !== host.component.styles.whole.color;
    const hasOneColor = hasOwnColor || tree.style.hasOneColor;
    const style = { emissive, opacity, hasOneColor, replacesColor: hasOneColor, parts: null };
    return hasOwnColor
      ? this.addCrowd(style, color.toArray(), null)
      : this.addCrowd(style, host.slotColors, host.instanceColors);
  }

  private addCrowd(style: ModelStyle, colors: number[], instanceColors: Float32Array | null): Crowd {
    const { trees, host } = this;
    const tree = trees.acquireFor(this.tree.source, style);
    const levels = {
      hierarchy: tree.hierarchyOf(this.region),
      sources: [],
      colors,
      colorsGrow: true,
      release: () => trees.release(tree),
    };
    this.crowds.push(Object.assign(new Crowd(host.component, host.placeable, levels), { instanceColors }));
    return this.crowds.at(-1)!;
  }
}
