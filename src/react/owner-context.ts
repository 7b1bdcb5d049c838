import { createContext } from 'react';
import type { LODGroup } from '../scene/placing/lod-group';

export interface OwnerScope {
  group: LODGroup;
  /** True when its children are authored levels. */
  isAuthored: boolean;
  /** True when its children are the pattern for its `instances`. */
  isPattern: boolean;
}

/** The nearest `<ScreenLOD>` above. */
export const OwnerContext = createContext<OwnerScope | null>(null);
