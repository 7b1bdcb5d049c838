import { DitherFade, ScreenLOD, type LODGroup, type ScreenLODProps } from 'r3f-lod';
import type { ReactNode, Ref } from 'react';
import { Asset, createPlant, Cube, Lights } from './subjects';

const { plant } = createPlant();
const COPIES = [-3, 0, 3].map((x) => ({ position: [x, -4, 0] as const, color: 'yellow' }));

/** For the plan view: an object with a styled part in the middle, and children, instances and authored levels round it. */
export function EveryWayIn(props: Pick<ScreenLODProps, 'onClick'> & { ref?: Ref<LODGroup> }): ReactNode {
  return (
    <>
      <Lights />
      <ScreenLOD object={plant} parts={{ pump: { color: 'red' }, tank: { visible: false } }} {...props} />
      <ScreenLOD instances={COPIES}>
        <Cube />
      </ScreenLOD>
      <ScreenLOD position={[-3, 4, 0]}>
        <Cube />
      </ScreenLOD>
      <Asset position-y={4} distances={[0, 2, 100]} />
      <DitherFade visible={false}>
        <Asset position={[3, 4, 0]} />
      </DitherFade>
    </>
  );
}

/** The same in plain three. */
export function EveryWayInPlain(): ReactNode {
  const { plant, pump, tank } = createPlant();
  pump.material.color.set('red');
  tank.visible = false;
  return (
    <>
      <Lights />
      <primitive object={plant} />
      {COPIES.map(({ position, color }, at) => (
        <Cube key={at} position={position} color={color} />
      ))}
      <Cube position={[-3, 4, 0]} />
      <Cube position-y={4} level={1} />
    </>
  );
}
