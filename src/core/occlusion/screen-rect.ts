/** Whole pixels within the screen, from `left`, `bottom` up to `right`, `top`, and the nearest depth of what lies in them. */
export class ScreenRect {
  left = 0;
  bottom = 0;
  right = 0;
  top = 0;
  depth = 0.5;

  get areaPx(): number {
    return Math.max(0, this.right - this.left) * Math.max(0, this.top - this.bottom);
  }
}
