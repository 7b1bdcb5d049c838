import { Color, type Material } from 'three';
import type { Region } from '../../core/region';
import type { Draw, DrawLevel, PaintedCrowd } from '../../render/draw';
import type { World } from '../../world/world';
import { afterEachFrame } from '../frames';
import { kindColor, levelColor, WIRE_COLOR } from './palette';
import type { ViewOptions } from './view-options';
import { patchMaterial, type ShaderPatch } from '../../render/webgl/shader-patch';

/** A copy's colour only multiplies the model's, and red on green leaves is black. This keeps just their lightness. */
const READ_TINT = /* glsl */ `
  #ifdef USE_BATCHING_COLOR
    lodTint = getBatchingColor(getIndirectIndex(gl_DrawID)).rgb;
  #elif defined(USE_INSTANCING_COLOR)
    lodTint = instanceColor.rgb;
  #endif
  #include <color_vertex>`;
const APPLY_TINT = /* glsl */ `
  float lodLightness = dot(diffuseColor.rgb / max(lodTint, 0.01), vec3(0.3, 0.6, 0.1));
  diffuseColor.rgb = lodTint * mix(0.25, 0.9, sqrt(saturate(lodLightness)));
  #include <alphamap_fragment>`;

const TINT: ShaderPatch = {
  name: 'tint',
  vertex: { head: 'varying vec3 lodTint;', chunks: { color_vertex: READ_TINT } },
  fragment: { head: 'varying vec3 lodTint;', chunks: { alphamap_fragment: APPLY_TINT } },
};

/** Colours what the kit draws, or shows its edges, by changing only its own draws and materials. Returns the undoing. */
export function paint(world: World, { colorBy, wireframe }: Pick<ViewOptions, 'colorBy' | 'wireframe'>): () => void {
  const paintedAs = new WeakMap<PaintedCrowd, object>();
  const draws = new Set<Draw>();
  const undoings = new Map<Material, () => void>();

  const paintRegion = ({ levels, children, supply }: Region<DrawLevel>): void => {
    levels.forEach((level, number) => {
      const color = { level: levelColor(number), kind: kindColor(level.kind), none: WIRE_COLOR }[colorBy];
      for (const draw of level.draws) {
        draws.add(draw);
        draw.tint = new Color(color).toArray();
        // An impostor's triangles are a card, which says nothing of its shape.
        const isWired = wireframe && !['impostor', 'billboard'].includes(draw.materials.spec.surface.kind);
        for (const material of [false, true].flatMap((isPooled) =>
          [false, true].map((fades) => draw.materials.get(fades, isPooled)),
        )) {
          if (!undoings.has(material)) undoings.set(material, patch(material, isWired));
        }
      }
    });
    if (!supply) children.forEach(paintRegion);
  };

  const paintNewcomers = (): void => {
    const { list } = world.views.main;
    let hasPainted = false;
    for (let entry = 0; entry < list.length; entry++) {
      const crowd = world.population.placements.owners[list.placements[entry]];
      // A streamed region's draws come and go, so it is painted when it shows new ones.
      const region = list.regions[entry];
      const isNewTile = region.supply && list.levels[entry].draws.some((draw) => !draws.has(draw));
      if (!crowd || (!isNewTile && paintedAs.get(crowd) === crowd.hierarchy)) continue;
      paintedAs.set(crowd, crowd.hierarchy);
      paintRegion(isNewTile ? region : crowd.hierarchy.root);
      hasPainted = true;
    }
    if (!hasPainted) return;
    for (const draw of draws) if (draw.disposed) draws.delete(draw);
    forgetColors(world);
  };

  paintNewcomers();
  const stop = afterEachFrame(world, paintNewcomers);
  return () => {
    stop();
    for (const draw of draws) draw.tint = null;
    for (const undo of undoings.values()) undo();
    forgetColors(world);
  };
}

/** Large crowds are drawn from buffers that are filled again only when their colours are a new array. */
function forgetColors(world: World): void {
  for (const crowd of world.population.largeCrowds) crowd.slotColors = [...crowd.slotColors];
  world.redraw();
}

function patch(material: Material & { wireframe?: boolean }, isWired: boolean): () => void {
  const { onBeforeCompile, customProgramCacheKey, wireframe } = material;
  if (isWired) material.wireframe = true;
  patchMaterial(material, [TINT]);
  material.needsUpdate = true;
  return () => void Object.assign(material, { onBeforeCompile, customProgramCacheKey, wireframe, needsUpdate: true });
}
