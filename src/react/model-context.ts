import { createContext } from 'react';
import type { Handle } from '../world/handle/handle';

export interface ModelScope {
  handle: Handle;
  /** True when its children are authored levels. */
  isAuthored: boolean;
  /** True when its children are the pattern for its `instances`. */
  isPattern: boolean;
}

/** The nearest `<ScreenLOD>` above. */
export const ModelContext = createContext<ModelScope | null>(null);
