import { useThree } from '@react-three/fiber';
import { Imposter, ScreenLOD } from 'r3f-lod';
import { useMemo, type ReactNode } from 'react';
import {
  Box3,
  BoxGeometry,
  BufferAttribute,
  CanvasTexture,
  Color,
  MathUtils,
  PlaneGeometry,
  PMREMGenerator,
  SphereGeometry,
  SRGBColorSpace,
  Vector3,
  type BufferGeometry,
  type Vector3Tuple,
} from 'three';
import { RoomEnvironment } from 'three/addons/environments/RoomEnvironment.js';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { expect, test } from 'vitest';
import { loadModel } from '../../../scenes/load-model';
import { createRandom } from '../../../scenes/random';
import { ceilingAt } from '../../../src/levels/picture/judge';
import { describeRealModels } from '../../support/real-models';
import type { TestStageOptions } from '../../support/stage';
import { countMatches, drawFromEach, measureColorChange, measureOffShare, type Pair, type Scene } from './from-each';

const CANVAS_PX = 200;
const FOV_DEGREES = 30;
const VIEW: TestStageOptions = {
  width: CANVAS_PX,
  height: CANVAS_PX,
  camera: { fov: FOV_DEGREES, near: 1, far: 20_000 },
};
const SKY = <color attach="background" args={['#7c93ad']} />;

/** Eyes from which a sphere of this radius is so many pixels across. */
function eyesAt(radius: number, sizesPx: number[], toEye: Vector3Tuple): Vector3Tuple[] {
  const distanceAt = (sizePx: number): number =>
    (radius * CANVAS_PX) / (sizePx * Math.tan(MathUtils.degToRad(FOV_DEGREES / 2)));
  return sizesPx.map((sizePx) => new Vector3(...toEye).setLength(distanceAt(sizePx)).toArray());
}

function expectToPass(pairs: Pair[], sizesPx: number[]): void {
  pairs.forEach((pair, at) =>
    expect(measureOffShare(pair), `at ${sizesPx[at]} px`).toBeLessThan(ceilingAt(sizesPx[at])),
  );
  expect(pairs.at(-1)!.triangleShare).toBeLessThan(0.1);
}

function expectSameMeanColor(pairs: Pair[]): void {
  expect(Math.max(...pairs.map(measureColorChange))).toBeLessThan(6);
}

function paint(width: number, height: number, draw: (pen: CanvasRenderingContext2D) => void): CanvasTexture {
  const sheet = Object.assign(document.createElement('canvas'), { width, height });
  draw(sheet.getContext('2d')!);
  return Object.assign(new CanvasTexture(sheet), { colorSpace: SRGBColorSpace, flipY: false });
}

function Room(): ReactNode {
  const gl = useThree((state) => state.gl);
  const map = useMemo(
    () => new PMREMGenerator(gl).fromScene(new RoomEnvironment(), 0, 0.1, 100, { size: 32 }).texture,
    [gl],
  );
  return <primitive attach="environment" object={map} />;
}

test('a door that takes its colour from one swatch of a large atlas keeps it on a proxy', async () => {
  const map = paint(4096, 64, (pen) => {
    pen.fillStyle = '#99aabb';
    pen.fillRect(0, 0, 4096, 64);
    pen.fillStyle = '#f00';
    pen.fillRect(6, 0, 4, 4);
  });
  const door = new PlaneGeometry(4, 4).translate(0, -5, 0.2);
  for (let at = 0; at < 4; at++) door.attributes.uv.setXY(at, 8 / 4096, 2 / 64);
  const wall = new PlaneGeometry(40, 30, 40, 40).toNonIndexed();
  const { uv } = wall.attributes;
  const random = createRandom(1);
  uv.array.set(uv.array.map((value) => 0.1 + 0.8 * value + random.between(0, 0.01)));
  const hall = mergeGeometries([wall, door.toNonIndexed()]);
  const scene: Scene = (LOD) => (
    <>
      <ambientLight intensity={2.5} />
      <LOD>
        <mesh geometry={hall}>
          <meshStandardMaterial map={map} />
        </mesh>
      </LOD>
    </>
  );
  const isDoor = (red: number, green: number): boolean => red > 80 && red > 2 * green;
  for (const { plain, kit, triangleShare } of await drawFromEach(scene, eyesAt(25, [190, 110, 70], [0, 0, 1]), VIEW)) {
    expect(countMatches(kit, isDoor) / countMatches(plain, isDoor)).toBeGreaterThan(0.7);
    expect(triangleShare).toBeLessThan(0.01);
  }
});

test('a dark tower with small, bright lamps does not glow all over', async () => {
  const lamps = mergeGeometries(
    Array.from({ length: 4 * 5 * 14 }, (_, at) =>
      new BoxGeometry(0.5, 0.4, 0.3)
        .translate(2.2 * (at % 5) - 4.4, 2.8 * Math.floor(at / 20) - 18, 6)
        .rotateY((Math.floor(at / 5) * Math.PI) / 2),
    ),
  );
  const scene: Scene = (LOD) => (
    <>
      {SKY}
      <hemisphereLight intensity={1} />
      <directionalLight position={[1, 2, 3]} />
      <LOD>
        <mesh>
          <boxGeometry args={[12, 40, 12]} />
          <meshStandardMaterial color="#223" />
        </mesh>
        <mesh geometry={lamps}>
          <meshStandardMaterial color="#222" emissive="#fc6" emissiveIntensity={10} />
        </mesh>
      </LOD>
    </>
  );
  const sizesPx = [150, 80, 40, 28, 20];
  const pairs = await drawFromEach(scene, eyesAt(22, sizesPx, [0.4, 0.27, 0.9]), VIEW);
  expectToPass(pairs, sizesPx);
  expectSameMeanColor(pairs);
});

/** Moves each vertex out from the origin by waves of several lengths. */
function roughen(geometry: BufferGeometry): BufferGeometry {
  const { position } = geometry.attributes;
  const point = new Vector3();
  for (let at = 0; at < position.count; at++) {
    const { x, y, z } = point.fromBufferAttribute(position, at);
    const wave = (rate: number): number =>
      (Math.sin(rate * x) * Math.sin(rate * y + 1) * Math.sin(rate * z + 2)) / rate;
    position.setXYZ(at, ...point.multiplyScalar(0.9 + 0.2 * wave(3) + 0.25 * wave(13) + 0.3 * wave(47)).toArray());
  }
  geometry.computeVertexNormals();
  return geometry;
}

test('a textured scan of polished metal keeps its brightness', async () => {
  const random = createRandom(1);
  const map = paint(256, 256, (pen) => {
    for (let at = 0; at < 32 * 32; at++) {
      pen.fillStyle = `hsl(40 50% ${random.between(45, 80)}%)`;
      pen.fillRect(8 * (at % 32), 8 * (at >> 5), 8, 8);
    }
  });
  const scan = roughen(new SphereGeometry(1, 160, 110));
  const scene: Scene = (LOD) => (
    <>
      {SKY}
      <Room />
      <directionalLight position={[1, 2, 3]} intensity={2} />
      <LOD>
        <mesh geometry={scan}>
          <meshStandardMaterial map={map} metalness={1} roughness={0.25} />
        </mesh>
      </LOD>
    </>
  );
  const sizesPx = [150, 90, 40, 20];
  const pairs = await drawFromEach(scene, eyesAt(1, sizesPx, [0.55, 0.4, 0.75]), VIEW);
  expectToPass(pairs, sizesPx);
  expectSameMeanColor(pairs.slice(0, 2));
});

test('a terrain of many colours keeps its brightness', async () => {
  const [random, cells] = [createRandom(2), 120];
  const grid = new PlaneGeometry(100, 100, cells, cells).rotateX(-Math.PI / 2);
  const { position } = grid.attributes;
  for (let at = 0; at < position.count; at++)
    position.setY(at, 5 * Math.sin(position.getX(at) / 9) * Math.cos(position.getZ(at) / 7));
  grid.computeVertexNormals();
  const fields = Array.from({ length: (cells / 3) ** 2 }, () =>
    new Color().setHSL(random.between(0, 1), 0.9, random.between(0.05, 0.5)),
  );
  const colors = new Float32Array(18 * cells ** 2);
  for (let vertex = 0; vertex < 6 * cells ** 2; vertex++) {
    const [column, row] = [(vertex / 6) % cells, vertex / 6 / cells].map((cell) => Math.floor(cell / 3));
    fields[column + (row * cells) / 3].toArray(colors, 3 * vertex);
  }
  const terrain = grid.toNonIndexed().setAttribute('color', new BufferAttribute(colors, 3));
  const scene: Scene = (LOD) => (
    <>
      {SKY}
      <hemisphereLight intensity={1} />
      <directionalLight position={[1, 2, 1]} intensity={2} />
      <LOD>
        <mesh geometry={terrain}>
          <meshStandardMaterial vertexColors />
        </mesh>
      </LOD>
    </>
  );
  const sizesPx = [150, 80, 40, 20];
  const pairs = await drawFromEach(scene, eyesAt(71, sizesPx, [0.55, 0.6, 0.75]), VIEW);
  expectToPass(pairs, sizesPx);
  expectSameMeanColor(pairs);
});

describeRealModels(() => {
  test('a pine with glossy, blended needles has no white specks against the sun, and as large a shadow', async () => {
    const pine = await loadModel('twin/tree-pine/scene.gltf');
    pine.scale.multiplyScalar(10 / new Box3().setFromObject(pine).getSize(new Vector3()).y);
    pine.traverse((object) => (object.castShadow = true));
    const scene: Scene = (LOD) => (
      <>
        <hemisphereLight intensity={1} />
        <directionalLight position={[-30, 50, -60]} intensity={3} castShadow shadow-mapSize={[128, 128]}>
          <orthographicCamera attach="shadow-camera" args={[-24, 24, 24, -24, 1, 300]} />
        </directionalLight>
        <mesh rotation-x={-Math.PI / 2} receiveShadow>
          <planeGeometry args={[2000, 2000]} />
          <meshLambertMaterial color="red" />
        </mesh>
        <LOD>
          <primitive object={pine.clone()} />
        </LOD>
      </>
    );
    const isSpeck = (_red: number, _green: number, blue: number): boolean => blue > 110;
    const isShade = (red: number, green: number): boolean => green < 3 && red < 190;
    for (const [Kit, mostShare] of [
      [ScreenLOD, 0.4],
      [Imposter, 0.002],
    ] as const) {
      const eyes = eyesAt(6, [40, 25], [0.3, 0.5, 0.75]);
      for (const { plain, kit, triangleShare } of await drawFromEach(
        scene,
        eyes,
        { ...VIEW, shadows: 'percentage' },
        Kit,
      )) {
        // A flat needle may mirror the sun, as the source's do.
        expect(countMatches(kit, isSpeck)).toBeLessThanOrEqual(2);
        expect(Math.abs(countMatches(kit, isShade) / countMatches(plain, isShade) - 1)).toBeLessThan(0.12);
        expect(triangleShare).toBeLessThan(mostShare);
      }
    }
  });
});
