import { SharedPool } from '../../core/shared-pool';
import type { Pass } from '../../render/pass';
import type { Library } from '../models/library';
import type { Owner } from '../placing/owner';
import type { NodeWatch } from '../watch/node-watch';
import type { World } from '../world';
import { Figure } from './figure';
import { PosedLevel, type FigureBuild } from './figure-build';
import { LevelSwapper } from './level-swapper';

/** A world's skinned and morphed meshes. They stay loose, and selection chooses which triangles three draws. */
export class Figures {
  readonly builds = new SharedPool<number, FigureBuild>();
  readonly swapper: LevelSwapper;
  private readonly byOwner = new Map<Owner, Map<NodeWatch, Figure>>();
  private readonly all = new Set<Figure>();

  constructor(
    world: World,
    private readonly library: Library,
  ) {
    this.swapper = new LevelSwapper(world);
  }

  get bytes(): number {
    return [...this.builds.values()].reduce((sum, build) => sum + build.bytes, 0);
  }

  /** A figure takes a draw for each of its materials. */
  countDraws({ list }: Pass): number {
    let draws = 0;
    for (let entry = 0; entry < list.length; entry++) {
      const level = list.levels[entry];
      if (level instanceof PosedLevel) draws += level.runCount;
    }
    return draws;
  }

  /** Call when a component's loose things have changed. Authored levels are drawn as they are. */
  followOwner(owner: Owner): void {
    const nodes = owner.loose.nodes.filter((node) => node.mesh?.isDeformed && !owner.template!.layout.levelOf(node));
    const known = this.byOwner.get(owner) ?? new Map<NodeWatch, Figure>();
    const figures = new Map(
      nodes.map((node) => [node, known.get(node) ?? new Figure(node, owner, this.builds, this.library)]),
    );
    for (const [node, figure] of known) if (!figures.has(node) && this.all.delete(figure)) figure.dispose();
    for (const figure of figures.values()) this.all.add(figure);
    if (figures.size > 0) this.byOwner.set(owner, figures);
    else this.byOwner.delete(owner);
  }

  /** Call before each render, once the components are up to date. */
  follow(): void {
    this.all.forEach(followFigure);
  }

  putOn(pass: Pass): void {
    if (this.all.size === 0) return;
    this.all.forEach(this.addToSwapper);
    this.swapper.putOn(pass);
  }

  private readonly addToSwapper = ({ placed }: Figure): void => void (placed && this.swapper.add(placed));
}

const followFigure = (figure: Figure): void => figure.follow();
