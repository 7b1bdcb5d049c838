import { Color, type Matrix4, type Object3D } from 'three';
import type { Disguise } from '../groups';
import { PartTable } from '../template/part-table';
import type { NodeWatch } from '../watch/node-watch';
import type { LODInstances } from './instance-input';
import { Instances } from './instances';
import { dropBadSettings, readSourceRequest, readWholeStyle, type OwnerProps } from './owner-props';
import { PartStyles } from './part-styles';
import { sourceKey, type Source, type SourceRequest } from './source';
import { Stance } from './stance';
import type { Style } from './style';

/** What a component's props ask for: a model, its copies and their styles. An `Owner` places it. */
export abstract class Commission extends Stance {
  props: OwnerProps = {};
  /** The debug panel's edits, which win over the props, and what applies the last props again with them. */
  edits: OwnerProps | null = null;
  repeatUpdate?: () => void;
  instances: Instances | null = null;
  readonly styles = new PartStyles();
  source: Source | null = null;
  protected needsRestyle = false;
  protected needsPoll = false;
  private sourceKey = '';
  private readonly reported = new Set<string>();

  get copyCount(): number {
    return this.instances?.count ?? 1;
  }

  get partTable(): PartTable | null {
    const template = this.source?.template;
    return template ? PartTable.of(template, this.props.partKey) : null;
  }

  /** From the model's space to the world's, for one instance. */
  getCopyMatrix(index: number, target: Matrix4): Matrix4 {
    const { matrixWorld } = this.group;
    return this.instances ? this.instances.getMatrix(index, target).premultiply(matrixWorld) : target.copy(matrixWorld);
  }

  /** How one copy of a node looks, for what three draws itself. */
  styleOf(node: NodeWatch, copy: number, target: Style): Style {
    const { styles } = this;
    target.color = this.instances?.getColor(copy, new Color()) ?? undefined;
    if (styles.size === 0) return target.inherit(styles.whole);
    return target.inherit(styles.resolvePart((this.source?.tiles ?? this.partTable!).partOf(node)));
  }

  /** Call after each React render. `jsx` is the group that holds the children. */
  update(given: OwnerProps, jsx: Object3D, disguise: Disguise | null): void {
    this.repeatUpdate = this.update.bind(this, given, jsx, disguise);
    if (this.edits) given = { ...given, ...this.edits };
    const before = this.props;
    const fail = (error: Error): void => this.fail(error);
    const props = (this.props = dropBadSettings((this.props = given), fail));
    const request = readSourceRequest(props, jsx, disguise, fail);
    if (sourceKey(request) !== this.sourceKey) {
      this.sourceKey = sourceKey(request);
      this.source?.dispose();
      this.source = this.openSource(request);
    } else this.needsPoll = true;

    const whole = readWholeStyle(props);
    this.needsRestyle ||= !whole.looksLike(this.styles.whole) || props.partKey !== before.partKey;
    this.styles.whole = whole;
    this.styles.followProp(props.parts, fail);
    this.followInstances(props.instances);
  }

  /** Each message is reported once. */
  fail(error: Error): void {
    if (this.reported.has(error.message)) return;
    this.reported.add(error.message);
    this.world.report(error, this.props.onError);
  }

  protected abstract openSource(request: SourceRequest): Source;

  private followInstances(source: LODInstances | undefined): void {
    const last = this.instances;
    if (last ? last.isMadeFrom(source) : !source) return;
    this.hasMoved = true;
    try {
      this.instances = source ? new Instances(source).inherit(last) : null;
    } catch (error) {
      this.instances = new Instances([]);
      this.fail(error as Error);
    }
  }
}
