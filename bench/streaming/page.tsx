import { TilesRenderer } from '3d-tiles-renderer/three';
import { GLTFExtensionsPlugin } from '3d-tiles-renderer/three/plugins';
import { MeshoptDecoder } from 'meshoptimizer/decoder';
import { createLODStore, LODWorld, ScreenLOD, type LODSettings, type LODStore } from 'r3f-lod';
import type { ReactNode } from 'react';
import type { WebGLRenderer } from 'three';
import { openWorlds } from '../../src/world/open-worlds';
import { createWebGL } from '../page/graphics';
import { readCanvas, toCanvas } from '../page/pictures';
import { Stage } from '../page/stage';
import { countHoles } from './holes';

type Point = [x: number, y: number, z: number];
export type Pose = [eye: Point, target: Point];

export interface Load {
  /** Since 1970, as the server's log has it. */
  startedAtMs: number;
  firstPictureAtMs: number;
  settledAtMs: number;
  triangles: number;
  picture: string;
}

export interface Flight {
  frames: number;
  framesWithHoles: number;
  mostBytes: number;
  mostPixelError: number;
  /** For each tile, from its last byte until it could be drawn. */
  readyMs: number[];
}

const SIZE = { width: 1280, height: 720 };
/** Frames in which the peer must have nothing to load. Its time is taken at the first of them. */
const QUIET_FRAMES = 10;
const LIGHTS = (
  <>
    <ambientLight />
    <directionalLight position={[1, 2, 3]} intensity={2} />
  </>
);

async function openStage([eye, target]: Pose): Promise<Stage> {
  const stage = await new Stage(createWebGL({})).open({
    ...SIZE,
    flat: true,
    camera: { fov: 50, near: 0.5, far: 5000 },
  });
  stage.camera.position.set(...eye);
  stage.camera.lookAt(...target);
  stage.camera.updateMatrixWorld();
  return stage;
}

async function showKit(stage: Stage, src: string, settings: Partial<LODSettings>): Promise<LODStore> {
  const store = createLODStore(settings);
  const world = (
    <LODWorld store={store}>
      {LIGHTS}
      <ScreenLOD src={src} />
    </LODWorld>
  );
  await stage.show(world);
  return store;
}

/** Returns what is called after each frame, and tells whether it has settled. */
async function showPeer(stage: Stage, src: string): Promise<() => boolean> {
  const tiles = new TilesRenderer(src);
  tiles.registerPlugin(new GLTFExtensionsPlugin({ meshoptDecoder: MeshoptDecoder as never }));
  tiles.errorTarget = 1;
  tiles.setCamera(stage.camera);
  tiles.setResolution(stage.camera, SIZE.width, SIZE.height);
  const scene: ReactNode = [LIGHTS, <primitive object={tiles.group} rotation-x={-Math.PI / 2} />];
  await stage.show(scene);
  return () => {
    tiles.update();
    return tiles.visibleTiles.size > 0 && tiles.loadProgress === 1;
  };
}

/** Frames are dry while it loads, so that the time is not the software renderer's. The peer has no fades, so neither has. */
async function load(viewer: 'kit' | 'peer', src: string, pose: Pose): Promise<Load> {
  const stage = await openStage(pose);
  const startedAtMs = Date.now();
  const store = viewer === 'kit' && (await showKit(stage, src, { fadeDuration: 0 }));
  const isSettled = store ? () => store.getState().settled : await showPeer(stage, src);
  let [firstPictureAtMs, settledAtMs, quietFrames] = [0, 0, 0];
  await stage.stepUntil(() => {
    if (stage.drawn.triangles > 0) firstPictureAtMs ||= Date.now();
    quietFrames = isSettled() ? quietFrames + 1 : 0;
    if (quietFrames === 1) settledAtMs = Date.now();
    return quietFrames === QUIET_FRAMES;
  });
  const { triangles } = stage.step();
  const picture = toCanvas(readCanvas(stage.graphics.renderer as WebGLRenderer)).toDataURL();
  return { startedAtMs, firstPictureAtMs, settledAtMs, triangles, picture };
}

/** Weaves over the roofs from one corner of the site to the other, in real time. Each frame leaves a mark in the trace. */
async function fly(src: string, memoryMB: number, seconds: number): Promise<Flight> {
  const poseAt = (share: number): Point => [-950 + 1900 * share, 50, -750 + 1500 * share + 200 * Math.sin(12 * share)];
  const stage = await openStage([poseAt(0), poseAt(0.03)]);
  const store = await showKit(stage, src, { budget: { memoryMB } });
  await stage.stepUntil(() => store.getState().settled);
  const world = openWorlds.get(store)!;
  const flight = { frames: 0, framesWithHoles: 0, mostBytes: 0, mostPixelError: 0, readyMs: await timeTiles() };
  const startMs = performance.now();
  stage.mode = 'dry';
  for (let [lastMs, share] = [startMs, 0]; share < 1; flight.frames++) {
    await new Promise(requestAnimationFrame);
    const nowMs = performance.now();
    share = (nowMs - startMs) / 1000 / seconds;
    const [x, , z] = poseAt(share + 0.03);
    stage.camera.position.set(...poseAt(share));
    stage.camera.lookAt(x, 35, z);
    performance.mark('frame');
    stage.step((nowMs - lastMs) / 1000);
    lastMs = nowMs;
    const { feeds, views, ownBytes } = world;
    flight.framesWithHoles += Math.sign(countHoles(views.main.selection));
    flight.mostBytes = Math.max(flight.mostBytes, feeds.bytes + ownBytes);
    flight.mostPixelError = Math.max(flight.mostPixelError, feeds.errorScale);
  }
  return flight;
}

/** The list grows as tiles arrive. */
async function timeTiles(): Promise<number[]> {
  const { LevelLoader } = await import('../../src/sources/streamed/tile-level');
  const times: number[] = [];
  const loadLevel = LevelLoader.prototype.load;
  performance.setResourceTimingBufferSize(100_000);
  LevelLoader.prototype.load = async function (level, ...rest) {
    const content = await loadLevel.call(this, level, ...rest);
    const request = performance.getEntriesByName(level.mesh!).at(-1) as PerformanceResourceTiming;
    times.push(performance.now() - request.responseEnd);
    return content;
  };
  return times;
}

export type StreamingBench = { load: typeof load; fly: typeof fly };
Object.assign(window, { bench: { load, fly } });
