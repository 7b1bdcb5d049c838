import type { Camera, Texture } from 'three';
import { CopiesMesh, Variant } from '../../render/batching/copies-mesh';
import { Draw } from '../../render/draw';
import type { Shape } from '../../render/shape';
import type { Bake } from '../../levels/bake';
import type { Backend } from '../../render/backend';
import type { BakedShape } from '../../render/baked/baked-shapes';
import type { MaterialVariants } from '../../render/material-variants';
import { MeshMaterials, NO_MATERIAL_STYLE, type BaseMaterial } from '../../render/mesh-materials';

const FRAME_MS = 16;
/** Colour, normals and surface. */
const MAPS_PER_BAKE = 3;
const BYTES_PER_FRAME = 4 * 2 ** 20;

/** Spreads what tiles send to the GPU over frames, and compiles their shaders before they are drawn. */
export class Uploads {
  private lastTurn: Promise<unknown> = Promise.resolve();
  private freeAtMs = 0;
  private readonly compiled = new Map<string, Promise<unknown>>();
  /** Keep their programs alive while tiles come and go. */
  private readonly kept: MeshMaterials;
  private readonly lifetime = new AbortController();

  constructor(
    private readonly backend: Backend,
    private readonly getCamera: () => Camera | undefined,
  ) {
    this.kept = new MeshMaterials(backend.createMaterial);
  }

  /** Resolves in a task of its own, when `bytes` more may be sent. */
  turn(bytes: number, signal: AbortSignal): Promise<void> {
    const turn = this.lastTurn.then(async () => {
      signal.throwIfAborted();
      await new Promise((resolve) => setTimeout(resolve, this.freeAtMs - performance.now()));
      signal.throwIfAborted();
      this.freeAtMs = performance.now() + (FRAME_MS * bytes) / BYTES_PER_FRAME;
    });
    this.lastTurn = turn.catch(() => {});
    return turn;
  }

  async sendTexture(texture: Texture, signal: AbortSignal): Promise<void> {
    await this.turn(texture.width * texture.height * 4, signal);
    this.backend.uploadTexture(texture);
  }

  /** Or all the tiles that replace a region would be sent in the frame that first draws them. */
  async sendShapes(shapes: readonly Shape[], signal: AbortSignal): Promise<void> {
    await this.turn(
      shapes.reduce((sum, { bytes }) => sum + bytes, 0),
      signal,
    );
    for (const { geometry } of shapes) this.backend.uploadGeometry(geometry);
  }

  async sendBake(bake: Bake, signal: AbortSignal): Promise<BakedShape & { bytes: number }> {
    await this.turn(MAPS_PER_BAKE * bake.maps.color.length, signal);
    return this.backend.bakes!.loaded!.addAlone(bake);
  }

  compileMesh(shape: Shape, base: BaseMaterial): Promise<unknown> {
    const { material } = base;
    const settings = Object.entries(material).filter(([, value]) => value === true || value?.isTexture);
    const kind = [material.type, material.side, material.alphaTest > 0, ...settings.map(([name]) => name)];
    return this.compile(kind.join(), shape, () => this.kept.acquireFor(base, NO_MATERIAL_STYLE));
  }

  compileBake({ shape, materials }: BakedShape): Promise<unknown> {
    const solid = materials.get(false, false);
    return this.compile(solid.type + solid.customProgramCacheKey(), shape, () => materials);
  }

  dispose(): void {
    this.lifetime.abort();
    for (const materials of this.kept.values()) materials.dispose();
  }

  /** Once for each kind, and each of the two programs in a turn of its own. */
  private compile(kind: string, shape: Shape, getMaterials: () => MaterialVariants): Promise<unknown> {
    const key = kind + Object.keys(shape.source.attributes).join();
    if (!this.compiled.has(key)) {
      const draw = new Draw(shape, getMaterials(), {
        slot: 0,
        castShadow: false,
        receiveShadow: false,
        poolable: false,
      });
      this.compiled.set(key, Promise.all([0, Variant.fading].map((variant) => this.compileVariant(draw, variant))));
    }
    return this.compiled.get(key)!;
  }

  private async compileVariant(draw: Draw, variant: number): Promise<void> {
    await this.turn(BYTES_PER_FRAME, this.lifetime.signal);
    const camera = this.getCamera();
    if (camera) await this.backend.compile(CopiesMesh.withRoomFor(1, draw, variant), camera);
  }
}
