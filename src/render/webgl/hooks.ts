// What the kit relies on in WebGLRenderer beyond its documented use, and all that differs between versions of three.
import {
  BatchedMesh,
  BufferGeometry,
  Camera,
  Layers,
  LOD,
  Mesh,
  MeshBasicMaterial,
  Object3D,
  ShaderChunk,
  ShaderLib,
  Vector4,
  WebGLRenderTarget,
  type DataTexture,
  type IUniform,
  type Material,
  type WebGLRenderer,
} from 'three';
import type { RenderListener } from '../backend';
import { renderAside } from './render-aside';

const NO_CHILDREN: Object3D[] = [];
const viewport = new Vector4();

/** three calls `update` on an `LOD` as it lists a view, which is the one public hook at that moment. */
class ViewHook extends LOD {
  /** `clone` passes no listener. */
  constructor(private readonly onVisit?: (camera: Camera) => void) {
    super();
    this.layers.enableAll();
  }

  override update(camera: Camera): void {
    this.onVisit?.(camera);
  }

  /** The kit's meshes carry world matrices of their own. */
  override updateMatrixWorld(): void {}

  override raycast(): false {
    this.children = NO_CHILDREN;
    return false;
  }
}

/**
 * Two objects that go first and last in the world. Between them, and only then, the meshes for the camera or light in
 * hand are in the scene; nothing else that walks the scene meets them.
 */
export class RenderHooks {
  readonly first: Object3D;
  readonly last: Object3D;
  listener: RenderListener | null = null;
  /** Its children are in every view, beside the batches. */
  readonly extras = new Object3D();
  /** A shadow pass updates no `LOD`, but tells each mesh before it draws it, and visits its children after that. */
  private readonly shadowStart = new Mesh(new BufferGeometry(), new MeshBasicMaterial());
  private readonly batches = Object.assign(new Object3D(), { children: NO_CHILDREN });

  constructor(renderer: WebGLRenderer) {
    const { shadowStart, batches } = this;
    const [forShadow, forView] = [[shadowStart], [batches, this.extras]];
    const heightPx = (): number => renderer.getCurrentViewport(viewport).w;
    this.first = new ViewHook((camera) => {
      noteCamera(camera);
      batches.children = this.listener!.beginView(camera, heightPx() / renderer.getPixelRatio());
      this.first.children = forView;
    });
    this.last = new ViewHook();
    shadowStart.children = NO_CHILDREN;
    shadowStart.castShadow = true;
    shadowStart.frustumCulled = false;
    shadowStart.layers.enableAll();
    shadowStart.onBeforeShadow = (_renderer, _object, _camera, shadowCamera) => {
      noteCamera(shadowCamera);
      shadowStart.children = this.listener!.beginShadow(shadowCamera, heightPx());
    };
    // The one thing that both kinds of pass ask of every object. So do rays, which `first` keeps out.
    this.first.layers.test = () => ((this.first.children = forShadow), true);
    this.last.layers.test = () => (this.endListing(), true);
  }

  endListing(): void {
    const { first, batches, shadowStart } = this;
    const wasListing = batches.children !== NO_CHILDREN || shadowStart.children !== NO_CHILDREN;
    first.children = batches.children = shadowStart.children = NO_CHILDREN;
    if (wasListing) this.listener!.endListing();
  }

  dispose(): void {
    this.shadowStart.geometry.dispose();
    this.shadowStart.material.dispose();
  }
}

/** From 0.186 on, three asks each mesh whether it is in the frustum. Before that it only asks its layers. */
const ASKS_MESHES = 'intersectsFrustum' in Mesh.prototype;
const cameraLayers = new WeakSet<Layers>();
const neverInView = (): boolean => false;

/** Rays test layers too, and must still hit. */
function testUnlessForCamera(this: Layers, layers: Layers): boolean {
  return !cameraLayers.has(layers) && Layers.prototype.test.call(this, layers);
}

function noteCamera({ layers }: Camera): void {
  if (!ASKS_MESHES) cameraLayers.add(layers);
}

/** When React moves a mesh to another component, the new one may claim it before the old one has let go. */
const claims = new WeakMap<Mesh, number>();

/** Has views and shadow maps pass over a mounted mesh, without changing a field that the app or an exporter reads. */
export function claim(mesh: Mesh, isTaken: boolean): void {
  const count = (claims.get(mesh) ?? 0) + (isTaken ? 1 : -1);
  claims.set(mesh, count);
  const [holder, name, value] = ASKS_MESHES
    ? [mesh, 'intersectsFrustum', neverInView]
    : [mesh.layers, 'test', testUnlessForCamera];
  if (count > 0) Reflect.set(holder, name, value);
  else Reflect.deleteProperty(holder, name);
}

export function isClaimed(mesh: Mesh): boolean {
  return claims.get(mesh)! > 0;
}

/** All that the renderer reads of a `BatchedMesh`, whose own methods would sort, cull and copy again. */
export interface BatchedFields {
  readonly isBatchedMesh: true;
  readonly _matricesTexture: DataTexture;
  readonly _colorsTexture: DataTexture;
  readonly _indirectTexture: DataTexture;
  /** In bytes of the index. */
  readonly _multiDrawStarts: Int32Array;
  readonly _multiDrawCounts: Int32Array;
  readonly _multiDrawCount: number;
  /** Only older versions read it. */
  readonly _multiDrawInstances: null;
}

const BATCHED_FIELDS = [
  '_matricesTexture',
  '_colorsTexture',
  '_indirectTexture',
  '_multiDrawStarts',
  '_multiDrawCounts',
  '_multiDrawCount',
];

/**
 * A material's `onBeforeCompile` often keeps the last shader that it saw, and animates its uniforms. Given the holders
 * of the source's own program, which three keeps privately, a copy's program follows too.
 */
export function shareHookUniforms(
  uniforms: Record<string, IUniform>,
  stock: Set<string>,
  source: Material,
  renderer: WebGLRenderer,
): void {
  const compiled = (renderer.properties.get(source) as { uniforms?: Record<string, IUniform> }).uniforms;
  for (const name of Object.keys(uniforms)) if (!stock.has(name) && compiled?.[name]) uniforms[name] = compiled[name];
}

const LIT = ['lambert', 'phong', 'physical'];
const COLORED = ['basic', ...LIT];
const ALL = [...COLORED, 'depth', 'distance' in ShaderLib ? 'distance' : 'distanceRGBA'];

/** Every chunk that a patch replaces, and the stock shaders that must include it. */
const CHUNKS = {
  color_vertex: [...COLORED, 'toon', 'matcap'],
  defaultnormal_vertex: LIT,
  begin_vertex: ALL,
  project_vertex: ALL,
  envmap_vertex: ['basic', 'lambert', 'phong'],
  shadowmap_vertex: LIT,
  shadowmap_pars_fragment: LIT,
  logdepthbuf_fragment: [...COLORED, 'depth'],
  map_fragment: ALL,
  alphamap_fragment: COLORED,
  alphatest_fragment: ALL,
  roughnessmap_fragment: ['physical'],
  metalnessmap_fragment: ['physical'],
  normal_fragment_begin: LIT,
  normal_fragment_maps: LIT,
  emissivemap_fragment: [...LIT, 'toon'],
  lights_phong_fragment: ['phong'],
  aomap_fragment: COLORED,
};

/** The chunks whose own text a patch edits, and what it looks for there. */
const EDITED_TEXT = {
  shadowmap_pars_fragment: /varying /g,
  aomap_fragment: /texture2D\( aoMap, vAoMapUv \)\.r - 1\.0 \) \* aoMapIntensity/g,
};

/** Before 0.185 one stock shader has a space before the brackets. */
export const MAIN = /void\s+main\s*\(\s*(?:void)?\s*\)/g;

/** By name, what takes the place of each `#include`. */
export type Chunks = Partial<Record<keyof typeof CHUNKS, string>>;

/** Throws when a chunk that this kind of shader should have is not there. */
export function replaceChunks(code: string, chunks: Chunks, shaderID: string): string {
  for (const [name, replacement] of Object.entries(chunks)) {
    const include = `#include <${name}>`;
    if (!code.includes(include) && CHUNKS[name as keyof Chunks].includes(shaderID))
      throw new Error(`r3f-lod: three's ${shaderID} shader has no chunk ${name}.`);
    code = code.replace(include, () => replacement);
  }
  return code;
}

export function editChunk(name: keyof typeof EDITED_TEXT, replacement: string): string {
  return ShaderChunk[name].replace(EDITED_TEXT[name], replacement);
}

/** What this version of three lacks of all the above, in words; null when it has everything. */
export function findMissingHook(renderer: WebGLRenderer): string | null {
  for (const [name, shaders] of Object.entries(CHUNKS)) {
    const includes = (id: string): boolean =>
      `${ShaderLib[id]?.vertexShader}${ShaderLib[id]?.fragmentShader}`.includes(`#include <${name}>`);
    if (!shaders.every(includes)) return `the shader chunk ${name}`;
  }
  for (const [name, text] of Object.entries(EDITED_TEXT))
    if (!ShaderChunk[name as keyof typeof EDITED_TEXT]?.match(text)) return `the known text of the chunk ${name}`;
  if (!('onBeforeShadow' in Object3D.prototype)) return 'onBeforeShadow';

  const batched = new BatchedMesh(1, 1, 1);
  const missingField = BATCHED_FIELDS.find((name) => !(name in batched));
  if (missingField) return `BatchedMesh's ${missingField}`;
  let isVisited = false;
  const target = new WebGLRenderTarget(1, 1, { depthBuffer: false });
  renderAside(renderer, new ViewHook(() => (isVisited = true)), target);
  target.dispose();
  return isVisited || renderer.getContext().isContextLost() ? null : 'the call to LOD.update';
}
