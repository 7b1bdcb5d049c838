import { memo, type ReactNode } from 'react';
import type { Sensor } from './sensors';
import { Solid, spread } from './shapes';

export const STOREYS = ['Storey 1', 'Storey 2', 'Storey 3', 'Storey 4', 'Storey 5'];
export const OFFICE_ROOF = 'Office roof';
export const HALL_SHELL = 'Pump hall';

const STOREY_M = 3.8;
const ON_ITS_SIDE = { 'rotation-z': Math.PI / 2 };
const ROOM: Sensor = { measures: 'CO₂', unit: 'ppm', low: 450, high: 1400 };
const PUMP: Sensor = { measures: 'Vibration', unit: 'mm/s', low: 1, high: 9 };
const TANK: Sensor = { measures: 'Level', unit: '%', low: 35, high: 98 };
const VALVE: Sensor = { measures: 'Pressure', unit: 'bar', low: 2, high: 11 };

/** The model: named groups with `userData`, just as a glTF file's nodes and extras arrive. */
export const Site = memo(function Site(): ReactNode {
  return (
    <>
      <group name="Office" position={[-42, 0, -4]}>
        {STOREYS.map((name, storey) => (
          <Storey key={name} name={name} number={storey + 1} />
        ))}
        <group name={OFFICE_ROOF} position-y={STOREYS.length * STOREY_M}>
          <Solid of="concrete" size={[31, 0.6, 21]} at={[0, 0.3, 0]} />
          {spread(3, 5, (x) => (
            <Solid key={x} size={[3.5, 1.8, 5]} at={[x, 1.5, -3]} />
          ))}
        </group>
      </group>
      <group position={[0, 0, 6]}>
        <Hall />
        {spread(6, 1, (_offset, at) => (
          <Pump key={at} number={at + 1} x={8 * (at % 3) - 8} z={at < 3 ? 5 : -5} />
        ))}
      </group>
      <group name="Tank farm" position={[42, 0, 0]}>
        <Solid of="concrete" size={[36, 0.4, 52]} at={[0, 0.2, 0]} />
        <Solid shape="drum" size={[0.9, 46, 0.9]} at={[0, 1.6, 0]} rotation-x={Math.PI / 2} />
        <Solid shape="drum" size={[0.9, 28, 0.9]} at={[-14, 1.6, 8]} {...ON_ITS_SIDE} />
        {spread(6, 1, (_offset, at) => (
          <Tank key={at} number={at + 1} side={at % 2 ? 1 : -1} z={16 - 16 * (at >> 1)} />
        ))}
      </group>
    </>
  );
});

function Storey({ name, number }: { name: string; number: number }): ReactNode {
  const post = (x: number, z: number): ReactNode => (
    <Solid key={x + z} of="concrete" size={[0.5, 3, 0.5]} at={[x, 2.3, z]} />
  );
  return (
    <group name={name} position-y={(number - 1) * STOREY_M}>
      <Solid of="concrete" size={[31, 0.8, 21]} at={[0, 0.4, 0]} />
      {[-1, 1].map((side) => (
        <group key={side}>
          {spread(11, 3, (x) => post(x, 10 * side))}
          {spread(5, 3.4, (z) => post(15 * side, z))}
          <Solid of="glass" size={[30, 3, 0.05]} at={[0, 2.3, 10 * side]} />
          <Solid of="glass" size={[0.05, 3, 20]} at={[15 * side, 2.3, 0]} />
          {spread(3, 9.6, (x, at) => (
            <group key={x} position={[x, 0.8, 5.4 * side]}>
              <Solid
                name={`Room ${number}0${at + (side > 0 ? 1 : 4)}`}
                userData={ROOM}
                size={[9, 0.1, 8]}
                at={[0, 0.05, 0]}
              />
              <Solid size={[9, 2.4, 0.15]} at={[0, 1.2, -4.1 * side]} />
              {spread(3, 2.8, (desk) => (
                <Solid key={desk} of="wood" size={[1.2, 0.75, 3.4]} at={[desk, 0.45, 0]} />
              ))}
            </group>
          ))}
        </group>
      ))}
    </group>
  );
}

function Hall(): ReactNode {
  return (
    <group name={HALL_SHELL}>
      {[-1, 1].map((side) => (
        <group key={side}>
          <Solid of="cladding" size={[28, 8, 0.3]} at={[0, 4, 11 * side]} />
          <Solid of="cladding" size={[0.3, 8, 22]} at={[14 * side, 4, 0]} />
          {spread(8, 4, (x) => (
            <Solid key={x} of="dark" size={[0.4, 8, 0.4]} at={[x, 4, 11.2 * side]} />
          ))}
        </group>
      ))}
      <Solid size={[29, 0.4, 23.5]} at={[0, 8.2, 0]} />
      {spread(4, 6.5, (x) => (
        <Solid key={x} of="cladding" size={[2.5, 0.7, 16]} at={[x, 8.7, 0]} />
      ))}
    </group>
  );
}

function Pump({ number, x, z }: { number: number; x: number; z: number }): ReactNode {
  return (
    <group position={[x, 0, z]}>
      <Solid of="dark" size={[6, 0.5, 3]} at={[0, 0.25, 0]} />
      <group name={`Pump P-${number}`} userData={PUMP}>
        <Solid shape="drum" size={[1.8, 2.8, 1.8]} at={[-1.2, 1.5, 0]} {...ON_ITS_SIDE} />
        {spread(6, 0.4, (fin) => (
          <Solid key={fin} shape="ring" size={[1.9, 1.9, 1.9]} at={[fin - 1.2, 1.5, 0]} {...ON_ITS_SIDE} />
        ))}
        <Solid shape="drum" size={[0.5, 1.4, 0.5]} at={[0.6, 1.5, 0]} {...ON_ITS_SIDE} />
        <Solid shape="ball" size={[1.6, 2.4, 2.4]} at={[1.7, 1.6, 0]} />
        <Solid shape="drum" size={[0.7, 2, 0.7]} at={[1.7, 3.4, 0]} />
        <Solid shape="drum" size={[1.2, 0.2, 1.2]} at={[1.7, 4.4, 0]} />
      </group>
    </group>
  );
}

function Tank({ number, side, z }: { number: number; side: number; z: number }): ReactNode {
  return (
    <group position={[10 * side, 0.4, z]}>
      <group name={`Tank T-${number}`} userData={TANK}>
        <Solid shape="drum" size={[11, 10, 11]} at={[0, 5.1, 0]} />
        <Solid shape="ball" size={[11, 3, 11]} at={[0, 10, 0]} />
      </group>
      {spread(3, 3.6, (y) => (
        <Solid key={y} shape="hoop" size={[11.2, 0.3, 11.2]} at={[0, 6.2 + y, 0]} />
      ))}
      <Solid shape="drum" size={[0.6, 5, 0.6]} at={[-7.5 * side, 1.2, 0]} {...ON_ITS_SIDE} />
      <group name={`Valve V-${number}`} userData={VALVE} position={[-7.6 * side, 1.2, 0]}>
        <Solid shape="ball" size={[1.3, 1.3, 1.3]} at={[0, 0, 0]} />
        <Solid shape="drum" size={[0.2, 1.4, 0.2]} at={[0, 0.9, 0]} />
        <Solid shape="ring" size={[1.4, 1.4, 1.4]} at={[0, 1.6, 0]} />
      </group>
    </group>
  );
}
