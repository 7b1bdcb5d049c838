import type { Plane } from 'three';
import { Side, type CenteredBox } from './centered-box';

/** The clipping planes in use. A bake holds only what shows from outside, so where one of them cuts, meshes are drawn. */
export class Sections {
  /** Those of materials, each with a count of its users. */
  private readonly local = new Map<Plane, number>();
  /** Four numbers a plane. */
  private readonly numbers: number[] = [];
  private length = 0;
  private hasChanged = false;

  /** Follows a material from one list of planes to another. */
  swap(before: readonly Plane[], after: readonly Plane[]): void {
    const { local } = this;
    for (const plane of after) local.set(plane, (local.get(plane) ?? 0) + 1);
    for (const plane of before) if (local.set(plane, local.get(plane)! - 1).get(plane) === 0) local.delete(plane);
  }

  /** Tells whether any plane has come, gone or moved. */
  follow(global: readonly Plane[], withLocal: boolean): boolean {
    const { length } = this;
    this.length = 0;
    this.hasChanged = false;
    global.forEach(this.addPlane);
    if (withLocal) this.local.forEach(this.addLocalPlane);
    return this.hasChanged || this.length !== length;
  }

  crosses(box: CenteredBox): boolean {
    for (let at = 0; at < this.length; at += 4) if (box.sideOf(this.numbers, at) === Side.across) return true;
    return false;
  }

  private readonly addPlane = ({ normal, constant }: Plane): void => {
    for (let axis = 0; axis < 4; axis++, this.length++) {
      const value = axis < 3 ? normal.getComponent(axis) : constant;
      this.hasChanged ||= this.numbers[this.length] !== value;
      this.numbers[this.length] = value;
    }
  };

  private readonly addLocalPlane = (_users: number, plane: Plane): void => this.addPlane(plane);
}
