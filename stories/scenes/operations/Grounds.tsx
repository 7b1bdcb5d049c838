import { useFrame } from '@react-three/fiber';
import { ScreenLOD, type LODGroup, type LODInstance } from 'r3f-lod';
import { memo, useRef, useState, type ReactNode } from 'react';
import { BoxGeometry, CapsuleGeometry, CylinderGeometry, Shape, Vector2, type Mesh } from 'three';
import { MeshBuilder } from '../../../scenes/mesh-builder';
import { createRandom } from '../../../scenes/random';
import { createTree, SPECIES } from '../../../scenes/tree';
import { Walker } from './Walker';

const TRUCK_M_PER_S = 8;
const LANE = roundedRectangle(70, 38, 12);
const ROAD = Object.assign(roundedRectangle(74, 42, 16), { holes: [roundedRectangle(66, 34, 8)] });
const YARD = roundedRectangle(66, 34, 8);
const TRUCK = createTruck();
const TRUCKS: LODInstance[] = ['#e8533f', '#f2bb2c', '#3c7fd0', '#f4f4f0'].map((color, at) => ({
  id: `Truck ${at + 1}`,
  position: [0, 0, 0],
  color,
}));
const TREES: LODInstance[] = roundedRectangle(84, 52, 24)
  .getSpacedPoints(36)
  .filter(({ y }) => y > -45)
  .map(({ x, y }, at) => ({ position: [x, 0, -y], rotation: [0, at, 0], scale: 1 + (at % 3) / 6 }));

/** The road and the trees round the site, and all that moves there. */
export const Grounds = memo(function Grounds(): ReactNode {
  const [tree] = useState(() => createTree(SPECIES[1], createRandom(1)));
  return (
    <>
      {[ROAD, YARD].map((shape) => (
        <mesh key={shape.uuid} rotation-x={-Math.PI / 2} position-y={0.02} receiveShadow>
          <shapeGeometry args={[shape]} />
          <meshLambertMaterial color={shape === ROAD ? '#565b63' : '#b9bab6'} />
        </mesh>
      ))}
      <ScreenLOD object={tree} instances={TREES} castShadow static />
      <Trucks />
      {[-52, -38, -24, -8, 8].map((x, at) => (
        <Walker key={x} x={x} z={24 + 2 * (at % 2)} phase={2.2 * at} />
      ))}
    </>
  );
});

function Trucks(): ReactNode {
  const trucks = useRef<LODGroup>(null);
  const [[point, heading]] = useState(() => [new Vector2(), new Vector2()]);
  useFrame(({ clock }) =>
    TRUCKS.forEach(({ id }, at) => {
      const share = (at / TRUCKS.length + (clock.elapsedTime * TRUCK_M_PER_S) / LANE.getLength()) % 1;
      LANE.getPoint(share, point);
      trucks.current!.setInstance(id!, {
        position: [point.x, 0, -point.y],
        rotation: [0, LANE.getTangent(share, heading).angle(), 0],
      });
    }),
  );
  return <ScreenLOD ref={trucks} object={TRUCK} instances={TRUCKS} castShadow />;
}

/** Faces along x. It is white, so that each copy takes its own colour. */
function createTruck(): Mesh {
  const builder = new MeshBuilder();
  builder.add(new CapsuleGeometry(1.2, 4.5, 8, 32).rotateZ(Math.PI / 2).translate(-1, 2.4, 0), 0xffffff);
  builder.add(new BoxGeometry(2, 2.4, 2.4).translate(3.6, 1.9, 0), 0xffffff);
  builder.add(new BoxGeometry(1.2, 0.8, 2.44).translate(4.03, 2.5, 0), 0x28303a);
  builder.add(new BoxGeometry(8, 0.4, 1.8).translate(0, 1, 0), 0x303030);
  for (const x of [-3, -1.7, 3.4])
    builder.add(new CylinderGeometry(0.6, 0.6, 2.6, 24).rotateX(Math.PI / 2).translate(x, 0.6, 0), 0x202020);
  return builder.build('Truck');
}

function roundedRectangle(halfX: number, halfY: number, radius: number): Shape {
  const shape = new Shape();
  [
    [1, 1],
    [-1, 1],
    [-1, -1],
    [1, -1],
  ].forEach(([x, y], corner) =>
    shape.absarc(
      x * (halfX - radius),
      y * (halfY - radius),
      radius,
      (corner * Math.PI) / 2,
      ((corner + 1) * Math.PI) / 2,
    ),
  );
  shape.closePath();
  return shape;
}
