import type { BufferGeometry, Material } from 'three';
import type { Clock } from '../../core/clock';
import type { Sections } from '../../core/sections';
import { SharedPool } from '../../core/shared-pool';
import { GeometryWatch } from './geometry-watch';
import { MaterialWatch } from './material-watch';

/** One watch for each material and each geometry in a world's graphs. */
export class Watches {
  readonly materials = new SharedPool<Material, MaterialWatch>();
  private readonly geometries = new WeakMap<BufferGeometry, GeometryWatch>();

  constructor(
    readonly clock: Clock,
    private readonly sections: Sections,
  ) {}

  /** Release it to `materials`. */
  acquireMaterial(material: Material): MaterialWatch {
    return this.materials.acquire(material, () => new MaterialWatch(material, this.clock, this.sections));
  }

  findGeometry(geometry: BufferGeometry): GeometryWatch {
    if (!this.geometries.has(geometry)) this.geometries.set(geometry, new GeometryWatch(geometry, this.clock));
    return this.geometries.get(geometry)!;
  }
}
