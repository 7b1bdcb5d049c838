import { CylinderGeometry, SphereGeometry, TorusGeometry } from 'three';
import { MeshBuilder } from '../mesh-builder';
import { place, type SceneModel } from '../scene-data';
import { KERB_M, STREET_M, type Plan } from './plan';

const IRON = 0x39424a;

/** A lamp on each side of every street, leaning over it. */
export function createLamps({ streets }: Plan): SceneModel {
  const builder = new MeshBuilder();
  builder.add(new CylinderGeometry(0.16, 0.22, 0.9, 10).translate(0, 0.45, 0), IRON);
  builder.add(new CylinderGeometry(0.07, 0.11, 6, 10, 1, true).translate(0, 3.9, 0), IRON);
  builder.add(new TorusGeometry(1.2, 0.07, 6, 6, Math.PI / 2).translate(-1.2, 6.9, 0), IRON);
  builder.add(new SphereGeometry(0.25, 8, 6).scale(2.2, 0.6, 1).translate(-1.6, 8.08, 0), 0xf4f1e4);

  const placements = streets.flatMap(({ x, z, runsAlongX }) =>
    [-1, 1].map((side) => {
      const [along, across] = [side * 17, side * (STREET_M / 2 + 0.6)];
      const turnRad = (side > 0 ? 0 : Math.PI) - (runsAlongX ? Math.PI / 2 : 0);
      return { x: x + (runsAlongX ? along : across), y: KERB_M, z: z + (runsAlongX ? across : along), turnRad };
    }),
  );
  return place(builder.build('lamp'), placements);
}
