import type { Box } from '../../core/box';
import type { DecodedTile } from '../../formats/tileset/decode-tile';
import type { TileLevel } from '../../formats/tileset/format';
import type { Bake } from '../../levels/bake';
import { Shape } from '../../render/shape';
import type { LevelContent, LevelMesh } from '../level-source';
import type { TileContent, TileRequest, Weight } from './tile';
import type { TileDecoder } from './tile-decoder';
import type { TileMaterial, TileMaterials } from './tile-materials';
import { TileError, type TileServer } from './tile-server';
import type { Uploads } from './uploads';

/** A tile takes its component's shadow flags, and gives its memory back when it goes. */
const UNPOOLED = { castShadow: false, receiveShadow: false, poolable: false };

/** One level of one region, ready to be drawn. */
export class TileLevelContent implements TileContent, LevelContent {
  /** Its geometry and its bake. */
  readonly weight: Weight = { bytes: 0 };
  weights: Weight[] = [];
  meshes: LevelMesh[] = [];
  bake: LevelContent['bake'] = null;
  readonly bounds: Box;
  /** For each mesh. */
  readonly materials: TileMaterial[];
  readonly onFree = new Set<() => void>();

  constructor(
    { mesh, bounds }: DecodedTile,
    meshUrl: string | undefined,
    private readonly shelf: TileMaterials,
  ) {
    this.bounds = bounds;
    this.materials = (mesh?.primitives ?? []).map((primitive) => shelf.acquireFor(meshUrl!, mesh!, primitive));
  }

  async upload({ mesh, patches, bake }: DecodedTile, uploads: Uploads, signal: AbortSignal): Promise<void> {
    const { materials } = this;
    await Promise.all(materials.map(({ ready }) => ready));
    this.meshes = (mesh?.primitives ?? []).map((primitive, at) => {
      const { base: material, slot } = materials[at];
      return { ...UNPOOLED, primitive, shape: new Shape(primitive), material, slot, patches: patches[at] };
    });
    for (const [at, { shape, material }] of this.meshes.entries()) {
      for (const texture of materials[at].takeNewTextures()) await uploads.sendTexture(texture, signal);
      signal.throwIfAborted();
      await uploads.compileMesh(shape, material);
      this.weight.bytes += shape.bytes;
    }
    await uploads.sendShapes(
      this.meshes.map(({ shape }) => shape),
      signal,
    );
    if (bake) await this.uploadBake(bake, uploads, signal);
    this.weights = [this.weight, ...new Set(materials.flatMap(({ images }) => images.map(({ weight }) => weight)))];
  }

  dispose(): void {
    for (const forget of this.onFree) forget();
    for (const { shape } of this.meshes) shape.dispose();
    this.bake?.dispose();
    this.shelf.releaseAll(this.materials);
  }

  private async uploadBake(bake: Bake, uploads: Uploads, signal: AbortSignal): Promise<void> {
    const baked = await uploads.sendBake(bake, signal);
    this.bake = { ...baked, ...UNPOOLED, slot: 0 };
    this.weight.bytes += baked.bytes + baked.shape.bytes;
    await uploads.compileBake(baked);
  }
}

/** Takes the levels of one tileset from its server to the GPU. */
export class LevelLoader {
  constructor(
    private readonly server: TileServer,
    private readonly materials: TileMaterials,
    private readonly decoder: TileDecoder,
    private readonly uploads: Uploads,
  ) {}

  async load(level: TileLevel, firstPart: number, { signal, onDownload }: TileRequest): Promise<TileLevelContent> {
    const { server, materials } = this;
    const read = async (url?: string): Promise<Uint8Array | null> =>
      url ? new Uint8Array(await server.read(url, signal)) : null;
    // Shared images load beside the mesh, and not after it.
    const images = (level.images ?? []).map(({ uri }) => materials.images.acquireShared(uri));
    for (const { texture } of images) texture.catch(() => {});
    let content: TileLevelContent | undefined;
    try {
      const [mesh, bake] = await Promise.all([read(level.mesh), read(level.bake)]);
      onDownload();
      const decoded = await this.decoder.decode({ mesh, bake, firstPart }, signal);
      signal.throwIfAborted();
      content = new TileLevelContent(decoded, level.mesh, materials);
      await content.upload(decoded, this.uploads, signal);
      return content;
    } catch (error) {
      content?.dispose();
      throw TileError.from([level.bake, level.mesh].filter(Boolean).join(' or '), error);
    } finally {
      for (const image of images) materials.images.release(image);
      materials.images.sweep();
    }
  }
}
