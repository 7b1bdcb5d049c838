import { CameraControls, Html, Outlines } from '@react-three/drei';
import { LODPart, ScreenLOD, type LODEvent, type LODGroup, type LODPartInfo, type ScreenLODProps } from 'r3f-lod';
import { useEffect, useReducer, useRef, useState, type ComponentRef, type ReactNode } from 'react';
import { Sphere, Vector3 } from 'three';
import type { Point } from '../../../scenes/scene-data';
import { read } from './sensors';
import { CUTS } from './shapes';
import { Site } from './Site';

export const OVERVIEW: Point = [48, 72, 128];
const MIDDLE: Point = [-4, -14, 0];
const FEED_MS = 250;
/** A click that has travelled further is a drag of the camera. */
const MOST_CLICK_PX = 4;

interface TwinProps {
  parts: ScreenLODProps['parts'];
  selected: LODPartInfo | null;
  onSelect(part: LODPartInfo | null): void;
  onParts(parts: readonly LODPartInfo[]): void;
}

/** The site, coloured by its sensors, with a label under the pointer and a camera that flies to the selection. */
export function Twin({ parts, selected, onSelect, onParts }: TwinProps): ReactNode {
  const site = useRef<LODGroup>(null);
  const controls = useRef<ComponentRef<typeof CameraControls>>(null);
  const [hovered, setHovered] = useState<LODPartInfo | null>(null);

  // Through the ref, so that live data causes no render.
  useEffect(() => {
    const timer = setInterval(() => {
      for (const part of site.current!.getParts()) {
        const reading = read(part);
        if (reading) site.current!.setPart(part.id, { color: reading.color });
      }
    }, FEED_MS);
    return () => clearInterval(timer);
  }, []);

  useEffect(() => {
    if (!selected) return void controls.current!.setLookAt(...OVERVIEW, ...MIDDLE, true);
    const sphere = site.current!.getPartBounds(selected.id).getBoundingSphere(new Sphere());
    sphere.radius = 1.3 * sphere.radius + 3;
    void controls.current!.fitToSphere(sphere, true);
  }, [selected]);

  const onNearest = (use: (part: LODPartInfo | null) => void) => (event: LODEvent<MouseEvent>) => {
    event.stopPropagation();
    if (event.delta <= MOST_CLICK_PX) use(event.part);
  };
  const labelled = [selected, hovered?.id === selected?.id ? null : hovered].filter((part) => part !== null);
  return (
    <>
      <ScreenLOD
        ref={site}
        name="Site"
        parts={parts}
        onLoad={(model) => onParts(model.parts)}
        onClick={onNearest(onSelect)}
        onPointerMove={onNearest(setHovered)}
        onPointerOut={() => setHovered(null)}
      >
        <Site />
        {selected && (
          <LODPart id={selected.id}>
            <Outlines color="white" thickness={4} clippingPlanes={CUTS} />
          </LODPart>
        )}
      </ScreenLOD>
      {labelled.map((part) => (
        <Label key={part.id} part={part} site={site.current!} />
      ))}
      <CameraControls ref={controls} makeDefault maxPolarAngle={0.48 * Math.PI} maxDistance={1500} />
    </>
  );
}

function Label({ part, site }: { part: LODPartInfo; site: LODGroup }): ReactNode {
  const bounds = site.getPartBounds(part.id);
  return (
    <Html
      position={bounds.getCenter(new Vector3()).setY(bounds.max.y)}
      zIndexRange={[10, 0]}
      style={{ pointerEvents: 'none' }}
    >
      <div className="tag" style={{ translate: '-50% -120%' }}>
        <b>{part.name}</b>
        <LiveReading part={part} />
      </div>
    </Html>
  );
}

function LiveReading({ part }: { part: LODPartInfo }): ReactNode {
  const [, refresh] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    const timer = setInterval(refresh, FEED_MS);
    return () => clearInterval(timer);
  }, []);
  const reading = read(part);
  return reading && <span style={{ color: reading.color }}>{reading.text}</span>;
}
