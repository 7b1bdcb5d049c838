const STEPS = 4095;

const encoded = Uint8Array.from({ length: STEPS + 1 }, (_, step) => {
  const linear = step / STEPS;
  return Math.round(255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055));
});

/** The linear value of each sRGB byte. */
export const SRGB_TO_LINEAR = Float32Array.from({ length: 256 }, (_, byte) =>
  byte / 255 <= 0.04045 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
);

/** The linear value of an sRGB one from 0 to 1. */
export function decodeSRGB(srgb: number): number {
  const byte = Math.min(254, srgb * 255) | 0;
  return SRGB_TO_LINEAR[byte] + (srgb * 255 - byte) * (SRGB_TO_LINEAR[byte + 1] - SRGB_TO_LINEAR[byte]);
}

/** The sRGB byte of a linear value, which is clamped to 0..1. */
export function encodeSRGB(linear: number): number {
  return encoded[(Math.max(0, Math.min(1, linear)) * STEPS + 0.5) | 0];
}
