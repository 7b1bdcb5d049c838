import type { ThreeElements, ThreeEvent } from '@react-three/fiber';
import { Children, createContext, isValidElement, useState, type ReactNode, type Ref } from 'react';
import { LevelGroup, type Disguise } from '../scene/groups';
import type { LODHit } from '../scene/picking/describe-hit';
import type { LODGroup } from '../scene/placing/lod-group';
import type { OwnerProps } from '../scene/placing/owner-props';
import { useOwner } from './use-owner';
import { useWorld } from './world-context';

/** A pointer event, with the part and the instance that it hit. */
export type LODEvent<Source = PointerEvent> = Omit<ThreeEvent<Source>, 'instanceId'> & LODHit;

type R3FGroupProps = Omit<ThreeElements['group'], 'ref' | 'args' | 'static'>;

/** As on any R3F group, but its events are `LODEvent`s. */
export type GroupProps = {
  [Name in keyof R3FGroupProps]: Name extends `on${string}`
    ? NonNullable<R3FGroupProps[Name]> extends (event: ThreeEvent<infer Source>) => void
      ? Source extends Event
        ? (event: LODEvent<Source>) => void
        : R3FGroupProps[Name]
      : R3FGroupProps[Name]
    : R3FGroupProps[Name];
} & { ref?: Ref<LODGroup> };

export interface ScreenLODProps extends GroupProps, OwnerProps {}

/** The group of the nearest `<ScreenLOD>` above, and whether its children are authored levels. */
export const OwnerContext = createContext<{ group: LODGroup; isAuthored: boolean } | null>(null);

/** Draws a model, from `src`, `object` or its children, at the coarsest level that looks the same. */
export function ScreenLOD(props: ScreenLODProps): ReactNode {
  return useModel('<ScreenLOD>', props, null);
}

export function useModel(name: string, props: ScreenLODProps, disguise: Disguise | null): ReactNode {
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
  const [group, pattern] = useOwner(useWorld(name), props, disguise);
  const levelCount = src || object ? undefined : (coverage ?? geometricErrors ?? distances)?.length;
  const isAuthored = levelCount !== undefined;
  const [context] = useState({ group, isAuthored });
  context.isAuthored = isAuthored;
  const content = Children.count(children) === levelCount ? Children.map(children, holdLevel) : children;
  return (
    <primitive {...groupProps} object={group}>
      <OwnerContext value={context}>
        {pattern ? <primitive object={pattern}>{content}</primitive> : content}
      </OwnerContext>
    </primitive>
  );
}

/** A component may mount several objects, or none while it loads, so it gets a group that keeps its place. */
function holdLevel(child: ReactNode): ReactNode {
  return isValidElement(child) && typeof child.type === 'string' ? child : <Level>{child}</Level>;
}

function Level({ children }: { children: ReactNode }): ReactNode {
  const [group] = useState(() => new LevelGroup());
  return <primitive object={group}>{children}</primitive>;
}
