import type { encodeToKTX2, IBasisModule } from 'ktx2-encoder';
import type { Sharp } from 'sharp';

/** KHR_texture_basisu wants whole blocks. */
const BLOCK_TEXELS = 4;
/** ETC1S's best is 255. */
const ETC1S_QUALITY = 190;

/** The encoder takes no more, in whole blocks. */
export const MOST_KTX2_TEXELS = 12_000_000;

/** The package's types are those of its entry for browsers, which lacks this. */
interface NodeBasisEncoder {
  init(): Promise<IBasisModule>;
  encode: typeof encodeToKTX2;
}

let encoder: Promise<NodeBasisEncoder> | undefined;

/** With mipmaps. Opaque colours are ETC1S. It would blur one channel with another, so all else is UASTC. */
export async function encodeKtx2(
  pixels: Sharp,
  size: { width: number; height: number },
  { isColor, hasAlpha }: { isColor: boolean; hasAlpha: boolean },
): Promise<Uint8Array> {
  const [width, height] = [size.width, size.height].map((side) => Math.ceil(side / BLOCK_TEXELS) * BLOCK_TEXELS);
  const data = await pixels.resize(width, height, { fit: 'fill' }).raw().toBuffer();
  const isUASTC = !isColor || hasAlpha;
  return (await (encoder ??= loadEncoder())).encode(data, {
    imageDecoder: async () => ({ width, height, data }),
    isUASTC,
    needSupercompression: isUASTC,
    qualityLevel: ETC1S_QUALITY,
    compressionLevel: 1,
    uastcLDRQualityLevel: 1,
    isPerceptual: isColor,
    isSetKTX2SRGBTransferFunc: isColor,
    generateMipmap: true,
  });
}

async function loadEncoder(): Promise<NodeBasisEncoder> {
  const entry: unknown = await import('ktx2-encoder').catch((cause) => {
    throw new Error('KTX2 textures need an encoder. Install it with `npm install ktx2-encoder`', { cause });
  });
  const loaded = new (entry as { NodeBasisEncoder: new () => NodeBasisEncoder }).NodeBasisEncoder();
  const basis = await loaded.init();
  // The package has no option for this, and its chatter would spoil the report.
  basis.BasisEncoder = new Proxy(basis.BasisEncoder, {
    construct(Encoder) {
      const quiet = new Encoder();
      (quiet as unknown as { setStatusOutput(isOn: boolean): void }).setStatusOutput(false);
      return quiet;
    },
  });
  return loaded;
}
