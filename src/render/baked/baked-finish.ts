import {
  DoubleSide,
  MeshBasicMaterial,
  MeshDepthMaterial,
  MeshDistanceMaterial,
  MeshLambertMaterial,
  MeshPhongMaterial,
  MeshStandardMaterial,
  type Material,
  type Texture,
} from 'three';
import { Finish } from '../finish';
import { BILLBOARD } from './billboard-shader';
import { coveragePatch } from './coverage-shader';
import { IMPOSTOR_FRAGMENT } from './impostor-fragment';
import { IMPOSTOR_VERTEX } from './impostor-vertex';
import { PLACEMENT } from './placement-shader';
import { PROXY } from './proxy-shader';
import { patchMaterial, type ShaderPatch } from '../shader-patch';
import type { Sheet } from './sheet';
import { createEdgeUniforms, type SoftEdges } from './soft-edges';
import { layersPatch, surfacePatch } from './surface-shader';

/** The settings of the source's materials that a bake does not hold. A material will do. */
export type Traits = Partial<
  Pick<MeshBasicMaterial, 'clippingPlanes' | 'clipIntersection' | 'clipShadows' | 'fog' | 'toneMapped'>
>;

const MATERIALS = {
  unlit: MeshBasicMaterial,
  lambert: MeshLambertMaterial,
  phong: MeshPhongMaterial,
  standard: MeshStandardMaterial,
};

const IMPOSTOR: ShaderPatch = { name: 'impostor', vertex: IMPOSTOR_VERTEX, fragment: IMPOSTOR_FRAGMENT };
const CASTER: ShaderPatch = { name: 'caster', defines: ['LOD_CASTER'] };
const CUT_OUT: ShaderPatch = { name: 'cut-out', defines: ['LOD_CUT_OUT'] };
/** A card faces the eye whichever way a mirror winds it. */
const CARD = { side: DoubleSide };

export function proxyFinish(sheet: Sheet, traits: Traits): Finish {
  const patches = [PLACEMENT, layersPatch(sheet), PROXY, surfacePatch()];
  return new Finish(() => patchMaterial(new MATERIALS[sheet.shading](traits), patches));
}

export function cutOutProxyFinish(sheet: Sheet, traits: Traits, edges: SoftEdges): Finish {
  const create = (): Material => new MATERIALS[sheet.shading](traits);
  return finishWithHoles(create, edges, [CUT_OUT, layersPatch(sheet), PROXY], [surfacePatch()]);
}

export function impostorFinish(sheet: Sheet, traits: Traits, edges: SoftEdges): Finish {
  const create = (): Material => new MATERIALS[sheet.shading]({ ...traits, ...CARD });
  return finishWithHoles(create, edges, [layersPatch(sheet), IMPOSTOR], [surfacePatch()]);
}

/** Unlit, as a ready picture has its light in it. */
export function billboardFinish(map: Texture, traits: Traits, edges: SoftEdges): Finish {
  return finishWithHoles(() => new MeshBasicMaterial({ ...traits, ...CARD, map }), edges, [BILLBOARD], []);
}

/** Its shadows take the same `outline` patches, and so have the same holes. */
function finishWithHoles(
  create: () => Material,
  edges: SoftEdges,
  outline: ShaderPatch[],
  lighting: ShaderPatch[],
): Finish {
  const finish = new Finish(() => {
    const material = create();
    return patchMaterial(material, [PLACEMENT, coveragePatch(edges.applyTo(material)), ...outline, ...lighting]);
  });
  const casting = [CASTER, PLACEMENT, coveragePatch(createEdgeUniforms()), ...outline];
  finish.depthMaterial = patchMaterial(new MeshDepthMaterial(), casting);
  finish.distanceMaterial = patchMaterial(new MeshDistanceMaterial(), casting);
  return finish;
}
