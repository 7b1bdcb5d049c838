import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import sharp, { type OverlayOptions } from 'sharp';
import { Vector3 } from 'three';
import { boxCenter } from '../../core/box';
import { measureBounds, measureRadius } from '../../levels/mesh/joined-mesh';
import type { Picture } from '../../levels/off-pixels';
import { pictureMesh, type Subject } from '../../levels/picture/picture-mesh';
import { viewFrom, type View } from '../../levels/picture/view';
import type { TileLevel, TileRegion } from '../../formats/tileset/format';
import { toTree } from '../make/mean-error';
import { pictureBake, readBake, RegionReader } from './region-reader';

const CELL_PX = 192;
const LABEL_PX = 32;
const MOST_ROWS = 6;
const TO_EYE = new Vector3(0.6, 0.5, 0.8).normalize().toArray();

/** One row for each of the top regions: its source, then each of its levels, all at one size. */
export async function writeContactSheet(root: TileRegion, path: string): Promise<void> {
  const queue = [root];
  for (const region of queue) queue.push(...region.children);
  const regions = queue.filter(({ levels }) => levels.length > 0).slice(0, MOST_ROWS);
  const overlays: OverlayOptions[] = [];
  const labels: string[] = [];
  let width = 0;
  for (const [row, region] of regions.entries()) {
    for (const [column, { picture, lines }] of (await pictureRegion(region)).entries()) {
      const [left, top] = [column * CELL_PX, row * (CELL_PX + LABEL_PX)];
      const raw = { width: CELL_PX, height: CELL_PX, channels: 4 } as const;
      overlays.push({ input: await sharp(picture.data, { raw }).removeAlpha().flip().png().toBuffer(), left, top });
      lines.forEach((line, at) =>
        labels.push(`<text x="${left + 4}" y="${top + CELL_PX + 13 * (at + 1)}">${line}</text>`),
      );
      width = Math.max(width, left + CELL_PX);
    }
  }
  const height = regions.length * (CELL_PX + LABEL_PX);
  const page = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="sans-serif" font-size="12">
    <rect width="100%" height="100%" fill="white"/>${labels.join('')}</svg>`;
  await mkdir(dirname(path), { recursive: true });
  await sharp(Buffer.from(page)).composite(overlays).png().toFile(path);
}

async function pictureRegion(region: TileRegion): Promise<{ picture: Picture; lines: string[] }[]> {
  const reader = new RegionReader(region, true);
  const { appearance } = reader.levels.palette;
  const { tree, error } = await reader.readReference();
  const bounds = measureBounds(tree.mesh);
  const view = viewFrom(TO_EYE, boxCenter(bounds), (2 * measureRadius(tree.mesh, bounds) || 1) / CELL_PX, CELL_PX);
  const title = error > 0 ? `source, to within ${error}` : 'source';
  const cells = [{ picture: pictureMesh(tree, appearance)(view), lines: [title, count(region.sourceTriangles)] }];
  for (const level of region.levels.filter(({ kind }) => kind !== 'source')) {
    const subjects: Subject[] = [];
    if (level.mesh) subjects.push(pictureMesh(toTree(await reader.readMesh(level.mesh)), appearance));
    if (level.bake) subjects.push(pictureBake(await readBake(level.bake)));
    cells.push({ picture: overlay(subjects, view), lines: describeLevel(level, view.pixelSize * reader.scale) });
  }
  return cells;
}

/** Without depth: the later subject is in front wherever it covers more. */
function overlay(subjects: Subject[], view: View): Picture {
  return subjects
    .map((subject) => subject(view))
    .reduce((below, { data }) => {
      for (let at = 0; at < data.length; at += 4) {
        if (data[at + 3] >= below.data[at + 3]) below.data.set(data.subarray(at, at + 4), at);
      }
      return below;
    });
}

function describeLevel({ kind, spare, error, triangles }: TileLevel, pixelSize: number): string[] {
  const sizePx = Math.round((CELL_PX * pixelSize) / error);
  return [`${spare ? 'spare ' : ''}${kind.replace(/\W/g, '')}, up to ${sizePx} px`, count(triangles)];
}

function count(triangles: number): string {
  return `${Number(triangles).toLocaleString('en')} triangles`;
}
