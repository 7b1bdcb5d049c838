/** Of the difference from each of the four neighbours. */
const STRENGTH = 0.1;

/**
 * A texel is a mean already, and filtering blurs it again, which dulls a facade's lines. This undoes that beforehand,
 * in all but the alpha of texels of `stride` bytes. The outermost texels are gutter, and stay.
 */
export function sharpen(bytes: Uint8Array, width: number, stride: number): void {
  const before = bytes.slice();
  const rowStep = width * stride;
  for (let start = rowStep; start < bytes.length - rowStep; start += rowStep) {
    for (let texel = start + stride; texel < start + rowStep - stride; texel += stride) {
      for (let at = texel; at < texel + Math.min(stride, 3); at++) {
        const around = before[at - stride] + before[at + stride] + before[at - rowStep] + before[at + rowStep];
        bytes[at] = Math.max(0, Math.min(255, before[at] + STRENGTH * (4 * before[at] - around) + 0.5));
      }
    }
  }
}
