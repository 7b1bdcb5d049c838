import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import sharp from 'sharp';
import { savePicture } from '../../scripts/save-picture';
import { projectRoot } from '../../scripts/source-config';
import { measureOffPixels, type OffPixels, type Picture } from '../../src/levels/off-pixels';
import type { SceneRequest, SetupResult } from '../page/run-setup';
import { paintMask } from '../paint-mask';
import type { Session } from './session';

/**
 * The path of each view's full-detail picture, from the same renderer as the result. They take long to draw, so they
 * are kept for as long as the scene and the machine stay the same. A result of the plain set-up is its own reference.
 */
export async function findReferences(
  session: Session,
  request: SceneRequest,
  result: SetupResult,
  isPlain: boolean,
): Promise<string[]> {
  const { sceneKey, usesWebGPU, views } = result;
  const key = createHash('sha1')
    .update([session.machine, sceneKey, usesWebGPU, request.antialias].join())
    .digest('hex');
  const nameOf = (view: string): string => `references/${request.scene}-${view}-${key.slice(0, 12)}`;
  const pathOf = (view: string): string => `${projectRoot}.cache/${nameOf(view)}.png`;

  if (isPlain) for (const { view, picture } of views) savePicture(nameOf(view), picture!);
  const missing = views.map(({ view }) => view).filter((view) => !existsSync(pathOf(view)));
  if (missing.length > 0) {
    const args = [{ ...request, views: missing }, usesWebGPU] as const;
    const pictures = await session.inPage(
      (page) => page.evaluate((args) => window.bench.drawReferences(...args), args),
      usesWebGPU,
    );
    for (const view of missing) savePicture(nameOf(view), pictures[view]);
  }
  return views.map(({ view }) => pathOf(view));
}

/** Measures a PNG against its reference, and writes the mask beside it. */
export async function compareWithReference(path: string, referencePath: string): Promise<OffPixels> {
  const [picture, reference] = await Promise.all([readPicture(path), readPicture(referencePath)]);
  const offPixels = measureOffPixels(picture, reference);
  const { data, width, height } = paintMask(reference, offPixels.mask);
  await sharp(data, { raw: { width, height, channels: 4 } }).toFile(path.replace(/\.png$/, '-off.png'));
  return offPixels;
}

async function readPicture(path: string): Promise<Picture> {
  const { data, info } = await sharp(path).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height };
}
