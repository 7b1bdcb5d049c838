import { Matrix4 } from 'three';
import type { Box } from '../../core/box';
import { SOLID } from '../../core/dither';
import { DepthTiles } from '../../core/occlusion/depth-tiles';
import { OccluderPainter } from '../../core/occlusion/occluder-painter';
import { ScreenBox } from '../../core/occlusion/screen-box';
import { MIRRORED, type Placements } from '../../core/placements';
import type { Selection } from '../../core/selection';
import { OUTSIDE, type View } from '../../core/view';
import { gatherPatch, PATCH_TRIANGLES, type Patches } from '../../formats/tileset/patches';
import type { Draw, DrawLevel } from '../../render/draw';
import { TileDraw } from './streamed-level';

/** Smaller things hide too little to be worth painting, and so do denser ones. */
const LEAST_RADIUS_PX = 16;
const LEAST_PX_PER_TRIANGLE = 6;

/** Some triangles of a draw, or all of one that has no patches. */
interface Patch {
  readonly draw: Draw;
  readonly patches: Patches | null;
  readonly number: number;
  readonly bounds: Readonly<Box>;
  readonly distance: number;
}

const toClip = new Matrix4();

/**
 * The nearest opaque triangles of a selection, and what they hide. Unlike a frame's occlusion it paints heavy tiles too,
 * a patch at a time: that takes longer than drawing what they hide, but much less than fetching it.
 */
export class Obstacles {
  private readonly tiles = new DepthTiles();
  private readonly painter = new OccluderPainter(this.tiles);
  private readonly box = new ScreenBox(this.tiles);
  private painted = 0;
  private mostPainted = 0;

  constructor(private readonly placements: Placements<unknown>) {}

  /** In place of what was painted before. */
  paint(selection: Selection<DrawLevel>, mostTriangles: number): void {
    const { view, list, pixelError, errorScale } = selection;
    this.painted = 0;
    this.mostPainted = mostTriangles;
    if (mostTriangles === 0 || view.eyeCount !== 1 || !(view.widthPx >= 1 && view.heightPx >= 1)) return;
    this.tiles.clear(Math.round(view.widthPx), Math.round(view.heightPx));
    this.box.follow(view, 1 + pixelError * errorScale);
    for (const entry of this.sortEntries(selection)) {
      const [id, { bounds }] = [list.placements[entry], list.regions[entry]];
      if (this.painted >= mostTriangles) break;
      if (this.hides(id, bounds)) continue;
      const patches = list.levels[entry].draws.flatMap((draw) => this.listPatches(draw, id, bounds, view));
      this.placements.getMatrix(id, toClip).premultiply(this.box.toClip);
      for (const patch of patches.sort((a, b) => a.distance - b.distance)) this.paintPatch(patch, id);
    }
  }

  /** `bounds` are in the frame of the placement `id`. */
  hides(id: number, bounds: Readonly<Box>): boolean {
    return this.painted > 0 && this.box.setPlaced(this.placements, id, bounds).isHidden();
  }

  /** Those that are large enough on screen, nearest first. */
  private sortEntries({ list, view }: Selection<DrawLevel>): number[] {
    const distances = new Map<number, number>();
    for (let entry = 0; entry < list.length; entry++) {
      if (list.isBlock[entry] || list.dithers[entry] !== SOLID || list.levels[entry].kind === 'impostor') continue;
      const box = this.box.setRegion(this.placements, list.placements[entry], list.regions[entry]);
      const distance = box.measureFrom(view.eye).distance;
      const radiusPx = (box.radius * view.pixelsPerUnit) / (view.orthographic ? 1 : distance);
      if (radiusPx >= LEAST_RADIUS_PX) distances.set(entry, distance);
    }
    return [...distances.keys()].sort((a, b) => distances.get(a)! - distances.get(b)!);
  }

  /** Those in view. */
  private listPatches(draw: Draw, id: number, regionBounds: Readonly<Box>, view: View): Patch[] {
    if (draw.opaqueFaces === null) return [];
    const patches = draw instanceof TileDraw ? draw.patches : null;
    if (!patches) return [{ draw, patches, number: 0, bounds: regionBounds, distance: 0 }];
    const inView: Patch[] = [];
    for (let number = 0; 6 * number < patches.boxes.length; number++) {
      const bounds = patches.boxes.subarray(6 * number, 6 * number + 6) as unknown as Box;
      if (view.classify(this.box.setPlaced(this.placements, id, bounds)) !== OUTSIDE)
        inView.push({ draw, patches, number, bounds, distance: this.box.measureFrom(view.eye).distance });
    }
    return inView;
  }

  private paintPatch({ draw, patches, number, bounds }: Patch, id: number): void {
    const { positions, indices } = draw;
    const triangles = Math.min(patches ? PATCH_TRIANGLES : Infinity, indices.length / 3);
    if (this.painted + triangles > this.mostPainted + PATCH_TRIANGLES) return;
    if (
      this.box.setPlaced(this.placements, id, bounds).isHidden() ||
      this.box.rect.areaPx < triangles * LEAST_PX_PER_TRIANGLE
    )
      return;
    const mesh = patches ? gatherPatch(positions, indices, patches.triangles, number) : ([positions, indices] as const);
    const faces = draw.opaqueFaces! * (this.placements.flags[id] & MIRRORED ? -1 : 1);
    this.painter.paint(mesh[0], mesh[1], toClip.elements, faces);
    this.painted += triangles;
  }
}
