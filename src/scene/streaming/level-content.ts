import type { Box } from '../../core/box';
import type { Bake } from '../../levels/bake';
import type { Primitive } from '../../levels/source-model';
import type { DecodedTile } from '../../formats/tileset/decode-tile';
import type { TileLevel } from '../../formats/tileset/format';
import type { Patches } from '../../formats/tileset/patches';
import type { BakedShape } from '../../render/baked/baked-shapes';
import { Shape } from '../../render/shape';
import type { TileContent, TileRequest, Weight } from '../../stream/tile';
import type { TileMaterial } from '../../stream/tile-materials';
import { TileError } from '../../stream/tile-server';
import type { Tileset } from './tileset';

/** Colour, normals and surface. */
const MAPS_PER_BAKE = 3;

export interface TilePrimitive {
  readonly primitive: Primitive;
  readonly shape: Shape;
  readonly patches: Patches;
  readonly material: TileMaterial;
}

/** One level of one region, ready to be drawn. */
export class LevelContent implements TileContent {
  /** Its geometry and its bake. Whoever makes more shapes of it adds them. */
  readonly own: Weight = { bytes: 0 };
  weights: Weight[] = [];
  readonly primitives: TilePrimitive[];
  readonly bounds: Box;
  readonly bake: Bake | null;
  baked: BakedShape | null = null;
  private sheetBytes = 0;

  private constructor(
    { mesh, patches, bake, bounds }: DecodedTile,
    meshUrl: string | undefined,
    private readonly tileset: Tileset,
  ) {
    this.bounds = bounds;
    this.bake = bake;
    this.primitives = (mesh?.primitives ?? []).map((primitive, at) => ({
      primitive,
      patches: patches[at],
      shape: new Shape(primitive),
      material: tileset.materials.acquireFor(meshUrl!, mesh!, primitive),
    }));
  }

  static async load(
    level: TileLevel,
    firstPart: number,
    tileset: Tileset,
    { signal, onDownload }: TileRequest,
  ): Promise<LevelContent> {
    const { server, streamer, materials } = tileset;
    const read = async (url?: string): Promise<Uint8Array | null> =>
      url ? new Uint8Array(await server.read(url, signal)) : null;
    // Shared images load beside the mesh, and not after it.
    const images = (level.images ?? []).map(({ uri }) => materials.images.acquireShared(uri));
    for (const { texture } of images) texture.catch(() => {});
    let content: LevelContent | undefined;
    try {
      const [mesh, bake] = await Promise.all([read(level.mesh), read(level.bake)]);
      onDownload();
      const decoded = await streamer.decoder.decode({ mesh, bake, firstPart }, signal);
      signal.throwIfAborted();
      content = new LevelContent(decoded, level.mesh, tileset);
      await content.upload(signal);
      return content;
    } catch (error) {
      content?.dispose();
      throw TileError.from([level.bake, level.mesh].filter(Boolean).join(' or '), error);
    } finally {
      for (const image of images) materials.images.release(image);
      materials.images.sweep();
    }
  }

  dispose(): void {
    for (const { shape } of this.primitives) shape.dispose();
    this.baked?.dispose();
    this.tileset.streamer.sheetBytes -= this.sheetBytes;
    this.tileset.materials.releaseAll(this.primitives.map(({ material }) => material));
  }

  private async upload(signal: AbortSignal): Promise<void> {
    const { uploads } = this.tileset.streamer;
    await Promise.all(this.primitives.map(({ material }) => material.ready));
    for (const { shape, material } of this.primitives) {
      for (const texture of material.takeNewTextures()) await uploads.sendTexture(texture, signal);
      signal.throwIfAborted();
      await uploads.compileMesh(shape, material.material);
      this.own.bytes += shape.bytes;
    }
    await uploads.sendShapes(
      this.primitives.map(({ shape }) => shape),
      signal,
    );
    if (this.bake) await this.uploadBake(this.bake, signal);
    const images = this.primitives.flatMap(({ material }) => material.images.map(({ weight }) => weight));
    this.weights = [this.own, ...new Set(images)];
  }

  /** In textures of its own, so that freeing it gives the memory back. */
  private async uploadBake(bake: Bake, signal: AbortSignal): Promise<void> {
    const { streamer, atlases } = this.tileset;
    await streamer.uploads.turn(MAPS_PER_BAKE * bake.maps.color.length, signal);
    const before = atlases.bytes;
    const { shape, finish } = (this.baked = atlases.add(bake, {}, true));
    this.sheetBytes = atlases.bytes - before;
    streamer.sheetBytes += this.sheetBytes;
    this.own.bytes += this.sheetBytes + shape.bytes;
    await streamer.uploads.compileBake(shape, finish);
  }
}
