import { type BufferGeometry, Color, Texture, type Material, type Mesh } from 'three';
import { GLTFLoader, type GLTFLoaderPlugin, type GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import { SharedPool } from '../../core/shared-pool';
import type { Primitive } from '../../levels/source-model';
import type { MeshFile } from '../../formats/tileset/mesh-file';
import type { Decoders } from '../files/decoders';
import type { ModelLoaderOptions } from '../files/model-loader';
import { KTX2_EXTENSION, TileImages, type TileImage } from './tile-images';
import type { TileServer } from './tile-server';
import { identityOf } from '../../core/hasher';
import type { BaseMaterial } from '../../render/mesh-materials';
import { Shape } from '../../render/shape';

/** One of a tileset's materials, made once for all the tiles that use it. */
export class TileMaterial {
  /** These two are set once `ready` has resolved. */
  base!: BaseMaterial;
  /** Of its colour, in the tileset's `colors`. */
  slot = 0;
  readonly ready: Promise<void>;
  readonly images: TileImage[] = [];
  private textures: Texture[] = [];
  private isUploaded = false;
  private isDisposed = false;

  constructor(
    private readonly shelf: TileMaterials,
    url: string,
    file: MeshFile,
    primitive: Primitive,
  ) {
    this.ready = this.parse(url, file, primitive).then((material) => this.adopt(material));
  }

  /** The first tile that asks uploads them. */
  takeNewTextures(): Texture[] {
    const { isUploaded } = this;
    this.isUploaded = true;
    return isUploaded ? [] : this.textures;
  }

  dispose(): void {
    this.isDisposed = true;
    this.base?.material.dispose();
    for (const texture of this.textures) texture.dispose();
    for (const image of this.images) this.shelf.images.release(image);
  }

  /** As a scene of one mesh, so that three fits the material to the attributes, and the app's plugins find it there. */
  private async parse(url: string, { json, images }: MeshFile, primitive: Primitive): Promise<Material> {
    const { shelf } = this;
    const tilePlugin = (parser: GLTFParser): GLTFLoaderPlugin => {
      parser.loadImageSource = async (at) => {
        if (this.isDisposed) throw new Error('it is no longer wanted');
        const embedded = images[at];
        const image = embedded
          ? shelf.images.acquireEmbedded(`${url}#${at}`, embedded)
          : shelf.images.acquireShared(new URL(json.images![at].uri!, url).href);
        this.images.push(image);
        return (await image.texture).clone();
      };
      // The tile's own vertices are measured, and must stay as they are.
      parser.loadGeometries = async () => {
        const { geometry } = new Shape(primitive);
        return [shelf.mayBeChanged ? geometry.clone() : geometry];
      };
      return { name: 'r3f-lod:tile' };
    };
    const loader = new GLTFLoader().register(tilePlugin);
    if ((json as { extensionsUsed?: string[] }).extensionsUsed?.includes(KTX2_EXTENSION))
      await shelf.decoders.attach(loader, [KTX2_EXTENSION]);
    shelf.options.extendLoader?.(loader);
    const meshes = [{ primitives: [{ attributes: {}, material: primitive.material }] }];
    const { parser } = await loader.parseAsync({ ...json, meshes } as never, '');
    const { material } = (await parser.getDependency('mesh', 0)) as Mesh<BufferGeometry, Material>;
    // three drops a texture that fails and carries on.
    await Promise.all(this.images.map(({ texture }) => texture));
    return material;
  }

  private adopt(material: Material & { color?: Color }): void {
    this.base = { key: identityOf(material), material, followers: null };
    this.textures = Object.values(material).filter((value) => value instanceof Texture);
    this.slot = material.color ? this.shelf.slotOf(material.color) : 0;
  }
}

export class TileMaterials extends SharedPool<string, TileMaterial> {
  /** Linear red, green and blue for each slot. It grows as tiles arrive; slot 0 is white. */
  readonly colors: number[] = [];
  readonly images: TileImages;
  /** True when one of the app's plugins may change materials, which the command's bakes would not show. */
  readonly mayBeChanged: boolean;
  private readonly slots = new Map<string, number>();

  constructor(
    server: TileServer,
    readonly options: ModelLoaderOptions,
    readonly decoders: Decoders,
  ) {
    super();
    this.images = new TileImages(server, decoders);
    this.mayBeChanged = registersPlugins(options);
    this.slotOf(new Color(1, 1, 1));
  }

  acquireFor(url: string, file: MeshFile, primitive: Primitive): TileMaterial {
    const key = [file.json.materials[primitive.material].extras.key, ...Object.keys(primitive.attributes)].join();
    return this.acquire(key, () => new TileMaterial(this, url, file, primitive));
  }

  /** Frees what no other tile uses, images included. */
  releaseAll(materials: readonly TileMaterial[]): void {
    for (const material of materials) this.release(material);
    this.sweep();
    this.images.sweep();
  }

  slotOf(color: Color): number {
    const key = color.toArray().join();
    if (!this.slots.has(key)) this.slots.set(key, this.colors.push(color.r, color.g, color.b) / 3 - 1);
    return this.slots.get(key)!;
  }
}

function registersPlugins({ extendLoader }: ModelLoaderOptions): boolean {
  const loader = new GLTFLoader();
  let count = 0;
  loader.register = () => (count++, loader);
  extendLoader?.(loader);
  return count > 0;
}
