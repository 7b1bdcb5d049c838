import { Matrix4 } from 'three';
import type { LODPartInfo } from '../../core/part-info';
import type { Recipe } from '../../worker/builder';
import { dressBillboard } from '../models/billboard';
import type { Library } from '../models/library';
import { dressModel, type Outfit } from '../models/outfit';
import type { Bundle } from '../template/bundle';
import type { Piece } from '../template/piece';
import { BundleStyles, dressWhole } from './bundle-styles';
import type { Owner } from './owner';
import { Style } from './style';

const LEVELS: Recipe = { kind: 'levels', bake: true };
/** Up to this many meshes that are all styled alike are dressed as a whole, which keeps their bakes and instancing. */
const MOST_TO_COMPARE = 64;

/** Dresses the bundles of one piece in one component's styles. */
export class Wardrobe {
  private bundleStyles: Map<Bundle, BundleStyles> | null = null;

  constructor(
    private readonly piece: Piece,
    private readonly owner: Owner,
    private readonly library: Library,
  ) {}

  dress(bundle: Bundle, isTinted: boolean): Outfit {
    const { piece, library } = this;
    const { model, slots, omitted, disguise } = bundle;
    const dress = { ...this.styleOf(bundle), slots, omitted, isTinted };
    if (disguise?.kind !== 'billboard')
      return dressModel(model, { ...dress, recipe: disguise ?? (piece.set ? null : LEVELS) }, library);
    // Until its shader has come, the picture is drawn on its plane.
    if (!library.atlases.want(() => model.announce())) return dressModel(model, { ...dress, recipe: null }, library);
    const matrix = piece.locate(bundle.members[0], new Matrix4());
    return dressBillboard(disguise.map, matrix, { ...dress, recipe: null }, library);
  }

  /** Follows one part's style, and tells whether the piece must be dressed again. */
  restylePart(bundle: Bundle, part: number, nearest: LODPartInfo | null): boolean {
    const bundleStyles = this.bundleStyles?.get(bundle);
    if (!bundleStyles || bundle.members.length <= MOST_TO_COMPARE) return true;
    const { styles } = this.owner;
    return bundleStyles.set(part, styles.resolveBatched(nearest), styles.whole);
  }

  dispose(): void {
    for (const bundleStyles of this.bundleStyles?.values() ?? []) bundleStyles.dispose();
  }

  private styleOf(bundle: Bundle): ReturnType<BundleStyles['dress']> {
    const { styles } = this.owner;
    const { members } = bundle;
    let bundleStyles = this.bundleStyles?.get(bundle);
    if (bundleStyles && members.length > MOST_TO_COMPARE) return bundleStyles.dress(styles.whole);
    if (styles.size === 0) return dressWhole(styles.whole);

    const table = this.owner.partTable!;
    const first = new Style().inherit(styles.resolveBatched(table.partOf(members[0])));
    const isUniform = members.every((node) => styles.resolveBatched(table.partOf(node)).looksLike(first));
    if (isUniform && members.length <= MOST_TO_COMPARE) return dressWhole(first);
    if (!bundleStyles) (this.bundleStyles ??= new Map()).set(bundle, (bundleStyles = new BundleStyles(bundle)));
    for (const [part, node] of members.entries())
      bundleStyles.set(part, styles.resolveBatched(table.partOf(node)), styles.whole);
    return bundleStyles.dress(styles.whole);
  }
}
