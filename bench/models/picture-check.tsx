import { ScreenLOD } from 'r3f-lod';
import type { ReactNode } from 'react';
import {
  Box3,
  Color,
  DirectionalLight,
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
export const LIMITS_PERCENT = { 40: 20, 150: 12, 600: 5 };
export type SizePx = keyof typeof LIMITS_PERCENT;
/** Smallest first: coming nearer, hysteresis leaves the coarsest level that is allowed. */
export const SIZES_PX: SizePx[] = [40, 150, 600];

export interface Shot {
  sizePx: SizePx;
  /** Which of the two directions the light comes from. */
  light: number;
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
  /** Any stand-in for the model, drawn by plain three. */
  checkObject(object: Object3D, sizePx: SizePx): Promise<Comparison[]>;
  dispose(): void;
}

const CANVAS_PX = 640;
const MARGIN_PX = 8;
const BACKGROUND = new Color(0x7c93ad);
const TOWARDS_CAMERA = new Vector3(0.55, 0.4, 0.75).normalize();
const TOWARDS_LIGHTS = [new Vector3(0.3, 0.9, 0.6), new Vector3(-0.9, 0.35, 0.25)];

/** `file` is a path under `R3F_LOD_MODELS`. */
export async function openModelCheck(file: string): Promise<ModelCheck> {
  const graphics = createWebGL({ antialias: true });
  const renderer = graphics.renderer as WebGLRenderer;
  const stage = await new Stage(graphics).open({ width: CANVAS_PX, height: CANVAS_PX, camera: { fov: FOV_DEGREES } });
  renderer.toneMapping = TONE_MAPPING;
  const source = await loadModel(file, renderer);
  const { center, radius } = new Box3().setFromObject(source, true).getBoundingSphere(new Sphere());
  const sun = new DirectionalLight(0xffffff, 2.2);
  // Without surroundings to reflect, metal is black, and any level would pass for it.
  const environment = new PMREMGenerator(renderer).fromScene(new RoomEnvironment(), 0, 0.1, 100, { size: 32 }).texture;

  Object.assign(stage.scene, { background: BACKGROUND, environment, environmentIntensity: 0.4 });

  const aim = (sizePx: SizePx): void => {
    const { camera } = stage;
    const halfAngle = Math.atan((sizePx / CANVAS_PX) * Math.tan(MathUtils.degToRad(camera.fov / 2)));
    const distance = radius / Math.sin(halfAngle);
    camera.position.copy(center).addScaledVector(TOWARDS_CAMERA, distance);
    camera.lookAt(center);
    Object.assign(camera, { near: (distance - radius) / 2, far: distance + 2 * radius }).updateProjectionMatrix();
  };
  const shoot = async ({ element, isSettled }: Mounted, sizes: SizePx[]): Promise<Shot[]> => {
    aim(sizes[0]);
    await stage.show(
      <>
        <primitive object={sun} />
        {element}
      </>,
    );
    const shots: Shot[] = [];
    for (const sizePx of sizes) {
      aim(sizePx);
      if (isSettled) await stage.stepUntil(isSettled);
      TOWARDS_LIGHTS.forEach((direction, light) => {
        sun.position.copy(direction);
        const { triangles } = stage.step();
        const [width, corner] = [sizePx + 2 * MARGIN_PX, (CANVAS_PX - sizePx) / 2 - MARGIN_PX];
        shots.push({
          sizePx,
          light,
          triangles,
          picture: cropPicture(readCanvas(renderer), corner, corner, width, width),
        });
      });
    }
    return shots;
  };
  const plainly = (object: Object3D): { element: ReactNode } => ({
    element: <primitive key={object.uuid} object={object} />,
  });

  const references = await shoot(plainly(source), SIZES_PX);
  const compareAll = (shots: Shot[]): Comparison[] =>
    shots.map((shot) =>
      compare(
        shot,
        references.find(({ sizePx, light }) => sizePx === shot.sizePx && light === shot.light)!,
      ),
    );
  const kitModel = isGltf(file) ? <ScreenLOD src={modelUrl(file)} /> : <ScreenLOD object={source.clone()} />;
  return {
    source,
    checkKit: async () => compareAll(await shoot(mountWorld(kitModel), SIZES_PX)),
    checkObject: async (object, sizePx) => compareAll(await shoot(plainly(object), [sizePx])),
    dispose: () => stage.dispose(),
  };
}

/** The whole check of one model: a comparison for each size and light. */
export async function checkModel(file: string): Promise<Comparison[]> {
  const check = await openModelCheck(file);
  return check.checkKit().finally(check.dispose);
}

function compare(shot: Shot, reference: Shot): Comparison {
  const { mask, count } = measureOffPixels(shot.picture, reference.picture);
  const pixels = new Uint32Array(reference.picture.data.buffer);
  // The corner lies outside the bounding sphere, so it has the colour of the background.
  const covered = pixels.reduce((sum, pixel) => sum + Number(pixel !== pixels[0]), 0);
  const offPercent = (100 * count) / covered;
  return { ...shot, reference, mask, offPercent, passes: offPercent <= LIMITS_PERCENT[shot.sizePx] };
}
