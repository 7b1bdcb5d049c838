import { ScreenLOD } from 'r3f-lod';
import type { ReactNode } from 'react';
import {
  Box3,
  Color,
  DirectionalLight,
  HemisphereLight,
  MathUtils,
  PMREMGenerator,
  Sphere,
  Vector3,
  type Object3D,
  type WebGLRenderer,
} from 'three';
import { RoomEnvironment } from 'three/addons/environments/RoomEnvironment.js';
import { loadModel } from '../../scenes/load-model';
import { isGltf, modelUrl } from '../../scenes/model-files';
import { FOV_DEGREES, TONE_MAPPING } from '../../scenes/scene-data';
import { measureOffPixels, type Picture } from '../../src/levels/off-pixels';
import { createWebGL } from '../page/graphics';
import { cropPicture, readCanvas } from '../page/pictures';
import { Stage } from '../page/stage';
import { mountWorld } from '../setups/kit';
import type { Mounted } from '../setups/setup';

/** The most off pixels, as a percentage of those covered, for each width of the bounding sphere in pixels. */
export const LIMITS_PERCENT = { 20: 30, 40: 20, 150: 12, 600: 5 };
export type SizePx = keyof typeof LIMITS_PERCENT;
/** Smallest first: coming nearer, hysteresis leaves the coarsest level that is allowed. */
export const SIZES_PX: SizePx[] = [20, 40, 150, 600];

export interface Shot {
  sizePx: SizePx;
  hasEnvironment: boolean;
  picture: Picture;
  triangles: number;
}

export interface Comparison extends Shot {
  reference: Shot;
  mask: Uint8Array;
  offPercent: number;
  passes: boolean;
}

/** One model, ready to be compared with its own full-detail pictures. */
export interface ModelCheck {
  source: Object3D;
  /** The model alone in a `<ScreenLOD>`: as `src` if it is glTF, else as `object`. */
  checkKit(): Promise<Comparison[]>;
  /** Whether any stand-in for the model, drawn by plain three, passes in every shot. */
  passes(object: Object3D, sizePx: SizePx): Promise<boolean>;
  dispose(): void;
}

const CANVAS_PX = 640;
const MARGIN_PX = 8;
const BACKGROUND = new Color(0x7c93ad);
/** From a roof, from the street and from the air. */
const TOWARDS_CAMERAS = [new Vector3(0.55, 0.4, 0.75), new Vector3(-0.9, 0.12, 0.4), new Vector3(0.2, 0.85, -0.5)];
const TOWARDS_LIGHTS = [new Vector3(0.3, 0.9, 0.6), new Vector3(-0.9, 0.35, 0.25)];
/** Of the light that takes the environment map's place. */
const SKY_INTENSITY = 1;
/** Long, so that fades end in a few frames. */
const SETTLE_STEP_SECONDS = 0.1;

/** `file` is a path under `R3F_LOD_MODELS`. */
export async function openModelCheck(file: string): Promise<ModelCheck> {
  const graphics = createWebGL({ antialias: true });
  const renderer = graphics.renderer as WebGLRenderer;
  const stage = await new Stage(graphics).open({ width: CANVAS_PX, height: CANVAS_PX, camera: { fov: FOV_DEGREES } });
  renderer.toneMapping = TONE_MAPPING;
  const source = await loadModel(file, renderer);
  const { center, radius } = new Box3().setFromObject(source, true).getBoundingSphere(new Sphere());
  const sun = new DirectionalLight(0xffffff, 2.2);
  const sky = new HemisphereLight(0xd4e3fa, 0xb0a48e);
  const environment = new PMREMGenerator(renderer).fromScene(new RoomEnvironment(), 0, 0.1, 100, { size: 32 }).texture;

  Object.assign(stage.scene, { background: BACKGROUND, environmentIntensity: 0.4 });

  const aim = (towardsCamera: Vector3, sizePx: number): void => {
    const { camera } = stage;
    const halfAngle = Math.atan((sizePx / CANVAS_PX) * Math.tan(MathUtils.degToRad(camera.fov / 2)));
    const distance = radius / Math.sin(halfAngle);
    camera.position.copy(towardsCamera).setLength(distance).add(center);
    camera.lookAt(center);
    Object.assign(camera, { near: (distance - radius) / 2, far: distance + 2 * radius }).updateProjectionMatrix();
  };
  const shootLit = (sizePx: SizePx, towardsLight: Vector3, hasEnvironment: boolean): Shot => {
    sun.position.copy(towardsLight);
    sky.intensity = hasEnvironment ? 0 : SKY_INTENSITY;
    stage.scene.environment = hasEnvironment ? environment : null;
    const { triangles } = stage.step();
    const [width, corner] = [sizePx + 2 * MARGIN_PX, (CANVAS_PX - sizePx) / 2 - MARGIN_PX];
    const picture = cropPicture(readCanvas(renderer), corner, corner, width, width);
    return { sizePx, hasEnvironment, triangles, picture };
  };
  /** Always in the same order. */
  async function* shoot({ element, isSettled }: Mounted, sizes: SizePx[]): AsyncGenerator<Shot> {
    aim(TOWARDS_CAMERAS[0], sizes[0]);
    await stage.show(
      <>
        <primitive object={sun} />
        <primitive object={sky} />
        {element}
      </>,
    );
    for (const towardsCamera of TOWARDS_CAMERAS) {
      aim(towardsCamera, sizes[0] / 2);
      if (isSettled) await stage.stepUntil(isSettled, SETTLE_STEP_SECONDS);
      for (const sizePx of sizes) {
        aim(towardsCamera, sizePx);
        if (isSettled) await stage.stepUntil(isSettled, SETTLE_STEP_SECONDS);
        for (const towardsLight of TOWARDS_LIGHTS)
          for (const hasEnvironment of [true, false]) yield shootLit(sizePx, towardsLight, hasEnvironment);
      }
    }
  }
  const plainly = (object: Object3D): { element: ReactNode } => ({
    element: <primitive key={object.uuid} object={object} />,
  });

  const references: Shot[] = [];
  for await (const shot of shoot(plainly(source), SIZES_PX)) references.push(shot);
  const kitModel = isGltf(file) ? <ScreenLOD src={modelUrl(file)} /> : <ScreenLOD object={source.clone()} />;
  return {
    source,
    async checkKit() {
      const comparisons: Comparison[] = [];
      for await (const shot of shoot(mountWorld(kitModel), SIZES_PX))
        comparisons.push(compare(shot, references[comparisons.length]));
      return comparisons;
    },
    async passes(object, sizePx) {
      const waiting = references.filter((reference) => reference.sizePx === sizePx);
      for await (const shot of shoot(plainly(object), [sizePx]))
        if (!compare(shot, waiting.shift()!).passes) return false;
      return true;
    },
    dispose: () => stage.dispose(),
  };
}

function compare(shot: Shot, reference: Shot): Comparison {
  const { mask, count } = measureOffPixels(shot.picture, reference.picture);
  const pixels = new Uint32Array(reference.picture.data.buffer);
  // The corner lies outside the bounding sphere, so it has the colour of the background.
  const covered = pixels.reduce((sum, pixel) => sum + Number(pixel !== pixels[0]), 0);
  const offPercent = count > 0 ? (100 * count) / covered : 0;
  return { ...shot, reference, mask, offPercent, passes: offPercent <= LIMITS_PERCENT[shot.sizePx] };
}

/** Those with the most off pixels at a size: with the environment map, then without. */
export function findWorst(comparisons: Comparison[], sizePx: SizePx): Comparison[] {
  return [true, false].map((hasEnvironment) =>
    comparisons
      .filter((each) => each.sizePx === sizePx && each.hasEnvironment === hasEnvironment)
      .reduce((worst, each) => (each.offPercent > worst.offPercent ? each : worst)),
  );
}
