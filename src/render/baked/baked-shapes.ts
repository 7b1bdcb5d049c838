import type { Object3D, Texture, WebGLRenderer } from 'three';
import { SharedPool } from '../../core/shared-pool';
import type { Bake } from '../../levels/bake';
import type { Vector } from '../../levels/picture/view';
import type { Finish } from '../finish';
import { Shape, type Triangles } from '../shape';
import { GUTTER_PX } from './atlas';
import { card, impostorTriangles, proxyTriangles } from './bake-triangles';
import { billboardFinish, cutOutProxyFinish, impostorFinish, proxyFinish, type Traits } from './baked-finish';
import { chooseLayers } from './layers';
import { Sheets } from './sheets';
import { SoftEdges } from './soft-edges';

export type { Traits };

export interface BakedShape {
  readonly shape: Shape;
  /** Shared with other bakes, and disposed of with the last of them. A copy's colour multiplies the baked one. */
  readonly finish: Finish;
  readonly poolable: boolean;
  dispose(): void;
}

const FINISHES = { proxy: proxyFinish, cutOutProxy: cutOutProxyFinish, impostor: impostorFinish };

/** Makes bakes drawable by one renderer. Call it between renders: adding a bake uploads its maps. */
export class BakedShapes {
  private readonly sheets: Sheets;
  private readonly edges: SoftEdges;
  private readonly finishes = new SharedPool<string, Finish>();
  private readonly shapes = new Set<BakedShape>();
  private readonly ids = new WeakMap<object, number>();
  private lastId = 0;

  constructor(renderer: WebGLRenderer) {
    this.sheets = new Sheets(renderer);
    this.edges = new SoftEdges(renderer);
  }

  /** Of textures on the GPU, with their mipmaps and free space. Each shape counts its own triangles. */
  get bytes(): number {
    return this.sheets.bytes;
  }

  /** The bake's maps are kept, for a lost context, and must not change. `isAlone` keeps it out of the shared atlases. */
  add(bake: Bake, traits: Traits = {}, isAlone = false): BakedShape {
    const isImpostor = bake.kind === 'impostor';
    const layers = chooseLayers(bake.maps, isImpostor);
    // An impostor's shader keeps within each cell by itself.
    const place = isAlone ? this.sheets.addAlone(layers) : this.sheets.add(layers, isImpostor ? 0 : GUTTER_PX);
    const triangles = isImpostor ? impostorTriangles(bake, layers, place) : proxyTriangles(bake, layers, place);
    const kind = !isImpostor && bake.cutOut ? 'cutOutProxy' : bake.kind;
    return this.hold(triangles, this.acquireFinish(kind, place.sheet, traits, FINISHES[kind]), place.free);
  }

  /** A ready picture on a card, which turns to the eye. The texture stays the caller's. */
  billboard(map: Texture, center: Vector = [0, 0, 0], size = [1, 1], traits: Traits = {}): BakedShape {
    return this.hold(
      card(center, { lodCardSize: size }),
      this.acquireFinish('billboard', map, traits, billboardFinish),
    );
  }

  /**
   * An object to keep in the scene, which lets outlines be smooth on a transparent canvas too. It draws one triangle
   * after the opaque things, and only in renders that need it.
   */
  useEdgeSeal(): Object3D {
    return this.edges.useSeal();
  }

  dispose(): void {
    for (const shape of this.shapes) shape.dispose();
    this.edges.dispose();
  }

  private acquireFinish<Maps extends object>(
    kind: string,
    maps: Maps,
    { clippingPlanes = null, clipIntersection = false, clipShadows = false, fog = true, toneMapped = true }: Traits,
    create: (maps: Maps, traits: Traits, edges: SoftEdges) => Finish,
  ): Finish {
    const flags = { clipIntersection, clipShadows, fog, toneMapped };
    const key = [kind, this.idOf(maps), clippingPlanes && this.idOf(clippingPlanes), ...Object.values(flags)].join();
    return this.finishes.acquire(key, () => create(maps, { clippingPlanes, ...flags }, this.edges));
  }

  private idOf(object: object): number {
    if (!this.ids.has(object)) this.ids.set(object, ++this.lastId);
    return this.ids.get(object)!;
  }

  private hold(triangles: Triangles, finish: Finish, freeMaps?: () => void): BakedShape {
    const shape = new Shape(triangles);
    const dispose = (): void => {
      if (!this.shapes.delete(held)) return;
      shape.dispose();
      this.finishes.release(finish);
      this.finishes.sweep();
      freeMaps?.();
    };
    const held = { shape, finish, poolable: true, dispose };
    this.shapes.add(held);
    return held;
  }
}
