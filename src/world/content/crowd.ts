import type { Gate } from '../../core/dither';
import type { Hierarchy, Region } from '../../core/region';
import type { ForcedLevel } from '../../core/settings';
import type { SpatialIndex } from '../../core/spatial-index';
import type { DrawLevel, PaintedCrowd } from '../../render/draw';
import type { Component } from '../handle/component';
import type { Levels, Placeable, Tint } from './placeable';

const NO_IDS: number[] = [];
let lastColors: number[] = [];

export function haveSameNumbers(a: ArrayLike<number>, b: ArrayLike<number>): boolean {
  let isSame = a.length === b.length;
  for (let at = 0; isSame && at < a.length; at++) isSame = a[at] === b[at];
  return isSame;
}

/** Components that mount together mostly have the same colours, and packing them is quicker from one array. */
function shareColors(colors: number[]): number[] {
  return (lastColors = haveSameNumbers(colors, lastColors) ? lastColors : colors);
}

/** Copies that one component draws with the same levels: all that are tinted in one way. */
export class Crowd implements PaintedCrowd {
  hierarchy: Hierarchy<DrawLevel>;
  slotColors: number[];
  instanceColors: Float32Array | null = null;
  visible = true;
  castShadow = false;
  receiveShadow = false;
  castsShadow = false;
  pixelError: number | undefined;
  hysteresis: number | undefined;
  forceLevel: ForcedLevel | undefined;
  gate: Gate | null = null;
  levelGates: Gate[][] | null = null;
  index: SpatialIndex | null = null;

  constructor(
    readonly component: Component,
    readonly placeable: Placeable,
    public levels: Levels,
    readonly tint: Tint = 'none',
  ) {
    this.hierarchy = levels.hierarchy;
    this.slotColors = levels.colorsGrow ? levels.colors : shareColors(levels.colors);
  }

  get slotIds(): readonly number[] {
    return this.levels.ids ?? NO_IDS;
  }

  setLevels(levels: Levels): void {
    const { colorsGrow } = this.levels;
    this.levels.release();
    this.levels = levels;
    this.hierarchy = levels.hierarchy;
    if (levels.colorsGrow) this.slotColors = levels.colors;
    else if (colorsGrow || !haveSameNumbers(levels.colors, this.slotColors))
      this.slotColors = shareColors(levels.colors);
  }

  /** Takes over the component's props, which selection reads from here. */
  follow(levelGates: Gate[][] | null): void {
    const { group, props, gate, isShown } = this.component;
    this.visible = isShown && this.placeable.isShown;
    this.castShadow = group.castShadow;
    this.receiveShadow = group.receiveShadow;
    this.castsShadow = group.castShadow || levelGates !== null || this.placeable.castsShadow;
    this.pixelError = props.pixelError;
    this.hysteresis = props.hysteresis;
    this.forceLevel = props.forceLevel;
    this.gate = gate;
    this.levelGates = levelGates;
  }

  innerCopies(region: Region<DrawLevel>, instance: number): readonly number[] {
    return this.placeable.listInnerCopies!(region, instance);
  }

  dispose(): void {
    this.levels.release();
  }
}
