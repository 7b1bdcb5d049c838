import type { BufferGeometry } from 'three';
import type { Clock } from '../../core/clock';
import { Snapshot } from '../../core/snapshot';
import { ATTRIBUTE_NAMES } from '../../levels/source-model';
import { bufferOf, type AnyAttribute } from './attributes';

const DRAWN_ATTRIBUTES = new Set<string>(ATTRIBUTE_NAMES);

/** What the kit knows of one of the user's geometries, its groups aside. */
export class GeometryWatch {
  private version = 0;
  private polledAt = -1;
  private drawStart = 0;
  private drawCount = 0;
  private readonly snapshot = new Snapshot();

  constructor(
    readonly geometry: BufferGeometry,
    private readonly clock: Clock,
  ) {}

  /** Returns a number that rises with each change. Many meshes may ask in one poll; it compares once. */
  poll(): number {
    if (this.polledAt === this.clock.polls) return this.version;
    this.polledAt = this.clock.polls;
    const { attributes, index, drawRange } = this.geometry;
    for (const name in attributes) if (DRAWN_ATTRIBUTES.has(name)) this.noteAttribute(attributes[name]);
    if (index) this.noteAttribute(index);
    if (this.snapshot.end() || drawRange.start !== this.drawStart || drawRange.count !== this.drawCount) this.version++;
    this.drawStart = drawRange.start;
    this.drawCount = drawRange.count;
    return this.version;
  }

  private noteAttribute(attribute: AnyAttribute): void {
    this.snapshot.note(attribute).note(bufferOf(attribute).version);
  }
}
