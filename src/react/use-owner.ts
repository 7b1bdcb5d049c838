import { useEffect, useLayoutEffect, useState } from 'react';
import type { Group } from 'three';
import type { Disguise } from '../scene/groups';
import { LODGroup } from '../scene/placing/lod-group';
import { Owner } from '../scene/placing/owner';
import type { OwnerProps } from '../scene/placing/owner-props';
import { Pattern } from '../scene/placing/pattern';
import type { World } from '../scene/world';

const patterns = new WeakMap<LODGroup, Pattern>();

/** Registers a component with the world. Returns its group, and the group for its children if they are a pattern. */
export function useOwner(world: World, props: OwnerProps, disguise: Disguise | null): [LODGroup, Group | null] {
  const [group] = useState(() => new LODGroup());
  const isPattern = props.instances !== undefined && !props.src && !props.object;
  const pattern = isPattern ? (patterns.get(group) ?? patterns.set(group, new Pattern(group)).get(group)!) : null;
  const update = (): void => (group.owner ?? new Owner(group, world)).update(props, pattern ?? group, disguise);

  // Suspense runs the clean-ups of layout effects when it only hides, so it is a passive one that lets go.
  useLayoutEffect(update);
  useEffect(() => {
    if (!group.owner) update();
    return () => group.owner?.dispose();
    // eslint-disable-next-line react-hooks/exhaustive-deps -- only a remount in StrictMode finds no owner here
  }, [group]);
  return [group, pattern];
}
