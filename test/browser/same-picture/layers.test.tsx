import { BoxGeometry, BufferAttribute, Color, PlaneGeometry, type BufferGeometry, type Vector3Tuple } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { expect, test } from 'vitest';
import type { Rgb } from '../../support/stage';
import { countMatches, drawFromEach, type Pair, type Scene } from './from-each';

const isRed = (red: number, green: number): boolean => red > 80 && red > 1.6 * green;
const isGreen = (red: number, green: number, blue: number): boolean => green > 80 && green > 1.5 * Math.max(red, blue);
const isBlue = (red: number, green: number, blue: number): boolean => isGreen(red, blue, green);

function expectAsMany({ plain, kit }: Pair, matches: (...color: Rgb) => boolean, share: number): void {
  const expected = countMatches(plain, matches);
  expect(expected).toBeGreaterThan(20);
  expect(Math.abs(countMatches(kit, matches) / expected - 1)).toBeLessThan(share);
}

test.each([0, 0.5])(
  'signs just before a wall turned by %f stay before its proxy, and one just inside stays hidden',
  async (turn) => {
    const panes = mergeGeometries(
      Array.from({ length: 36 * 30 }, (_, at) => {
        const [column, row] = [at % 36, Math.floor(at / 36)];
        const place = (cell: number): number => 3 * Math.floor(cell / 3) + 0.7 * (cell % 3) - 17;
        return new BoxGeometry(0.65, 0.65, 0.2).translate(place(column), place(row), 5.1);
      }),
    );
    const sign = new PlaneGeometry(11, 7);
    const scene: Scene = (LOD) => (
      <group rotation-y={-turn}>
        <hemisphereLight intensity={2} />
        <directionalLight position={[1, 2, 3]} />
        <LOD>
          <group rotation-y={turn}>
            <mesh position-y={2}>
              <boxGeometry args={[38, 42, 10]} />
              <meshStandardMaterial color="#cba" />
            </mesh>
            <mesh geometry={panes}>
              <meshStandardMaterial color="#888" />
            </mesh>
            <mesh geometry={sign} position={[-12, 18, 5.02]}>
              <meshStandardMaterial color="red" transparent opacity={0.85} />
            </mesh>
          </group>
        </LOD>
        <group rotation-y={turn}>
          <mesh geometry={sign} position={[12, 18, 5.02]}>
            <meshBasicMaterial color="#0c0" />
          </mesh>
          <mesh geometry={sign} position={[0, 18, 4.98]}>
            <meshBasicMaterial color="#00f" />
          </mesh>
        </group>
      </group>
    );
    const eyes = [70, 100, 150, 250].map((far): Vector3Tuple => [far / 5, far / 5, far]);
    const pairs = await drawFromEach(scene, eyes, {
      width: 240,
      height: 200,
      camera: { fov: 50, near: 10, far: 2000 },
    });
    for (const pair of pairs) {
      expectAsMany(pair, isRed, 0.15);
      expectAsMany(pair, isGreen, 0.15);
      expect(countMatches(pair.kit, isBlue)).toBe(0);
    }
    expect(pairs[2].triangleShare).toBeLessThan(0.01);
  },
);

function drape(width: number, lift: number, color: string): BufferGeometry {
  const geometry = new PlaneGeometry(256, width, 128, Math.ceil(width / 2)).rotateX(-Math.PI / 2);
  const { position } = geometry.attributes;
  const colors = new Float32Array(3 * position.count);
  for (let at = 0; at < position.count; at++) {
    const [x, z] = [position.getX(at), position.getZ(at)];
    position.setY(at, 6 * Math.sin(x / 31) * Math.cos(z / 23) + 1.5 * Math.sin(x / 9 + z / 13) + lift);
    new Color(color).toArray(colors, 3 * at);
  }
  geometry.setAttribute('color', new BufferAttribute(colors, 3)).computeVertexNormals();
  return geometry;
}

test.each([
  ['meshes of their own', (layers: BufferGeometry[]) => layers],
  ['one mesh', (layers: BufferGeometry[]) => [mergeGeometries(layers)]],
])('a road just over a terrain, and a lane just over that, stay whole as %s', async (_name, arrange) => {
  const geometries = arrange([drape(256, 0, '#8f8f6a'), drape(20, 0.05, '#d02010'), drape(4, 0.1, '#1020d0')]);
  const scene: Scene = (LOD) => (
    <>
      <hemisphereLight intensity={1.5} />
      <directionalLight position={[1, 2, 1]} intensity={1.5} />
      <LOD>
        {geometries.map((geometry) => (
          <mesh key={geometry.id} geometry={geometry}>
            <meshStandardMaterial vertexColors />
          </mesh>
        ))}
      </LOD>
    </>
  );
  const eyes = [1, 1.4, 2].map((far): Vector3Tuple => [0, 220 * far, 160 * far]);
  for (const pair of await drawFromEach(scene, eyes, {
    width: 480,
    height: 360,
    camera: { fov: 50, near: 50, far: 3000 },
  })) {
    expectAsMany(pair, isRed, 0.05);
    expectAsMany(pair, isBlue, 0.15);
    expect(pair.triangleShare).toBeLessThan(0.15);
  }
});
