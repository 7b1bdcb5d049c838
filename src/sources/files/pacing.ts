import type { GLTFLoaderPlugin, GLTFParser } from 'three/addons/loaders/GLTFLoader.js';

const STEPS_PER_TASK = 128;

/** three builds a whole file in one task. This spreads the meshes and accessors of a file of many parts over several. */
export function pacingPlugin(parser: GLTFParser, signal: AbortSignal): GLTFLoaderPlugin {
  const waiting: (() => void)[] = [];
  const release = (): void => {
    if (signal.aborted) return;
    for (const resume of waiting.splice(0, STEPS_PER_TASK)) resume();
    if (waiting.length > 0) setTimeout(release);
  };
  const inTurn = <Value>(value: Value): Promise<Value> =>
    new Promise((resolve) => {
      if (waiting.push(() => resolve(value)) === 1) setTimeout(release);
    });

  const loadMesh = parser.loadMesh.bind(parser);
  const loadAccessor = parser.loadAccessor.bind(parser);
  parser.loadMesh = (index) => inTurn(index).then(loadMesh);
  parser.loadAccessor = (index) => loadAccessor(index).then(inTurn);
  return { name: 'r3f-lod:pacing' };
}
