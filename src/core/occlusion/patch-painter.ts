import type { Placements } from '../placements';
import { OUTSIDE, type View } from '../view';
import type { Thorough } from './occluders';
import { gatherPatch, PATCH_TRIANGLES } from './patches';

/** Denser patches hide too little to be worth painting. */
const LEAST_PX_PER_TRIANGLE = 6;

/** Paints heavy surfaces a patch at a time, nearest first. One that has no patches is one, within its region's bounds. */
export function paintByPatches(placements: Placements<unknown>, view: View, budget: number): Thorough {
  return {
    budget,
    paint({ positions, indices, patches }, { faces, id, bounds }, box, occluders) {
      const boxes = patches?.boxes ?? Float32Array.from(bounds);
      const locate = (patch: number): typeof box => box.setPlaced(placements, id, boxes.subarray(6 * patch));
      const distances = new Map<number, number>();
      for (let patch = 0; 6 * patch < boxes.length; patch++)
        if (view.classify(locate(patch)) !== OUTSIDE) distances.set(patch, box.measureFrom(view.eye).distance);

      const triangles = Math.min(patches ? PATCH_TRIANGLES : Infinity, indices.length / 3);
      for (const [patch] of [...distances].sort(([, a], [, b]) => a - b)) {
        if (occluders.painted + triangles > budget + PATCH_TRIANGLES) return;
        if (locate(patch).isHidden() || box.rect.areaPx < triangles * LEAST_PX_PER_TRIANGLE) continue;
        if (patches) occluders.paintTriangles(...gatherPatch(positions, indices, patches.triangles, patch), faces);
        else occluders.paintTriangles(positions, indices, faces);
      }
    },
  };
}
