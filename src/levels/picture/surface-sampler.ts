import { crossEdges, MATERIAL, type JoinedMesh } from '../mesh/joined-mesh';
import type { SourceMaterial, SourceModel, TextureUse } from '../source-model';
import { getMipmaps, sampleTexture } from './mipmaps';
import { dot, viewFrom, type View } from './view';

export type Appearance = Pick<SourceModel, 'materials' | 'textures'>;

/** What a surface is like at one point. Colours are linear. */
export class Surface {
  readonly albedo = new Float64Array(3);
  readonly emission = new Float64Array(3);
  /** In model space, on the side that is seen. It has unit length, unless it `scatters`. */
  readonly normal = new Float64Array(3);
  /** True when its normal is to be scattered, as `scatterNormal` does. */
  scatters = false;
  alpha = 1;
  roughness = 1;
  metalness = 0;
  occlusion = 1;
  shading: SourceMaterial['shading'] = 'standard';
}

/** A point on a mesh, and how it is seen. */
export class Hit {
  triangle = 0;
  /** Barycentric weights of the second and third corners. At a triangle's edge they lie outside it. */
  u = 0;
  v = 0;
  /** The changes in `u` and `v` to the next column of pixels, then to the next row. */
  readonly steps = new Float64Array(4);
  fromBehind = false;
  view: View = viewFrom([0, 0, 1], [0, 0, 0], 1, 1);
}

/** Evaluates a mesh's materials as three does. Every call overwrites `surface`. */
export class SurfaceSampler {
  readonly surface = new Surface();
  /** Four to the power of the bias on every mipmap's level. */
  protected readonly mipmapScale: number = 1;
  private readonly mesh: JoinedMesh;
  private readonly appearance: Appearance;
  private readonly normalOffset: number;
  private readonly colorOffset: number;
  private readonly colorSize: number;
  private readonly texel = new Float64Array(4);
  /** The last map's change in u and v along the first edge, then along the second. */
  private readonly uvEdges = new Float64Array(4);
  private readonly frame = new Float64Array(6);
  private readonly turn = new Float64Array(3);
  private hit = new Hit();
  /** Where the corners start in the mesh's vertices. */
  private a = 0;
  private b = 0;
  private c = 0;

  constructor(mesh: JoinedMesh, appearance: Appearance) {
    this.mesh = mesh;
    this.appearance = appearance;
    this.normalOffset = mesh.layout.slots.get('normal')?.offset ?? 0;
    this.colorOffset = mesh.layout.slots.get('color')?.offset ?? 0;
    this.colorSize = mesh.layout.slots.get('color')?.size ?? 0;
  }

  materialOf(triangle: number): SourceMaterial {
    const { vertices, indices, layout } = this.mesh;
    return this.appearance.materials[vertices[indices[triangle * 3] * layout.stride + MATERIAL] | 0];
  }

  /** Finds only the albedo and alpha, which is all that a cut-out needs. */
  sampleColor(hit: Hit): Surface {
    const { surface, texel } = this;
    const { indices, layout } = this.mesh;
    const { color, opacity, vertexColors, maps } = this.materialOf(hit.triangle);
    this.hit = hit;
    this.a = indices[hit.triangle * 3] * layout.stride;
    this.b = indices[hit.triangle * 3 + 1] * layout.stride;
    this.c = indices[hit.triangle * 3 + 2] * layout.stride;

    const colorSize = vertexColors ? this.colorSize : 0;
    if (maps.color) this.readColor(maps.color);
    for (let channel = 0; channel < 3; channel++) {
      const painted = colorSize > 0 ? Math.max(0, this.interpolate(this.colorOffset + channel)) : 1;
      surface.albedo[channel] = color[channel] * painted * (maps.color ? texel[channel] : 1);
    }
    surface.alpha =
      opacity * (maps.color ? texel[3] : 1) * (colorSize > 3 ? this.interpolate(this.colorOffset + 3) : 1);
    if (maps.alpha) surface.alpha *= this.readMap(maps.alpha)[1];
    return surface;
  }

  sample(hit: Hit): Surface {
    const surface = this.sampleColor(hit);
    const material = this.materialOf(hit.triangle);
    const { maps } = material;
    surface.shading = material.shading;
    surface.roughness = material.roughness * (maps.roughness ? this.readMap(maps.roughness)[1] : 1);
    surface.metalness = material.metalness * (maps.metalness ? this.readMap(maps.metalness)[2] : 1);
    surface.occlusion = maps.ao ? 1 + material.aoIntensity * (this.readMap(maps.ao)[0] - 1) : 1;
    if (maps.emissive) this.readColor(maps.emissive);
    for (let channel = 0; channel < 3; channel++) {
      surface.emission[channel] = material.emissive[channel] * (maps.emissive ? this.texel[channel] : 1);
    }
    this.findNormal(hit, surface);
    return surface;
  }

  protected findNormal({ triangle, fromBehind }: Hit, surface: Surface): void {
    const { flatShading, maps, normalScale, shading } = this.materialOf(triangle);
    const { normal } = surface;
    const isSmooth = this.normalOffset > 0 && !flatShading;
    if (isSmooth) for (let axis = 0; axis < 3; axis++) normal[axis] = this.interpolate(this.normalOffset + axis);
    const length = isSmooth ? normalize(normal) : 0;
    if (length === 0) {
      crossEdges(this.mesh.vertices, this.a, this.b, this.c, normal);
      normalize(normal);
    } else if (shading === 'standard' && surface.roughness < 1 && this.isCurved()) {
      surface.roughness = Math.min(
        1,
        surface.roughness + Math.max(this.measureTurn(0, length), this.measureTurn(2, length)),
      );
    }
    if (maps.normal) this.bendNormal(maps.normal, normalScale);
    if (fromBehind) for (let axis = 0; axis < 3; axis++) normal[axis] = -normal[axis];
  }

  private isCurved(): boolean {
    const { a, b, c, normalOffset } = this;
    const { vertices } = this.mesh;
    for (let at = normalOffset; at < normalOffset + 3; at++)
      if (vertices[a + at] !== vertices[b + at] || vertices[a + at] !== vertices[c + at]) return true;
    return false;
  }

  /**
   * How far the normal, which had this length, turns in a step to the next pixel. three adds that to the roughness, so
   * a polished thing of many small curves is matt from afar.
   */
  private measureTurn(step: number, length: number): number {
    const { a, b, c, turn, normalOffset } = this;
    const { vertices } = this.mesh;
    const { normal } = this.surface;
    const { steps, view } = this.hit;
    for (let axis = 0, at = normalOffset; axis < 3; axis++, at++) {
      const first = vertices[a + at];
      turn[axis] =
        normal[axis] * length + steps[step] * (vertices[b + at] - first) + steps[step + 1] * (vertices[c + at] - first);
    }
    normalize(turn);
    for (let axis = 0; axis < 3; axis++) turn[axis] -= normal[axis];
    return Math.max(Math.abs(dot(view.right, turn)), Math.abs(dot(view.up, turn)), Math.abs(dot(view.toEye, turn)));
  }

  /** The tangent frame is the gradients of u and v across the triangle, as in three for a mesh without tangents. */
  private bendNormal(map: TextureUse, scale: SourceMaterial['normalScale']): void {
    const { a, b, c, uvEdges, frame } = this;
    const { vertices } = this.mesh;
    const { normal } = this.surface;
    const texel = this.readMap(map);
    for (let axis = 0; axis < 3; axis++) {
      const next = (axis + 1) % 3;
      const last = (axis + 2) % 3;
      const acrossSecond =
        (vertices[c + next] - vertices[a + next]) * normal[last] -
        (vertices[c + last] - vertices[a + last]) * normal[next];
      const acrossFirst =
        (vertices[b + last] - vertices[a + last]) * normal[next] -
        (vertices[b + next] - vertices[a + next]) * normal[last];
      frame[axis] = acrossSecond * uvEdges[0] + acrossFirst * uvEdges[2];
      frame[axis + 3] = acrossSecond * uvEdges[1] + acrossFirst * uvEdges[3];
    }
    const longest = Math.sqrt(
      Math.max(frame[0] ** 2 + frame[1] ** 2 + frame[2] ** 2, frame[3] ** 2 + frame[4] ** 2 + frame[5] ** 2),
    );
    if (longest === 0) return;
    const alongU = ((texel[0] * 2 - 1) * scale[0]) / longest;
    const alongV = ((texel[1] * 2 - 1) * scale[1]) / longest;
    for (let axis = 0; axis < 3; axis++) {
      normal[axis] = frame[axis] * alongU + frame[axis + 3] * alongV + normal[axis] * (texel[2] * 2 - 1);
    }
    normalize(normal);
  }

  protected readAttribute(name: string, target: Float64Array): void {
    const { offset } = this.mesh.layout.slots.get(name)!;
    for (let item = 0; item < target.length; item++) target[item] = this.interpolate(offset + item);
  }

  private interpolate(offset: number): number {
    const { vertices } = this.mesh;
    const first = vertices[this.a + offset];
    return first + this.hit.u * (vertices[this.b + offset] - first) + this.hit.v * (vertices[this.c + offset] - first);
  }

  protected readColor(map: TextureUse): Float64Array {
    return this.readMap(map);
  }

  protected readMap({ texture, attribute, transform, wrap }: TextureUse): Float64Array {
    const { a, b, c, texel, uvEdges, hit } = this;
    const { vertices, layout } = this.mesh;
    const uv = layout.slots.get(attribute)?.offset;
    for (let axis = 0; axis < 2; axis++) {
      const byU = uv ? transform[axis] : 0;
      const byV = uv ? transform[axis + 3] : 0;
      const at = uv ?? 0;
      const first = byU * vertices[a + at] + byV * vertices[a + at + 1];
      uvEdges[axis] = byU * vertices[b + at] + byV * vertices[b + at + 1] - first;
      uvEdges[axis + 2] = byU * vertices[c + at] + byV * vertices[c + at + 1] - first;
      texel[axis] = first + hit.u * uvEdges[axis] + hit.v * uvEdges[axis + 2] + transform[axis + 6];
    }
    const mipmaps = getMipmaps(this.appearance.textures[texture]);
    const { steps } = hit;
    let longestSquared = 0;
    for (let step = 0; step < 4; step += 2) {
      const across = (steps[step] * uvEdges[0] + steps[step + 1] * uvEdges[2]) * mipmaps[0].width;
      const upward = (steps[step] * uvEdges[1] + steps[step + 1] * uvEdges[3]) * mipmaps[0].height;
      longestSquared = Math.max(longestSquared, across * across + upward * upward);
    }
    // The nearest mipmap: the base-2 logarithm of the texels in the longer step, rounded.
    const level = (32 - Math.clz32(Math.min(2 ** 30, longestSquared * this.mipmapScale))) >> 1;
    sampleTexture(mipmaps[Math.min(level, mipmaps.length - 1)], wrap, texel);
    return texel;
  }
}

/** Returns the length that the vector had. */
function normalize(vector: Float64Array): number {
  const length = Math.sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
  if (length > 0) for (let axis = 0; axis < 3; axis++) vector[axis] /= length;
  return length;
}
