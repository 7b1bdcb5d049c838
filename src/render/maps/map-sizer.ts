import { Vector4, type MeshBasicMaterial, type Texture, type WebGLRenderer } from 'three';
import type { Draw } from '../draw';
import type { Pass } from '../pass';
import type { Shape } from '../shape';
import { measureMagnification } from './magnification';
import { MapDemand } from './map-demand';
import type { SharedMap } from './shared-map';
import { measureUvDensity } from './uv-density';

/** A view that has not changed is looked at again after this, as a texture's repeat may have. */
const SURVEY_EVERY_SECONDS = 0.5;
const UV_CHANNELS = 4;

const viewport = new Vector4();

/** Keeps on the GPU only those mipmaps of each map that some view can reach. No batch or material changes for it. */
export class MapSizer {
  private readonly demands = new Map<SharedMap, MapDemand>();
  private surveys = new WeakMap<Pass, { packings: number; heightPx: number; at: number }>();
  private surveyCount = 0;
  /** The largest that each draw was in the last survey that met it, in pixels a model unit. */
  private readonly largest = new WeakMap<Draw, { survey: number; pixelsPerUnit: number }>();
  /** By channel and anisotropy. */
  private readonly densities = new WeakMap<Shape, number[]>();
  private now = 0;

  constructor(private readonly renderer: WebGLRenderer) {}

  /** Call as three is about to draw a pass. `now` is in seconds. */
  fit(pass: Pass, now: number): void {
    this.now = now;
    this.demands.forEach(followTexture);
    const heightPx = this.renderer.getCurrentViewport(viewport).w;
    let last = this.surveys.get(pass);
    if (!last) this.surveys.set(pass, (last = { packings: -1, heightPx, at: now }));
    if (last.packings === pass.packings && last.heightPx === heightPx && now - last.at < SURVEY_EVERY_SECONDS) return;
    last.packings = pass.packings;
    last.heightPx = heightPx;
    last.at = now;
    this.surveyCount++;
    for (let entry = 0; entry < pass.list.length; entry++) this.survey(pass, entry, heightPx);
  }

  /** Call between frames. */
  shrink(): void {
    this.demands.forEach(this.review);
  }

  /** Small copies exist only on the GPU. */
  private readonly forgetCopies = (): void => {
    for (const demand of this.demands.values()) demand.restart();
    this.surveys = new WeakMap();
  };

  private readonly review = (demand: MapDemand, map: SharedMap): void => {
    if (!map.isDisposed) return demand.review(this.now);
    this.demands.delete(map);
    if (this.demands.size === 0) this.renderer.domElement.removeEventListener('webglcontextlost', this.forgetCopies);
  };

  private survey(pass: Pass, entry: number, heightPx: number): void {
    const { draws } = pass.list.levels[entry];
    const isShadow = pass.selection.shadowOf !== null;
    let pixelsPerUnit = 0;
    for (let at = 0; at < draws.length; at++) {
      const draw = draws[at];
      const { finish, bakedMaps } = draw;
      if (finish.maps.length > 0) {
        pixelsPerUnit ||= measureMagnification(pass, entry) * heightPx;
        if (this.isLargest(draw, pixelsPerUnit)) this.askFor(draw, pixelsPerUnit, isShadow);
      } else if (bakedMaps.length > 0 && !isShadow && this.isLargest(draw, 0)) {
        for (let map = 0; map < bakedMaps.length; map++) this.demandOf(bakedMaps[map]).noteBaked();
      }
    }
  }

  private isLargest(draw: Draw, pixelsPerUnit: number): boolean {
    let largest = this.largest.get(draw);
    if (!largest) this.largest.set(draw, (largest = { survey: -1, pixelsPerUnit }));
    if (largest.survey === this.surveyCount && largest.pixelsPerUnit >= pixelsPerUnit) return false;
    largest.survey = this.surveyCount;
    largest.pixelsPerUnit = pixelsPerUnit;
    return true;
  }

  private askFor({ shape, finish }: Draw, pixelsPerUnit: number, isShadow: boolean): void {
    const { map: colorMap, alphaMap, alphaTest, alphaToCoverage } = finish.solid as MeshBasicMaterial;
    for (let at = 0; at < finish.maps.length; at++) {
      const map = finish.maps[at];
      // three gives a shadow these two maps, whether or not they cut anything out.
      if (isShadow && map.alias !== colorMap && map.alias !== alphaMap) continue;
      if (isShadow && alphaTest === 0 && !alphaToCoverage) this.demandOf(map).noteUploaded();
      else this.demandOf(map).ask(this.densityOf(shape, map.texture) / pixelsPerUnit);
    }
  }

  private densityOf(shape: Shape, texture: Texture): number {
    let densities = this.densities.get(shape);
    if (!densities) this.densities.set(shape, (densities = []));
    const key = texture.channel + UV_CHANNELS * Math.ceil(texture.anisotropy);
    return (densities[key] ??= measureUvDensity(shape.source, texture));
  }

  private demandOf(map: SharedMap): MapDemand {
    let demand = this.demands.get(map);
    if (demand) return demand;
    this.renderer.domElement.addEventListener('webglcontextlost', this.forgetCopies);
    this.demands.set(map, (demand = new MapDemand(map, this.renderer)));
    return demand;
  }
}

function followTexture(demand: MapDemand): void {
  demand.followTexture();
}
