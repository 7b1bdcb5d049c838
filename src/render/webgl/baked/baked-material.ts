import type { Material, Object3D, WebGLRenderer } from 'three';
import { BakedShapes } from '../../baked/baked-shapes';
import type { MaterialSpec, SurfaceSpec } from '../../material-spec';
import type { ShaderPatch } from '../shader-patch';
import { createMaterial } from '../webgl-material';
import { BILLBOARD } from './billboard-shader';
import { coveragePatch } from './coverage-shader';
import { IMPOSTOR_FRAGMENT } from './impostor-fragment';
import { IMPOSTOR_VERTEX } from './impostor-vertex';
import { PLACEMENT } from './placement-shader';
import { PROXY } from './proxy-shader';
import { createEdgeUniforms, SoftEdges } from './soft-edges';
import { layersPatch, SURFACE } from './surface-shader';

const IMPOSTOR: ShaderPatch = { name: 'impostor', vertex: IMPOSTOR_VERTEX, fragment: IMPOSTOR_FRAGMENT };
const CASTER: ShaderPatch = { name: 'caster', defines: ['LOD_CASTER'] };
const CUT_OUT: ShaderPatch = { name: 'cut-out', defines: ['LOD_CUT_OUT'] };

/** `parent` gets a mesh that lets outlines be smooth on a transparent canvas too. It draws only in renders that need it. */
export function createBakedShapes(renderer: WebGLRenderer, parent?: Object3D): BakedShapes {
  const edges = new SoftEdges(renderer);
  parent?.add(edges.useSeal());
  return new BakedShapes(
    renderer,
    (spec) => createBakedMaterial(spec, edges),
    () => edges.dispose(),
  );
}

function createBakedMaterial(spec: MaterialSpec, edges: SoftEdges): Material {
  const { base, surface } = spec;
  const outline = listOutlinePatches(surface);
  if (surface.kind === 'proxy') return createMaterial(spec, [PLACEMENT, ...outline, SURFACE]);

  const uniforms = createEdgeUniforms();
  const withHoles = [PLACEMENT, coveragePatch(uniforms), ...outline];
  // A shadow takes the same outline, and so has the same holes.
  if ('isMeshDepthMaterial' in base || 'isMeshDistanceMaterial' in base)
    return createMaterial(spec, [CASTER, ...withHoles]);
  return edges.applyTo(createMaterial(spec, 'sheet' in surface ? [...withHoles, SURFACE] : withHoles), uniforms);
}

function listOutlinePatches(surface: SurfaceSpec): ShaderPatch[] {
  if (!('sheet' in surface)) return [BILLBOARD];
  const layers = layersPatch(surface.sheet);
  return { proxy: [layers, PROXY], cutOutProxy: [CUT_OUT, layers, PROXY], impostor: [layers, IMPOSTOR] }[surface.kind];
}
