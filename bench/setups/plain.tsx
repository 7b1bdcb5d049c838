import { PlainModels } from '../../scenes/PlainModels';
import type { SceneData } from '../../scenes/scene-data';
import type { Setup } from './setup';

export const plain = { mount: (scene: SceneData) => ({ element: <PlainModels scene={scene} /> }) } satisfies Setup;
