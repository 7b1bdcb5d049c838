import type { SourceTexture, TextureUse, Wrap } from '../source-model';
import { encodeSRGB, SRGB_TO_LINEAR } from './srgb';

const BYTE_TO_UNIT = Float32Array.from({ length: 256 }, (_, byte) => byte / 255);
const chains = new WeakMap<SourceTexture, SourceTexture[]>();

/** The texture and its halvings down to one texel, made once. */
export function getMipmaps(texture: SourceTexture): SourceTexture[] {
  let chain = chains.get(texture);
  if (!chain) {
    chains.set(texture, (chain = [texture]));
    for (let last = texture; last.width > 1 || last.height > 1;) chain.push((last = halve(last)));
  }
  return chain;
}

/** Writes linear RGBA, filtered bilinearly, at the coordinates in the first two numbers of `texel`. */
export function sampleTexture(
  { width, height, data, srgb }: SourceTexture,
  wrap: TextureUse['wrap'],
  texel: Float64Array,
): void {
  const x = texel[0] * width - 0.5;
  const y = texel[1] * height - 0.5;
  const column = Math.floor(x) | 0;
  const row = Math.floor(y) | 0;
  const left = wrapTexel(column, width, wrap[0]) * 4;
  const right = wrapTexel(column + 1, width, wrap[0]) * 4;
  const low = wrapTexel(row, height, wrap[1]) * width * 4;
  const high = wrapTexel(row + 1, height, wrap[1]) * width * 4;
  const across = x - column;
  const upward = y - row;
  for (let channel = 0; channel < 4; channel++) {
    const decode = srgb && channel < 3 ? SRGB_TO_LINEAR : BYTE_TO_UNIT;
    const lower = decode[data[low + left + channel]] * (1 - across) + decode[data[low + right + channel]] * across;
    const upper = decode[data[high + left + channel]] * (1 - across) + decode[data[high + right + channel]] * across;
    texel[channel] = lower + (upper - lower) * upward;
  }
}

function wrapTexel(index: number, size: number, wrap: Wrap): number {
  if (index >= 0 && index < size) return index;
  if (wrap === 'clamp') return index < 0 ? 0 : size - 1;
  const period = wrap === 'mirror' ? 2 * size : size;
  const wrapped = ((index % period) + period) % period;
  return wrapped < size ? wrapped : period - 1 - wrapped;
}

function halve({ width, height, data, srgb }: SourceTexture): SourceTexture {
  const half = { width: Math.max(1, width >> 1), height: Math.max(1, height >> 1), srgb };
  const halved = new Uint8Array(half.width * half.height * 4);
  const right = width > 1 ? 4 : 0;
  const above = height > 1 ? width * 4 : 0;
  const linear = SRGB_TO_LINEAR;
  for (let y = 0, to = 0; y < half.height; y++) {
    for (let x = 0; x < half.width; x++) {
      for (let channel = 0, at = (y * width + x) * 8; channel < 4; channel++, at++) {
        const a = data[at];
        const b = data[at + right];
        const c = data[at + above];
        const d = data[at + above + right];
        halved[to++] =
          srgb && channel < 3
            ? encodeSRGB((linear[a] + linear[b] + linear[c] + linear[d]) / 4)
            : (a + b + c + d + 2) >> 2;
      }
    }
  }
  return { ...half, data: halved };
}
