import type { Vector } from '../../levels/picture/view';
import type { Primitive } from '../../levels/source-model';
import type { SharedImage } from '../../formats/tileset/format';
import { hashOf } from '../hash';
import type { Image, ImageFile } from '../read/image';
import { mapSlots, WRAP_MODES, type Material, type TextureSlot, type TextureTransform } from '../read/material';
import type { Settings } from '../settings';
import { encodeFitted } from './encode-image';
import { fitImage, measureImageUses, type Fit } from './fit-images';
import { GltfWriter, type Precision } from './gltf-writer';
import type { Store } from './store';

/** A smaller image is not worth a request of its own. */
const LEAST_SHARED_BYTES = 24_000;
const MIME_TYPES = { jpg: 'image/jpeg', png: 'image/png', webp: 'image/webp', ktx2: 'image/ktx2' };
/** For the formats that plain glTF lacks. */
const TEXTURE_EXTENSIONS: Record<string, string | undefined> = { webp: 'EXT_texture_webp', ktx2: 'KHR_texture_basisu' };

export interface MeshOrder extends Precision {
  primitives: readonly Primitive[];
  materials: readonly Material[];
  /** Decides how far images shrink. */
  error: number;
  origin: Vector;
}

export interface WrittenMesh {
  name: string;
  bytes: number;
  decodedBytes: number;
  images: SharedImage[];
}

interface EncodedImage extends ImageFile {
  hash: string;
  /** Set when it is a file of its own. */
  uri?: string;
}

/** With its mipmaps. */
export function countTextureBytes({ width, height }: { width: number; height: number }, bytesPerTexel = 4): number {
  return Math.ceil((width * height * bytesPerTexel * 4) / 3);
}

/** Writes levels as GLBs, each with its images shrunk and cropped to its need. */
export class MeshWriter {
  /** The finer levels of a region mostly have the same crop. */
  private readonly encoded = new Map<string, EncodedImage>();

  constructor(
    private readonly store: Store,
    private readonly textureFormat: Settings['textureFormat'],
  ) {}

  async write(order: MeshOrder): Promise<WrittenMesh> {
    const { primitives, materials, error, origin } = order;
    const writer = new GltfWriter(order);
    const images: SharedImage[] = [];
    const placed = new Map<Image, { fit: Fit; source: number; file: EncodedImage }>();
    for (const [image, use] of measureImageUses(primitives, materials)) {
      const fit = fitImage(image, use, error);
      const file = await this.encode(image, fit);
      const { uri, bytes, extension } = file;
      const decodedBytes = countTextureBytes(fit.crop, extension === 'ktx2' ? 1 : 4);
      if (uri) images.push({ uri, bytes: bytes.length, decodedBytes });
      else writer.decodedBytes += decodedBytes;
      const entry = uri ? { uri } : { bufferView: writer.addBytes(bytes), mimeType: MIME_TYPES[extension] };
      placed.set(image, { fit, source: writer.lists.images.push(entry) - 1, file });
    }

    const addTexture = ({ image, sampler, ...info }: TextureSlot): object => {
      const { source, file } = placed.get(image)!;
      const extension = TEXTURE_EXTENSIONS[file.extension];
      const content = extension ? { extensions: { [extension]: { source } } } : { source };
      const texture = { ...content, sampler: sampler && addOnce(writer.lists.samplers, sampler) };
      return { ...info, index: addOnce(writer.lists.textures, texture) };
    };
    for (const primitive of primitives) {
      const fitted = mapSlots(materials[primitive.material], (slot) => aimAtCrop(slot, placed.get(slot.image)!.fit));
      const appearance = mapSlots({ ...fitted, name: undefined }, (slot) => ({
        ...slot,
        image: placed.get(slot.image)!.file.hash,
      }));
      const key = hashOf(JSON.stringify([appearance, Object.keys(primitive.attributes).sort()]));
      writer.addPrimitive(primitive, { ...mapSlots(fitted, addTexture), extras: { key } });
    }
    const glb = writer.finish(origin);
    return { name: this.store.put(glb, 'glb'), bytes: glb.length, decodedBytes: writer.decodedBytes, images };
  }

  private async encode(image: Image, fit: Fit): Promise<EncodedImage> {
    const key = JSON.stringify([image.hash, image.pixels.srgb, fit]);
    const known = this.encoded.get(key);
    if (known) return known;
    const file = await encodeFitted(image, fit, this.textureFormat);
    const isShared = !fit.isCropped && file.bytes.length >= LEAST_SHARED_BYTES;
    const uri = isShared ? this.store.put(file.bytes, file.extension) : undefined;
    const encoded = { ...file, hash: hashOf(file.bytes), uri };
    this.encoded.set(key, encoded);
    return encoded;
  }
}

function aimAtCrop(slot: TextureSlot, { isCropped, crop, full }: Fit): TextureSlot {
  if (!isCropped) return slot;
  const transform = slot.extensions?.KHR_texture_transform;
  const { offset = [0, 0], scale = [1, 1] } = transform ?? {};
  const KHR_texture_transform: TextureTransform = {
    ...transform,
    offset: [(offset[0] * full.width - crop.left) / crop.width, (offset[1] * full.height - crop.top) / crop.height],
    scale: [(scale[0] * full.width) / crop.width, (scale[1] * full.height) / crop.height],
  };
  const sampler = { ...slot.sampler, wrapS: WRAP_MODES.clamp, wrapT: WRAP_MODES.clamp };
  return { ...slot, sampler, extensions: { KHR_texture_transform } };
}

function addOnce(list: object[], entry: object): number {
  const text = JSON.stringify(entry);
  const index = list.findIndex((other) => JSON.stringify(other) === text);
  return index >= 0 ? index : list.push(entry) - 1;
}
