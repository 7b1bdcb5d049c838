import type { EventHandlers, ThreeElements, ThreeEvent } from '@react-three/fiber';
import { Children, isValidElement, useMemo, useState, type ReactNode, type Ref } from 'react';
import { LevelGroup, type Disguise } from '../graph/groups';
import type { LODHit } from '../world/content/hits';
import type { LODGroup } from '../world/handle/lod-group';
import type { HandleProps } from '../world/handle/props';
import { LODPart } from './LODPart';
import { ModelContext } from './model-context';
import { useHandle } from './use-handle';
import { useWorld } from './world-context';

/** A pointer event, with the part and the instance that it hit. */
export type LODEvent<Source = PointerEvent> = Omit<ThreeEvent<Source>, 'instanceId'> & LODHit;

/** R3F's handlers that get a hit, which is then an `LODEvent`. */
type HitHandlers = {
  [Name in Exclude<keyof EventHandlers, 'onPointerMissed'>]?: (
    event: LODEvent<Parameters<Required<EventHandlers>[Name]>[0]['nativeEvent']>,
  ) => void;
};

/** As on any R3F group, but its events are `LODEvent`s. */
export interface GroupProps
  extends Omit<ThreeElements['group'], 'ref' | 'args' | 'static' | keyof HitHandlers>, HitHandlers {
  ref?: Ref<LODGroup>;
}

export interface ScreenLODProps extends GroupProps, HandleProps {}

/** Draws a model, from `src`, `object` or its children, at the coarsest level that looks the same. */
export function ScreenLOD(props: ScreenLODProps): ReactNode {
  return useModel('<ScreenLOD>', props, null);
}

export function useModel(name: string, props: ScreenLODProps, disguise: Disguise | null): ReactNode {
  const { src, object, coverage, geometricErrors, distances, children } = props;
  const handle = useHandle(useWorld(name), props, disguise);
  const pattern = handle.patternFor(props);
  const levelCount = src || object ? undefined : (coverage ?? geometricErrors ?? distances)?.length;
  const isAuthored = levelCount !== undefined;
  const isPattern = pattern !== null;
  const scope = useMemo(() => ({ handle, isAuthored, isPattern }), [handle, isAuthored, isPattern]);
  const content = isAuthored ? holdLevels(children, levelCount) : children;
  return (
    <primitive {...pickGroupProps(props)} object={handle.group}>
      <ModelContext value={scope}>{pattern ? <primitive object={pattern}>{content}</primitive> : content}</ModelContext>
    </primitive>
  );
}

/** Those that are R3F's to apply. */
export function pickGroupProps(props: ScreenLODProps): Omit<GroupProps, 'children'> {
  const {
    src,
    fallbackSrc,
    object,
    instances,
    parts,
    partKey,
    static: isStatic,
    onLoad,
    onError,
    ...afterModel
  } = props;
  const { color, emissive, opacity, pickable, pixelError, hysteresis, forceLevel, ...afterStyle } = afterModel;
  const { coverage, geometricErrors, distances, children, ...groupProps } = afterStyle;
  return groupProps;
}

/** A component may mount several objects, or none while it loads, so it gets a group that keeps its place. */
function holdLevels(children: ReactNode, levelCount: number): ReactNode {
  const partCount = Children.toArray(children).filter(isPart).length;
  const childCount = Children.count(children) - partCount;
  if (childCount !== levelCount && Children.toArray(children).length - partCount !== levelCount) return children;
  return Children.map(children, (child) => {
    const needsNoGroup = isValidElement(child)
      ? typeof child.type === 'string' || isPart(child)
      : childCount > levelCount;
    return needsNoGroup ? child : <Level>{child}</Level>;
  });
}

function isPart(child: ReactNode): boolean {
  return isValidElement(child) && child.type === LODPart;
}

function Level({ children }: { children: ReactNode }): ReactNode {
  const [group] = useState(() => new LevelGroup());
  return <primitive object={group}>{children}</primitive>;
}
