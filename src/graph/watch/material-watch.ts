import { Color, type Plane } from 'three';
import { Hasher, identityOf } from '../../core/hasher';
import type { Sections } from '../../core/sections';
import { Unrest } from '../../core/unrest';
import { hashMaterial, refuseMaterial, type StockMaterial } from './material-keys';
import type { Clock } from '../../core/clock';
import { isBlended } from '../../render/draw';
import { copyMaterial } from '../../render/material-variants';
import type { BaseMaterial } from '../../render/mesh-materials';

const WHITE = new Color(1, 1, 1);
const fieldHasher = new Hasher();
const textureHasher = new Hasher();

/** What the kit knows of one of the user's materials. */
export class MaterialWatch {
  /** Rises when any field below does. */
  version = 0;
  refusal: string | null = null;
  /** Equal for materials that differ only in colour. One that keeps changing has a key of its own. */
  drawKey = 0;
  /** The same, with the state of its textures: what a bake depends on. Null while it keeps changing. */
  bakeKey: number | null = 0;
  readonly color = new Color();
  colorIsRestless = false;
  private readonly followers = new Set<() => void>();

  private readonly unrest = new Unrest();
  private readonly colorUnrest = new Unrest();
  private readonly known: number[] = [];
  private planes: readonly Plane[] = [];
  private stateKey = NaN;
  private polledAt = -1;
  private thoroughlyPolledAt = -1;

  constructor(
    readonly material: StockMaterial,
    private readonly clock: Clock,
    private readonly sections: Sections,
  ) {
    this.color.copy(material.color?.isColor ? material.color : WHITE);
    this.followLiveFields();
    this.examine();
  }

  get id(): number {
    return (this.material as StockMaterial & { id: number }).id;
  }

  /** Many meshes may ask in one poll; it compares once. */
  poll(thorough: boolean): void {
    const { polls, now } = this.clock;
    if ((thorough ? this.thoroughlyPolledAt : this.polledAt) === polls) return;
    this.polledAt = polls;
    if (thorough) this.thoroughlyPolledAt = polls;

    const { color } = this.material;
    if (color?.isColor && !color.equals(this.color)) {
      this.color.copy(color);
      this.colorUnrest.note(now);
      this.version++;
    }
    if (this.colorIsRestless !== this.colorUnrest.isRestless(now)) {
      this.colorIsRestless = !this.colorIsRestless;
      this.version++;
    }
    if (this.followLiveFields() || thorough) this.examine();
  }

  /** A material that is steady is copied, so that it stays what the key says. */
  toBase(): BaseMaterial {
    const { drawKey: key, material, followers } = this;
    return this.bakeKey === null
      ? { key, material, followers }
      : { key, material: copyMaterial(material), followers: null };
  }

  dispose(): void {
    this.followers.clear();
    this.sections.swap(this.planes, []);
  }

  /** The fields that apps animate, which are compared in every frame. */
  private followLiveFields(): boolean {
    const { known, material } = this;
    const { emissive = WHITE, emissiveIntensity = 0, roughness = 0, metalness = 0, opacity, version } = material;
    const switches = +material.transparent + 2 * +material.visible + (material.wireframe ? 4 : 0) + 8 * material.side;
    const mapId = material.map?.id ?? -1;
    const planeCount = material.clippingPlanes?.length ?? 0;
    const isSame =
      known[0] === emissive.r &&
      known[1] === emissive.g &&
      known[2] === emissive.b &&
      known[3] === emissiveIntensity &&
      known[4] === opacity &&
      known[5] === roughness &&
      known[6] === metalness &&
      known[7] === version &&
      known[8] === switches &&
      known[9] === mapId &&
      known[10] === planeCount;
    if (isSame) return false;
    known.length = 0;
    known.push(emissive.r, emissive.g, emissive.b, emissiveIntensity, opacity, roughness, metalness);
    known.push(version, switches, mapId, planeCount);
    return true;
  }

  private examine(): void {
    const { material } = this;
    const { now } = this.clock;
    const refusal = refuseMaterial(material);
    fieldHasher.reset();
    textureHasher.reset();
    if (!refusal) hashMaterial(material, fieldHasher, textureHasher);
    const fieldsKey = fieldHasher.digest();
    const stateKey = textureHasher.add(fieldsKey).digest();
    if (stateKey !== this.stateKey && !Number.isNaN(this.stateKey)) {
      this.unrest.note(now);
      for (const follow of this.followers) follow();
    }
    if (stateKey !== this.stateKey)
      this.sections.swap(this.planes, (this.planes = [...(material.clippingPlanes ?? [])]));
    this.stateKey = stateKey;

    const restless = this.unrest.isRestless(now);
    const drawKey = restless ? -identityOf(this) - (isBlended(material) ? 0.5 : 0) : fieldsKey;
    const bakeKey = restless ? null : stateKey;
    if (drawKey !== this.drawKey || bakeKey !== this.bakeKey || refusal !== this.refusal) this.version++;
    this.drawKey = drawKey;
    this.bakeKey = bakeKey;
    this.refusal = refusal;
  }
}
