import { CylinderGeometry, MathUtils, type Mesh } from 'three';
import { chamfer, grow, rectangle } from '../footprint';
import { MeshBuilder } from '../mesh-builder';
import type { Random } from '../random';
import { packPlacements, type Placement, type SceneModel } from '../scene-data';
import type { Plan } from './plan';

const VEHICLES = [
  { color: 0xd2402f, lengthM: 4.4, cabinM: 2.7, heightM: 1.45 },
  { color: 0xf2f2ee, lengthM: 4.6, cabinM: 3, heightM: 1.5 },
  { color: 0xf2bb2c, lengthM: 4.6, cabinM: 2.8, heightM: 1.5 },
  { color: 0x2f5f9e, lengthM: 5.2, cabinM: 4.4, heightM: 1.95 },
  { color: 0x2e9478, lengthM: 10.5, cabinM: 10.3, heightM: 2.9 },
];
const LANE_OFFSET_M = 3.2;
const SPEED_M_PER_S = 11;

/** Vehicles that drive the length of the streets that the garden does not cut. */
export function createTraffic(plan: Plan, random: Random): SceneModel[] {
  const throughLines = plan.streetLines.filter((line) => Math.abs(line) > plan.gardenM / 2);
  const perLane = Math.ceil(plan.widthM / 300);
  const routes = throughLines.flatMap((line) =>
    [0, 1, 2, 3].flatMap((quarter) =>
      Array.from({ length: perLane }, (_, slot) => ({
        line,
        turnRad: (quarter * Math.PI) / 2,
        startM: ((slot + random.between(0, 0.9)) * plan.widthM) / perLane,
        vehicle: random.pick(VEHICLES),
      })),
    ),
  );

  return VEHICLES.map((vehicle): SceneModel => {
    const own = routes.filter((route) => route.vehicle === vehicle);
    const placementAt = (index: number, seconds: number): Required<Pick<Placement, 'x' | 'z' | 'turnRad'>> => {
      const { line, turnRad, startM } = own[index];
      const along = MathUtils.euclideanModulo(startM + SPEED_M_PER_S * seconds, plan.widthM) - plan.widthM / 2;
      const [across, cos, sin] = [line + LANE_OFFSET_M, Math.cos(turnRad), Math.sin(turnRad)];
      return { x: along * cos + across * sin, z: across * cos - along * sin, turnRad };
    };
    return {
      object: createVehicle(vehicle),
      placements: packPlacements(own.length, (index) => placementAt(index, 0)),
      move(index, seconds, target) {
        const { x, z, turnRad } = placementAt(index, seconds);
        target.position.set(x, 0, z);
        target.rotation.set(0, turnRad, 0);
      },
    };
  });
}

/** Faces along x. */
function createVehicle({ color, lengthM, cabinM, heightM }: (typeof VEHICLES)[number]): Mesh {
  const builder = new MeshBuilder();
  const widthM = 1.45 + 0.09 * lengthM;
  const waistY = 0.55 * heightM;
  const body = chamfer(rectangle(lengthM, widthM), 0.25);
  const cabin = chamfer(rectangle(cabinM, widthM - 0.2, 0.15 * (cabinM - lengthM)), 0.4);
  const roof = grow(cabin, -0.2);
  builder.loft(body, 0.28, body, waistY, color);
  builder.floor(grow(body, -0.1), waistY + 0.08, color);
  builder.loft(body, waistY, grow(body, -0.1), waistY + 0.08, color);
  builder.loft(cabin, waistY, roof, heightM - 0.08, 0x2a3a48);
  builder.prism(roof, heightM - 0.08, heightM, color);
  for (const side of [-1, 1]) {
    for (const end of [-1, 1]) {
      const [x, z] = [end * 0.31 * lengthM, side * (widthM / 2 - 0.08)];
      builder.add(new CylinderGeometry(0.35, 0.35, 0.24, 14).rotateX(Math.PI / 2).translate(x, 0.35, z), 0x1f2023);
      builder.add(new CylinderGeometry(0.19, 0.19, 0.28, 8).rotateX(Math.PI / 2).translate(x, 0.35, z), 0xb9bdc2);
      const lamp = rectangle(0.1, 0.36, (end * lengthM) / 2, side * (widthM / 2 - 0.45));
      builder.prism(lamp, waistY - 0.22, waistY - 0.06, end > 0 ? 0xfff6d8 : 0xb01e1e);
    }
  }
  return builder.build('vehicle');
}
