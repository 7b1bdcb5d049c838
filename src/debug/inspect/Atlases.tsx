import { memo, type ReactNode } from 'react';
import type { Region } from '../../core/region';
import type { BakedMaps } from '../../levels/bake';
import type { DrawLevel } from '../../render/draw';

/** The colour and normal maps of each of a region's baked levels. */
export const Atlases = memo(function Atlases({ region }: { region: Region<DrawLevel> }): ReactNode {
  return region.levels.map(({ draws }, level) => {
    const bake = draws.map(({ shape }) => shape.source.bake).find(Boolean);
    if (!bake) return null;
    const { kind, maps } = bake;
    const { normal } = maps;
    return (
      <figure key={level} className="lod-atlas">
        <figcaption>{`Level ${level}, ${kind}: ${maps.width} × ${maps.height} texels`}</figcaption>
        <canvas role="img" aria-label="Colour" ref={(canvas) => drawMap(canvas, maps, maps.color)} />
        {normal && <canvas role="img" aria-label="Normals" ref={(canvas) => drawMap(canvas, maps, normal)} />}
      </figure>
    );
  });
});

function drawMap(canvas: HTMLCanvasElement | null, { width, height, color }: BakedMaps, map: Uint8Array): void {
  if (!canvas) return;
  const image = new ImageData(width, height);
  const rowBytes = 4 * width;
  for (let row = 0; row < height; row++) {
    // The maps' first row is their lowest, and only the colour's alpha is coverage.
    const [from, to] = [row * rowBytes, (height - 1 - row) * rowBytes];
    for (let at = 0; at < rowBytes; at++) image.data[to + at] = (at % 4 === 3 ? color : map)[from + at];
  }
  Object.assign(canvas, { width, height }).getContext('2d')!.putImageData(image, 0, 0);
}
