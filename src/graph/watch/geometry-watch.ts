import type { BufferGeometry } from 'three';
import type { Clock } from '../../core/clock';
import { bufferOf, listAttributes, type AnyAttribute, type VertexBuffer } from './attributes';

/** What the kit knows of one of the user's geometries, its groups aside. */
export class GeometryWatch {
  private version = 0;
  private polledAt = -1;
  private drawStart = NaN;
  private drawCount = NaN;
  /** In the order of `listAttributes`. */
  private attributes: (AnyAttribute | null)[] = [];
  private buffers: VertexBuffer[] = [];
  /** The sum of those buffers' versions, which only rise. */
  private uploads = 0;

  constructor(
    readonly geometry: BufferGeometry,
    private readonly clock: Clock,
  ) {}

  /** Returns a number that rises with each change. Many meshes may ask in one poll; it compares once. */
  poll(): number {
    if (this.polledAt === this.clock.polls) return this.version;
    this.polledAt = this.clock.polls;
    const { start, count } = this.geometry.drawRange;
    if (
      start === this.drawStart &&
      count === this.drawCount &&
      this.hasSameAttributes() &&
      this.countUploads() === this.uploads
    )
      return this.version;
    this.drawStart = start;
    this.drawCount = count;
    this.attributes = listAttributes(this.geometry);
    this.buffers = this.attributes.flatMap((attribute) => (attribute ? [bufferOf(attribute)] : []));
    this.uploads = this.countUploads();
    return ++this.version;
  }

  /** Name by name, as a loop over the names is slower, and this runs for every geometry in every frame. */
  private hasSameAttributes(): boolean {
    const { attributes: known, geometry } = this;
    const {
      position = null,
      normal = null,
      tangent = null,
      color = null,
      uv = null,
      uv1 = null,
      uv2 = null,
      uv3 = null,
    } = geometry.attributes;
    const hasSameShape =
      known[0] === geometry.index && known[1] === position && known[2] === normal && known[3] === tangent;
    return (
      hasSameShape && known[4] === color && known[5] === uv && known[6] === uv1 && known[7] === uv2 && known[8] === uv3
    );
  }

  private countUploads(): number {
    let uploads = 0;
    for (let at = 0; at < this.buffers.length; at++) uploads += this.buffers[at].version;
    return uploads;
  }
}
