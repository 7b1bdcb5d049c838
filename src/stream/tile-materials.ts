import { Color, Texture, type Material, type MeshPhysicalMaterial } from 'three';
import { GLTFLoader, type GLTFLoaderPlugin, type GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import { SharedPool } from '../core/shared-pool';
import type { Primitive } from '../levels/source-model';
import type { MeshFile } from '../levels/tileset/mesh-file';
import type { Decoders } from './decoders';
import type { ModelLoaderOptions } from './model-loader';
import { KTX2_EXTENSION, TileImages, type TileImage } from './tile-images';
import type { TileServer } from './tile-server';

/** What a primitive's attributes change in its material, as in three's loader. */
interface Variant {
  vertexColors: boolean;
  flatShading: boolean;
  hasTangents: boolean;
}

/** One of a tileset's materials, made once for all the tiles that use it. */
export class TileMaterial {
  /** These two are set once `ready` has resolved. */
  material!: Material;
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
    index: number,
    variant: Variant,
  ) {
    this.ready = this.parse(url, file, index).then((material) => this.adopt(material, variant));
  }

  /** The first tile that asks uploads them. */
  takeNewTextures(): Texture[] {
    const { isUploaded } = this;
    this.isUploaded = true;
    return isUploaded ? [] : this.textures;
  }

  dispose(): void {
    this.isDisposed = true;
    this.material?.dispose();
    for (const texture of this.textures) texture.dispose();
    for (const image of this.images) this.shelf.images.release(image);
  }

  private async parse(url: string, { json, images }: MeshFile, index: number): Promise<MeshPhysicalMaterial> {
    const { shelf } = this;
    const imagesPlugin = (parser: GLTFParser): GLTFLoaderPlugin => {
      parser.loadImageSource = async (at) => {
        if (this.isDisposed) throw new Error('it is no longer wanted');
        const embedded = images[at];
        const image = embedded
          ? shelf.images.acquireEmbedded(`${url}#${at}`, embedded)
          : shelf.images.acquireShared(new URL(json.images![at].uri!, url).href);
        this.images.push(image);
        return (await image.texture).clone();
      };
      return { name: 'r3f-lod:tile-images' };
    };
    const loader = new GLTFLoader().register(imagesPlugin);
    if ((json as { extensionsUsed?: string[] }).extensionsUsed?.includes(KTX2_EXTENSION))
      await shelf.decoders.attach(loader, [KTX2_EXTENSION]);
    shelf.options.extendLoader?.(loader);
    const { parser } = await loader.parseAsync({ ...json, scenes: [], nodes: [], meshes: [] } as never, '');
    const material = (await parser.getDependency('material', index)) as MeshPhysicalMaterial;
    // three drops a texture that fails and carries on.
    await Promise.all(this.images.map(({ texture }) => texture));
    return material;
  }

  private adopt(material: MeshPhysicalMaterial, { vertexColors, flatShading, hasTangents }: Variant): void {
    this.material = Object.assign(material, { vertexColors, flatShading });
    for (const scale of hasTangents ? [] : [material.normalScale, material.clearcoatNormalScale])
      if (scale) scale.y *= -1;
    this.textures = Object.values(material).filter((value) => value instanceof Texture);
    this.slot = this.shelf.slotOf(material.color);
  }
}

export class TileMaterials extends SharedPool<string, TileMaterial> {
  /** Linear red, green and blue for each slot. It grows as tiles arrive; slot 0 is white. */
  readonly colors: number[] = [];
  readonly images: TileImages;
  private readonly slots = new Map<string, number>();

  constructor(
    server: TileServer,
    readonly options: ModelLoaderOptions,
    readonly decoders: Decoders,
  ) {
    super();
    this.images = new TileImages(server, decoders);
    this.slotOf(new Color(1, 1, 1));
  }

  acquireFor(url: string, file: MeshFile, { material: index, attributes }: Primitive): TileMaterial {
    const { color, normal, tangent } = attributes;
    const variant = { vertexColors: !!color, flatShading: !normal, hasTangents: !!tangent };
    const key = [file.json.materials[index].extras.key, ...Object.values(variant)].join();
    return this.acquire(key, () => new TileMaterial(this, url, file, index, variant));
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
