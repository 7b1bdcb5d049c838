import type { Picture } from '../src/levels/off-pixels';

const OFF_COLOR = [255, 0, 64, 255];

/** The picture, dimmed, with its off pixels in red. */
export function paintMask(picture: Picture, mask: Uint8Array): Picture {
  const data = Uint8Array.from(picture.data, (value, at) => {
    const channel = at % 4;
    return mask[at >> 2] || channel === 3 ? OFF_COLOR[channel] : 0.4 * value;
  });
  return { ...picture, data };
}
