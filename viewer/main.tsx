import { OrbitControls } from '@react-three/drei';
import { Canvas, useThree } from '@react-three/fiber';
import { LODWorld, ScreenLOD } from 'r3f-lod';
import { LODDebugPanel } from 'r3f-lod/debug';
import { useEffect, useState, type ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import { PMREMGenerator, Sphere } from 'three';
import { RoomEnvironment } from 'three/examples/jsm/environments/RoomEnvironment.js';

const query = new URLSearchParams(location.search);
const file = query.get('file') ?? 'tileset.json';
const title = query.get('title') ?? file;
document.title = `${title} - r3f-lod`;

function Viewer(): ReactNode {
  const [sphere, setSphere] = useState(() => new Sphere());
  const [status, setStatus] = useState(`Loading ${title}`);
  return (
    <>
      <Canvas frameloop="demand" scene={{ environmentIntensity: 0.4 }}>
        <Lights />
        <Orbit radius={sphere.radius > 0 ? sphere.radius : 1} />
        <LODWorld onError={({ message }) => setStatus(message)}>
          <ScreenLOD
            src={`model/${encodeURI(file)}`}
            position={sphere.center.clone().negate()}
            onLoad={({ bounds }) => {
              setSphere(bounds.getBoundingSphere(new Sphere()));
              setStatus('');
            }}
            onClick={(event) => {
              event.stopPropagation();
              setStatus(event.part?.id ?? '');
            }}
          />
          <LODDebugPanel />
        </LODWorld>
      </Canvas>
      {status && <p role="status">{status}</p>}
    </>
  );
}

/** Metals are black without an environment. */
function Lights(): ReactNode {
  const renderer = useThree(({ gl }) => gl);
  const [room] = useState(() => new PMREMGenerator(renderer).fromScene(new RoomEnvironment(), 0.04).texture);
  return (
    <>
      <primitive object={room} attach="environment" />
      <directionalLight position={[3, 5, 2]} />
    </>
  );
}

/** Frames a sphere round the origin. */
function Orbit({ radius }: { radius: number }): ReactNode {
  const { camera, invalidate } = useThree();
  useEffect(() => {
    Object.assign(camera, { fov: 45, near: radius / 2000, far: radius * 200 }).updateProjectionMatrix();
    camera.position.set(0.6, 0.5, 0.8).setLength(radius * 2.6);
    invalidate();
  }, [camera, invalidate, radius]);
  return <OrbitControls makeDefault zoomToCursor />;
}

createRoot(document.getElementById('root')!).render(<Viewer />);
