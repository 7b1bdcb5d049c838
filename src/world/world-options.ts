import type { ModelLoaderOptions } from '../sources/files/model-loader';
import type { LODSwitch } from './switch-event';

export interface WorldOptions extends ModelLoaderOptions {
  /** Starts a build worker, for a site whose content security policy forbids `blob:` workers. */
  createWorker?: () => Worker;
  /** Called each time nothing is left to build, load or fade. */
  onSettled?: () => void;
  /** Gets the failures of components that have no `onError`. Without it they go to the console. */
  onError?: (error: Error) => void;
  /** Called for each switch of level in view. */
  onSwitch?: (event: LODSwitch) => void;
}
