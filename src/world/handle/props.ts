import type { AnimationClip, Box3, Object3D } from 'three';
import type { LODPartInfo } from '../../core/part-info';
import { checkSetting, type ForcedLevel } from '../../core/settings';
import { readThresholds, type AuthoredThresholds, type ThresholdProps } from '../../core/thresholds';
import type { Disguise } from '../../graph/groups';
import type { LODInstances } from './instance-input';
import { NO_STYLE, Style, type LODPartStyle, type LODStyle } from '../../style/style';

export interface LODModelInfo {
  /** In the component's own space. */
  bounds: Box3;
  parts: readonly LODPartInfo[];
  animations: AnimationClip[];
}

/** The props that say which model is drawn, and where. */
export interface ModelProps extends LODStyle {
  /** A glTF or GLB file, or a `tileset.json`. It does not suspend. */
  src?: string | readonly string[];
  /** Loaded when `src` fails. */
  fallbackSrc?: string;
  /** A model of your own. It is neither moved nor altered, so any number of components may share it. */
  object?: Object3D;
  /** Many copies: `Matrix4`s, a typed array of 16 numbers each, or records. */
  instances?: LODInstances;
  /** A style by part id, for that node and all under it. */
  parts?: Readonly<Record<string, LODPartStyle | undefined>>;
  /** The field of a node's glTF extras that holds its id. By default its name does. */
  partKey?: string;
  /** A promise that nothing here changes by ref, which saves the watching. */
  static?: boolean;
  onLoad?: (model: LODModelInfo) => void;
  /** Without it, failures go to the world's `onError`, or else to the console. */
  onError?: (error: Error) => void;
}

export interface HandleProps extends ModelProps, ThresholdProps {
  /** This object's own, in place of the world's. */
  pixelError?: number;
  hysteresis?: number;
  forceLevel?: ForcedLevel;
}

/** Where a component's model comes from. The first of `urls`, `object` and `jsx` that is given counts. */
export interface ModelRequest {
  urls: readonly string[] | null;
  fallbackUrl: string | null;
  object: Object3D | null;
  /** The group that holds the component's children. */
  jsx: Object3D;
  /** True when the model is drawn as copies, so that what is mounted of it stays hidden. */
  hasInstances: boolean;
  authored: AuthoredThresholds | null;
  /** For a URL or an object that is drawn as its impostor. */
  disguise: Disguise | null;
}

/** The props without the settings that are out of range, each of which is reported. */
export function dropBadSettings(props: HandleProps, report: (error: Error) => void): HandleProps {
  for (const name of ['pixelError', 'hysteresis', 'forceLevel', 'opacity'] as const) {
    try {
      checkSetting(name, props[name]);
    } catch (error) {
      report(error as Error);
      props = { ...props, [name]: undefined };
    }
  }
  return props;
}

export function readWholeStyle({ color, emissive, opacity, pickable }: LODStyle): Style {
  const isStyled = (color ?? emissive ?? opacity ?? pickable) !== undefined;
  return isStyled ? new Style().read({ color, emissive, opacity, pickable }) : NO_STYLE;
}

/** Where thresholds are wrong, the finest level alone is drawn. */
export function readModelRequest(
  props: HandleProps,
  jsx: Object3D,
  disguise: Disguise | null,
  report: (error: Error) => void,
): ModelRequest {
  const { fallbackSrc = null, instances } = props;
  const urls = readUrls(props.src, report);
  const object = readObject(props.object, report);
  let authored: ModelRequest['authored'];
  try {
    authored = readThresholds(props);
    if (!authored && urls && urls.length > 1) {
      throw new RangeError(
        'r3f-lod: a src array needs coverage, geometricErrors or distances, with a number for each URL.',
      );
    }
  } catch (error) {
    report(error as Error);
    authored = { prop: 'distances', metric: 'distance', levelCount: 0, thresholds: [] };
  }
  return { urls, fallbackUrl: fallbackSrc, object, jsx, hasInstances: instances !== undefined, authored, disguise };
}

function readUrls(src: ModelProps['src'], report: (error: Error) => void): string[] | null {
  const urls = src ? [src].flat() : [];
  if (urls.every((url) => typeof url === 'string')) return urls.length > 0 ? urls : null;
  report(new TypeError('r3f-lod: src must be a URL as a string, or an array of them. Pass a loaded model as object.'));
  return null;
}

function readObject(object: Object3D | undefined, report: (error: Error) => void): Object3D | null {
  if (!object || object.isObject3D) return object || null;
  report(new TypeError('r3f-lod: object must be an Object3D. Of a loaded glTF, pass its scene.'));
  return null;
}
