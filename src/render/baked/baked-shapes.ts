import {
  DoubleSide,
  MeshBasicMaterial,
  MeshLambertMaterial,
  MeshPhongMaterial,
  MeshStandardMaterial,
  type Material,
  type Texture,
  type WebGLRenderer,
} from 'three';
import { identityOf } from '../../core/hasher';
import { SharedPool } from '../../core/shared-pool';
import type { Bake } from '../../levels/bake';
import type { Vector } from '../../levels/picture/view';
import type { SurfaceSpec } from '../material-spec';
import { MaterialVariants, type CreateMaterial } from '../material-variants';
import { Shape, type Triangles } from '../shape';
import { GUTTER_PX } from './atlas';
import { card, impostorTriangles, proxyTriangles } from './bake-triangles';
import { chooseLayers, type Layers } from './layers';
import { Sheet, type Place } from './sheet';
import { Sheets } from './sheets';

/** The settings of the source's materials that a bake does not hold. A material will do. */
export type Traits = Partial<
  Pick<MeshBasicMaterial, 'clippingPlanes' | 'clipIntersection' | 'clipShadows' | 'fog' | 'toneMapped'>
>;

export interface BakedShape {
  readonly shape: Shape;
  /** Shared with other bakes, and disposed of with the last of them. A copy's colour multiplies the baked one. */
  readonly materials: MaterialVariants;
  dispose(): void;
}

const BASES = {
  unlit: MeshBasicMaterial,
  lambert: MeshLambertMaterial,
  phong: MeshPhongMaterial,
  standard: MeshStandardMaterial,
};

/** Makes bakes drawable by one renderer. Call it between renders: adding a bake uploads its maps. */
export class BakedShapes {
  private readonly sheets: Sheets;
  private readonly materials = new SharedPool<string, MaterialVariants>();
  private readonly shapes = new Set<BakedShape>();

  constructor(
    private readonly renderer: WebGLRenderer,
    private readonly createMaterial: CreateMaterial,
    private readonly onDispose: () => void,
  ) {
    this.sheets = new Sheets(renderer);
  }

  /** Of the shared textures on the GPU, with their mipmaps and free space. Each shape counts its own triangles. */
  get bytes(): number {
    return this.sheets.bytes;
  }

  /** The bake's maps are kept, for a lost context, and must not change. */
  add(bake: Bake, traits: Traits = {}): BakedShape {
    const layers = chooseLayers(bake.maps, bake.kind === 'impostor');
    // An impostor's shader keeps within each cell by itself.
    return this.addAt(bake, layers, this.sheets.add(layers, bake.kind === 'impostor' ? 0 : GUTTER_PX), traits);
  }

  /** In textures of its own, so that freeing it gives the memory back. The caller counts their `bytes`. */
  addAlone(bake: Bake): BakedShape & { bytes: number } {
    const layers = chooseLayers(bake.maps, bake.kind === 'impostor');
    const sheet = Sheet.ofOne(layers, this.renderer);
    const place = { sheet, left: 0, bottom: 0, free: () => sheet.dispose() };
    return Object.assign(this.addAt(bake, layers, place, {}), { bytes: sheet.bytes });
  }

  /** A ready picture on a card, which turns to the eye. It is unlit, as it has its light in it, and stays the caller's. */
  billboard(map: Texture, center: Vector = [0, 0, 0], size = [1, 1], traits: Traits = {}): BakedShape {
    const materials = this.acquireMaterials({ kind: 'billboard' }, map, traits, () => new MeshBasicMaterial({ map }));
    return this.hold(card(center, { lodCardSize: size }), materials);
  }

  dispose(): void {
    for (const shape of this.shapes) shape.dispose();
    this.onDispose();
  }

  private addAt(bake: Bake, layers: Layers, place: Place, traits: Traits): BakedShape {
    const { sheet } = place;
    const isImpostor = bake.kind === 'impostor';
    const triangles = isImpostor ? impostorTriangles(bake, layers, place) : proxyTriangles(bake, layers, place);
    const kind = !isImpostor && bake.cutOut ? 'cutOutProxy' : bake.kind;
    const materials = this.acquireMaterials({ kind, sheet }, sheet, traits, () => new BASES[sheet.shading]());
    return this.hold({ ...triangles, bake }, materials, place.free);
  }

  private acquireMaterials(
    surface: SurfaceSpec,
    maps: object,
    { clippingPlanes = null, clipIntersection = false, clipShadows = false, fog = true, toneMapped = true }: Traits,
    createBase: () => Material,
  ): MaterialVariants {
    const flags = { clipIntersection, clipShadows, fog, toneMapped };
    const key = [surface.kind, identityOf(maps), clippingPlanes && identityOf(clippingPlanes), ...Object.values(flags)];
    return this.materials.acquire(key.join(), () => {
      // A card has no normals, and faces the eye whichever way a mirror winds it.
      const asCard = (surface.kind === 'impostor' || surface.kind === 'billboard') && {
        side: DoubleSide,
        flatShading: true,
      };
      const base = Object.assign(createBase(), { clippingPlanes, ...flags }, asCard);
      return new MaterialVariants({ base, surface, palette: null }, this.createMaterial);
    });
  }

  private hold(triangles: Triangles, materials: MaterialVariants, freeMaps?: () => void): BakedShape {
    const shape = new Shape(triangles);
    const dispose = (): void => {
      if (!this.shapes.delete(held)) return;
      shape.dispose();
      this.materials.release(materials);
      this.materials.sweep();
      freeMaps?.();
    };
    const held = { shape, materials, dispose };
    this.shapes.add(held);
    return held;
  }
}
