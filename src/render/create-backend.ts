import { REVISION, type WebGLRenderer } from 'three';
import type { Notices } from '../core/notices';
import type { Placements } from '../core/placements';
import type { Scripts } from '../core/scripts';
import type { Backend } from './backend';
import type { PaintedCrowd } from './draw';
import { PlainBackend } from './plain-backend';
import { findMissingHook } from './webgl/hooks';
import { WebGLBackend } from './webgl/webgl-backend';

/** A canvas may have several worlds, and StrictMode makes each twice. */
const explained = new WeakSet<object>();

export function createBackend(
  renderer: WebGLRenderer,
  placements: Placements<PaintedCrowd>,
  scripts: Scripts,
  notices: Notices,
): Backend {
  const isWebGL = 'isWebGLRenderer' in renderer;
  const missing = isWebGL && findMissingHook(renderer);
  if (isWebGL && !missing) return new WebGLBackend(renderer, placements, scripts);
  const cause = missing ? `three r${REVISION} lacks ${missing}` : 'the canvas has no WebGLRenderer';
  if (!explained.has(renderer))
    notices.warn(`${cause}, so models are drawn as plain three draws them, without automatic levels or fades.`);
  explained.add(renderer);
  return new PlainBackend(renderer, placements);
}
