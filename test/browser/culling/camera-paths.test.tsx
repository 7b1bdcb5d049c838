import { ScreenLOD } from 'r3f-lod';
import type { ReactNode } from 'react';
import { Box3, Vector3, type Object3D } from 'three';
import { expect, test } from 'vitest';
import { SceneClock } from '../../../scenes/Copies';
import { KitModels } from '../../../scenes/KitModels';
import { loadModel } from '../../../scenes/load-model';
import { createPark } from '../../../scenes/park';
import { PITCH_M } from '../../../scenes/park/plan';
import { listMeshes } from '../../../scenes/scene-data';
import { describeRealModels } from '../../support/real-models';
import { Lights } from '../components/subjects';
import { openWorld } from '../components/world-stage';
import { comparePath, createPath, PATH_VIEW, type Pose } from './camera-path';

const BIM_FILE = 'twin/bim-duplex-architecture.glb';
const LEAST_CULLED_SHARE = 0.01;
const LEAST_CULLED_SHARE_INDOORS = 0.2;

/** Returns the share of the triangles that each path culls. */
async function expectSameFrames(children: ReactNode, paths: Pose[][]): Promise<number[]> {
  const world = await openWorld(PATH_VIEW);
  await world.show(
    <SceneClock value={{ elapsedTime: 0 }}>
      <Lights />
      {children}
    </SceneClock>,
  );
  const shares: number[] = [];
  for (const path of paths) {
    const { differences, culledShare } = await comparePath(world, path);
    expect(differences).toEqual([]);
    expect(culledShare).toBeGreaterThan(LEAST_CULLED_SHARE);
    shares.push(culledShare);
  }
  return shares;
}

test('a random path with jumps through the park gives the same frames with and without occlusion', async () => {
  const blocksAcross = 3;
  const reachM = (blocksAcross * PITCH_M) / 2;
  const park = new Box3(new Vector3(-reachM, 1, -reachM), new Vector3(reachM, 12, reachM));
  await expectSameFrames(<KitModels scene={createPark({ blocksAcross })} />, [createPath(1, park, park, 10)]);
});

function asElements(building: Object3D): ReactNode {
  return listMeshes(building).map((mesh) => {
    const element = mesh.clone(false);
    mesh.matrixWorld.decompose(element.position, element.quaternion, element.scale);
    return <ScreenLOD key={mesh.id} object={element} />;
  });
}

function withStyledWalls(building: Object3D): ReactNode {
  const names = new Set<string>();
  building.traverse(({ userData: { name } }) => String(name).includes('Wall') && names.add(name));
  const styles = [{ visible: false }, {}, {}, { opacity: 0.3 }, {}, {}];
  const parts = Object.fromEntries([...names].map((name, at) => [name, styles[at % styles.length]]));
  return <ScreenLOD object={building} parts={parts} />;
}

function asEstate(building: Object3D): ReactNode {
  const offsets = [-1, 0, 1];
  const instances = offsets.flatMap((x) => offsets.map((z) => ({ position: [16 * x, 0, 32 * z] as const })));
  return <ScreenLOD object={building} instances={instances} />;
}

describeRealModels(() => {
  test.each([
    ['element by element', asElements],
    ['whole', (building: Object3D) => <ScreenLOD object={building} />],
    ['whole, with some walls hidden and some ghosted', withStyledWalls],
    ['whole, among its copies', asEstate],
  ])('so do paths inside a real building and round it, mounted %s', async (_how, mount) => {
    const building = await loadModel(BIM_FILE);
    const bounds = new Box3().setFromObject(building);
    const rooms = bounds.clone().expandByVector(bounds.getSize(new Vector3()).multiplyScalar(-0.2));
    const grounds = rooms.clone().expandByVector(new Vector3(20, 0, 20));
    const paths = [createPath(1, rooms, rooms, 6), createPath(2, grounds, rooms, 6)];
    const [indoors] = await expectSameFrames(mount(building), paths);
    expect(indoors).toBeGreaterThan(LEAST_CULLED_SHARE_INDOORS);
  });
});
