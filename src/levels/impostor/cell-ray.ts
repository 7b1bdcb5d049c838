import type { BakedImpostor } from '../bake';
import { sampleTexture } from '../picture/mipmaps';
import { dot, viewFrom, type Vector, type View } from '../picture/view';
import type { SourceTexture, TextureUse } from '../source-model';
import { directionOf, FIRST_GUESS, type WeightedView } from './view-grid';

const CLAMP: TextureUse['wrap'] = ['clamp', 'clamp'];

/** The middle of a view's first pixel, in pixels from a point: to the right, and up. */
export function locateFirstPixel(view: View, point: Vector): [number, number] {
  const pixelsAlong = (axis: Vector): number => (dot(view.center, axis) - dot(point, axis)) / view.pixelSize;
  return [pixelsAlong(view.right) + 0.5 - view.width / 2, pixelsAlong(view.up) + 0.5 - view.height / 2];
}

/** A pixel's ray, as one of an impostor's baked views sees it. */
export class CellRay {
  /** For the cell's right, up and depth: the change with the pixel's column, with its row, and along the ray. */
  private readonly perColumn: number[];
  private readonly perRow: number[];
  private readonly direction: number[];
  private readonly firstPixel: number[];
  private readonly point = new Float64Array(3);
  private readonly texel = new Float64Array(4);

  constructor(
    private readonly impostor: BakedImpostor,
    readonly cell: WeightedView,
    view: View,
  ) {
    const { center, radius } = impostor;
    const { right, up, toEye } = viewFrom(directionOf(impostor, cell.column, cell.row), center, 1, 1);
    const inCell = (vector: Vector, scale: number): number[] =>
      [right, up, toEye].map((axis) => dot(axis, vector) * scale);
    const [firstColumn, firstRow] = locateFirstPixel(view, center);
    this.perColumn = inCell(view.right, view.pixelSize);
    this.perRow = inCell(view.up, view.pixelSize);
    this.direction = inCell(view.toEye, 1);
    this.firstPixel = this.direction.map(
      (along, axis) => firstColumn * this.perColumn[axis] + firstRow * this.perRow[axis] + FIRST_GUESS * radius * along,
    );
  }

  aim(column: number, row: number): void {
    for (let axis = 0; axis < 3; axis++)
      this.point[axis] = this.firstPixel[axis] + column * this.perColumn[axis] + row * this.perRow[axis];
  }

  /** Reads the normal map, then slides along the ray to the depth found there. */
  step(normals: SourceTexture): Float64Array {
    const { point, direction } = this;
    const texel = this.read(normals);
    const distance = ((texel[3] * 2 - 1) * this.impostor.radius - point[2]) / direction[2];
    for (let axis = 0; axis < 3; axis++) point[axis] += distance * direction[axis];
    return texel;
  }

  /** The result holds until the next read. */
  read(map: SourceTexture): Float64Array {
    this.texel[0] = this.coordinate(0, this.cell.column, this.impostor.maps.width, map.width);
    this.texel[1] = this.coordinate(1, this.cell.row, this.impostor.maps.height, map.height);
    sampleTexture(map, CLAMP, this.texel);
    return this.texel;
  }

  private coordinate(axis: number, cell: number, sizePx: number, mipmapPx: number): number {
    const { views, texelSize } = this.impostor;
    const reach = (1 / views - 1 / mipmapPx) / 2;
    return (cell + 0.5) / views + Math.max(-reach, Math.min(reach, this.point[axis] / (texelSize * sizePx)));
  }
}
