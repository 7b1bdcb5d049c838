import { Color, type Matrix4 } from 'three';
import type { Gate } from '../../core/dither';
import type { LODPartInfo } from '../../core/part-info';
import type { User } from '../../graph/user';
import { PartStyles } from '../../style/part-styles';
import { Style } from '../../style/style';
import type { LODInstances } from './instance-input';
import { Instances } from './instances';
import type { LODGroup } from './lod-group';
import { readWholeStyle, type HandleProps } from './props';

export interface ComponentUser extends User {
  /** One of its copies has gone over to another authored level. */
  noteSwitch(): void;
}

/** What one `<ScreenLOD>` asks for, by its props, its ref and its place in the scene. */
export class Component {
  props: HandleProps = {};
  instances: Instances | null = null;
  readonly styles = new PartStyles();
  /** The ids of the parts that its `<LODPart>`s show. */
  shownPartIds: ReadonlySet<string> | null = null;
  /** False while any of its files is on its way. */
  isComplete = false;
  isShown = true;
  gate: Gate | null = null;
  /** These two hold until its content has been refreshed. */
  hasMoved = true;
  needsRestyle = false;

  constructor(
    readonly group: LODGroup,
    readonly user: ComponentUser,
  ) {}

  get copyCount(): number {
    return this.instances?.count ?? 1;
  }

  /** From the model's space to the world's, for one instance. */
  getCopyMatrix(index: number, target: Matrix4): Matrix4 {
    const { matrixWorld } = this.group;
    return this.instances ? this.instances.getMatrix(index, target).premultiply(matrixWorld) : target.copy(matrixWorld);
  }

  /** How one copy of a part is shown, for what three draws itself. */
  styleOf(part: LODPartInfo | null, copy: number): Style {
    const style = new Style();
    style.inherit(this.styles.resolvePart(part));
    if (style.color === this.styles.whole.color)
      style.color = this.instances?.getColor(copy, new Color()) ?? style.color;
    return style;
  }

  /** They must have been checked. Tells whether other levels may be needed, which a new pose alone does not count as. */
  followProps(props: HandleProps, before: HandleProps): boolean {
    const { copyCount } = this;
    const whole = readWholeStyle(props);
    this.needsRestyle ||= !whole.drawsAs(this.styles.whole) || props.partKey !== before.partKey;
    this.styles.whole = whole;
    this.styles.followProp(props.parts, (error) => this.user.fail(error));
    this.followInstances(props.instances);
    const hasNewRule = props.pixelError !== before.pixelError || props.forceLevel !== before.forceLevel;
    return hasNewRule || this.needsRestyle || this.styles.changed.length > 0 || this.copyCount !== copyCount;
  }

  /** Call when its content has taken over all that has changed. */
  forgetChanges(): void {
    this.hasMoved = this.needsRestyle = false;
    if (this.instances) this.instances.changed.length = 0;
  }

  private followInstances(source: LODInstances | undefined): void {
    const last = this.instances;
    if (last ? last.isMadeFrom(source) : !source) return;
    this.hasMoved = true;
    try {
      this.instances = source ? new Instances(source).inherit(last) : null;
    } catch (error) {
      this.instances = new Instances([]);
      this.user.fail(error as Error);
    }
  }
}
