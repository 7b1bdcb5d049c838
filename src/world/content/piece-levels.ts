import { Color, Matrix4 } from 'three';
import type { Merge } from '../../graph/merge';
import type { Piece } from '../../graph/piece';
import { hasColorDetail } from '../../render/mesh-materials';
import type { BuiltSources } from '../../sources/built/built-sources';
import type { PartStyleTable } from '../../style/part-style-table';
import type { Style } from '../../style/style';
import type { StyledTrees } from '../../style/styled-tree';
import type { Recipe } from '../../worker/builder';
import type { AuthoredLevels } from './authored-levels';
import type { Levels, Tint } from './placeable';

const LEVELS: Recipe = { kind: 'levels', bake: true };
const WHITE = new Color(1, 1, 1);

/** How one component shows one merge. */
export interface MergeStyle {
  readonly whole: Style;
  readonly parts: PartStyleTable | null;
}

/** Finds the levels of a world's pieces: a source for each merge, in a style. */
export class PieceLevels {
  constructor(
    private readonly sources: BuiltSources,
    private readonly trees: StyledTrees,
    private readonly authored: AuthoredLevels,
  ) {}

  /** Null while nothing of it is merged. */
  acquire(piece: Piece, styleOf: (merge: Merge) => MergeStyle, tint: Tint): Levels | null {
    const all = piece.merges.map((merge) =>
      merge?.isReady ? this.acquireOne(piece, merge, styleOf(merge), tint) : null,
    );
    return piece.set ? this.authored.join(piece, all) : all[0];
  }

  private acquireOne(piece: Piece, merge: Merge, { whole, parts }: MergeStyle, tint: Tint): Levels {
    const { sources, trees } = this;
    const { model, slots, omitted } = merge;
    const disguise = merge.isLines ? null : merge.disguise;
    const { emissive, shownOpacity: opacity } = whole;
    const isRecolored = tint === 'replaces' || !!whole.color;
    const replacesColor = isRecolored && slots.some(({ material }) => hasColorDetail(material.material));
    const color = tint !== 'none' ? WHITE : (whole.color ?? (slots.length === 1 ? slots[0].material.color : null));
    const isStyled = !!emissive || opacity !== 1 || parts?.isEmpty === false;
    const isBillboard = disguise?.kind === 'billboard';
    const recipe = isBillboard || merge.isLines ? null : (disguise ?? (piece.set ? null : LEVELS));
    // Until its shader has come, a billboard's picture is drawn on its plane.
    const lease =
      (isBillboard &&
        sources.acquireBillboard(disguise.map, piece.locate(merge.members[0], new Matrix4()), slots[0], () =>
          model.announce(),
        )) ||
      sources.acquire(model, { slots, recipe, omitted, isWhite: color !== null }, isStyled);
    const tree = trees.acquireFor(lease.source, { emissive, opacity, hasOneColor: false, replacesColor, parts });
    return {
      hierarchy: tree.hierarchyOf(),
      sources: [lease.source],
      colors: [...slots.map(({ material }) => color ?? material.color), color ?? WHITE].flatMap((each) =>
        each.toArray(),
      ),
      ids: [...slots, slots[0]].map(({ id }) => id),
      isRecolored,
      release() {
        trees.release(tree);
        lease.release();
      },
    };
  }
}
