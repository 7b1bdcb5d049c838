import { use, useEffect, useMemo, useState, type ReactNode } from 'react';
import { DoubleSide, type Object3D, type Texture } from 'three';
import { ImposterGroup, type Disguise } from '../graph/groups';
import { raycastBillboard } from '../picking/raycast-billboard';
import type { ModelProps } from '../world/handle/props';
import { ModelContext } from './model-context';
import { pickGroupProps, useModel, type GroupProps } from './ScreenLOD';
import { useWorld } from './world-context';

export interface ImposterProps extends GroupProps, ModelProps {
  src?: string;
  /** Views along each side of the octahedral grid. */
  views?: number;
  /** Pixels across each view. */
  resolution?: number;
  /** A ready picture, drawn in place of a model on a square of side 1 that turns to the eye. */
  map?: Texture;
}

/** Draws a model as its impostor at any size, or a picture as a billboard; alone or as an authored level. */
export function Imposter({ views, resolution, map, children, ...props }: ImposterProps): ReactNode {
  const disguise = useMemo<Disguise>(
    () => (map ? { kind: 'billboard', map } : { kind: 'impostor', views, resolutionPx: resolution }),
    [map, views, resolution],
  );
  const model = map ? (
    <mesh castShadow={props.castShadow} raycast={raycastBillboard}>
      <planeGeometry />
      <meshBasicMaterial map={map} alphaTest={0.5} side={DoubleSide} />
    </mesh>
  ) : (
    children
  );
  const Kind = use(ModelContext)?.isAuthored && !props.instances ? ImposterLevel : ImposterAlone;
  return <Kind {...props} disguise={disguise} model={model} />;
}

type KindProps = Omit<ImposterProps, 'views' | 'resolution' | 'map' | 'children'> & {
  disguise: Disguise;
  model: ReactNode;
};

function ImposterAlone({ disguise, model, ...props }: KindProps): ReactNode {
  const isGiven = Boolean(props.src ?? props.object);
  const children = isGiven ? model : <Disguised disguise={disguise}>{model}</Disguised>;
  return useModel('<Imposter>', { ...props, children }, isGiven ? disguise : null);
}

/** The `<ScreenLOD>` above draws it, so that it follows that one's instances and styles. */
function ImposterLevel({ disguise, model, ...props }: KindProps): ReactNode {
  const { src, object, onError } = props;
  const loaded = useLoadedScene(src, onError);
  const copy = useMemo(() => (object ?? loaded)?.clone(), [object, loaded]);
  return src && !copy ? null : (
    <Disguised disguise={disguise} {...pickGroupProps(props)}>
      {copy ? <primitive object={copy} /> : model}
    </Disguised>
  );
}

function Disguised({ disguise, ...props }: { disguise: Disguise; children: ReactNode }): ReactNode {
  const group = useMemo(() => new ImposterGroup(disguise), [disguise]);
  return <primitive key={group.uuid} {...props} object={group} />;
}

function useLoadedScene(url: string | undefined, onError: ModelProps['onError']): Object3D | undefined {
  const world = useWorld('<Imposter>');
  const [loaded, setLoaded] = useState<{ url: string; scene?: Object3D; error: Error | null }>();
  useEffect(() => {
    if (!url) return;
    const follow = (): void => setLoaded({ url, scene: file.model?.scene, error: file.error });
    const [file, close] = world.files.open(url, follow);
    follow();
    return close;
  }, [world, url]);
  const error = loaded?.error;
  // eslint-disable-next-line react-hooks/exhaustive-deps -- a new handler is no new failure
  useEffect(() => void (error && world.report(error, onError)), [world, error]);
  return loaded?.url === url ? loaded?.scene : undefined;
}
