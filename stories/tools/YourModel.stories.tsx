import { Environment } from '@react-three/drei';
import type { Meta, StoryObj } from '@storybook/react-vite';
import { LODWorld, ScreenLOD, type ScreenLODProps } from 'r3f-lod';
import { LODDebugPanel } from 'r3f-lod/debug';
import { useState, type ReactNode } from 'react';
import { Vector3, type Box3 } from 'three';
import { createBuilding } from '../../scenes/park/building';
import { createRandom } from '../../scenes/random';
import { Tag, useLevels } from '../support/Exhibit';
import { Outdoors } from '../support/Outdoors';
import { Caption, Page, Progress } from '../support/Page';
import { Orbit, useOwnStore, Viewport } from '../support/Viewport';
import { listDropped, listPicked, serveFiles, type DroppedModel, type FilesByPath } from './dropped-files';

/** Any model is scaled to fit a cube of this side. */
const SIZE_M = 10;
const PITCH_M = 13;
const MOST_SHOWN = 6;

/** One copy of the model at each of its levels. */
function Lineup(model: Pick<ScreenLODProps, 'src' | 'object'>): ReactNode {
  const [levels, ref] = useLevels();
  const [fit, setFit] = useState<{ scale: number; position: Vector3 }>();
  const onLoad = ({ bounds }: { bounds: Box3 }): void => {
    const scale = SIZE_M / (Math.max(...bounds.getSize(new Vector3())) || 1);
    setFit({ scale, position: bounds.getCenter(new Vector3()).setY(bounds.min.y).multiplyScalar(-scale) });
  };
  const count = Math.max(1, Math.min(MOST_SHOWN, levels.length));
  const zoom = MOST_SHOWN / Math.max(3, count);
  return Array.from({ length: count }, (_none, column) => {
    const level = column && Math.round((column * (levels.length - 1)) / (count - 1));
    return (
      <group key={column} position-x={(column - (count - 1) / 2) * PITCH_M * zoom} scale={zoom}>
        <ScreenLOD {...model} {...fit} {...(column === 0 && { ref, onLoad })} forceLevel={level} castShadow />
        {levels[level] && (
          <Tag
            title={`${level} ${levels[level].kind}`}
            triangles={levels[level].triangles}
            position={[0, SIZE_M + 2, 0]}
          />
        )}
      </group>
    );
  });
}

function YourModelPage(): ReactNode {
  const store = useOwnStore();
  const [sample] = useState(() => createBuilding(10, createRandom(2)));
  const [dropped, setDropped] = useState<DroppedModel & { key: number }>();
  const [fault, setFault] = useState('');
  const open = (files: FilesByPath): void => {
    const model = serveFiles(files);
    setFault(model ? '' : 'There is no .glb or .gltf file among those.');
    if (model) setDropped({ ...model, key: performance.now() });
  };

  return (
    <Page
      onDragOver={(event) => event.preventDefault()}
      onDrop={(event) => {
        event.preventDefault();
        listDropped(event.dataTransfer).then(open, (error: Error) => setFault(error.message));
      }}
    >
      <Viewport from={[8, 26, 105]} fov={30} frameloop="demand">
        <Outdoors radiusM={50} />
        {/* Metals are black with nothing to reflect. */}
        <Environment resolution={16} environmentIntensity={0.4}>
          <color attach="background" args={['white']} />
        </Environment>
        <LODWorld key={dropped?.key} store={store} fetch={dropped?.fetch} onError={({ message }) => setFault(message)}>
          <Lineup {...(dropped ? { src: dropped.src } : { object: sample })} />
        </LODWorld>
        <Orbit target={[0, 4, 0]} zoomToCursor />
      </Viewport>
      <Progress store={store} />
      <Caption
        title="Drop a GLB or a glTF folder here"
        text="Its levels are built in this browser; the files go nowhere. Click a copy to see from what distance each level is drawn."
      >
        <div className="row">
          <label className="button primary">
            Choose files
            <input type="file" multiple onChange={({ target }) => open(listPicked(target.files))} />
          </label>
          <label className="button">
            Choose a folder
            <input type="file" {...{ webkitdirectory: '' }} onChange={({ target }) => open(listPicked(target.files))} />
          </label>
        </div>
        {fault && <p role="alert">{fault}</p>}
      </Caption>
      <LODDebugPanel store={store} defaultSections={[]} />
    </Page>
  );
}

export default { title: 'Tools/Your model', render: () => <YourModelPage /> } satisfies Meta;

export const YourModel: StoryObj = { name: 'Your model' };
