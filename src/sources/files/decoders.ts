import { LoadingManager, type WebGLRenderer } from 'three';
import type { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { importBasisFiles, importDracoFiles } from './decoder-files';
import { checkDecoderMayRun } from './page-policy';

interface Decoder {
  attach(loader: GLTFLoader): void;
  dispose(): void;
}

type StartDecoder = (renderer: WebGLRenderer) => Promise<Decoder>;

const WORKERS_PER_DECODER = 2;

function serveFiles({ js, wasm }: { js: string; wasm: string }): LoadingManager {
  return new LoadingManager().setURLModifier((url) => (url.endsWith('.wasm') ? wasm : js));
}

const startDraco: StartDecoder = async () => {
  const [{ DRACOLoader }, files] = await Promise.all([
    import('three/addons/loaders/DRACOLoader.js'),
    importDracoFiles(),
  ]);
  const draco = new DRACOLoader(serveFiles(files)).setDecoderPath('/').setWorkerLimit(WORKERS_PER_DECODER);
  return {
    attach: (loader) => loader.setDRACOLoader(draco),
    // Without the limit, a job that is still waiting would start a new worker.
    dispose: () => draco.setWorkerLimit(0).dispose(),
  };
};

const startKtx2: StartDecoder = async (renderer) => {
  const [{ KTX2Loader }, files] = await Promise.all([import('three/addons/loaders/KTX2Loader.js'), importBasisFiles()]);
  const ktx2 = new KTX2Loader(serveFiles(files))
    .setTranscoderPath('/')
    .setWorkerLimit(WORKERS_PER_DECODER)
    .detectSupport(renderer);
  return { attach: (loader) => loader.setKTX2Loader(ktx2), dispose: () => ktx2.setWorkerLimit(0).dispose() };
};

/** meshoptimizer has one decoder for the whole page. */
let meshoptUsers = 0;

const startMeshopt: StartDecoder = async () => {
  const { MeshoptDecoder } = await import('meshoptimizer/decoder');
  await MeshoptDecoder.ready;
  if (meshoptUsers++ === 0) MeshoptDecoder.useWorkers(1);
  return {
    attach: (loader) => loader.setMeshoptDecoder(MeshoptDecoder),
    dispose: () => --meshoptUsers === 0 && MeshoptDecoder.useWorkers(0),
  };
};

const STARTS_BY_EXTENSION = new Map([
  ['KHR_draco_mesh_compression', startDraco],
  ['KHR_texture_basisu', startKtx2],
  ['EXT_meshopt_compression', startMeshopt],
  ['KHR_meshopt_compression', startMeshopt],
]);

/** The decoders of compressed glTF. Each is imported and started when a file first needs it. */
export class Decoders {
  private readonly started = new Map<StartDecoder, Promise<Decoder>>();

  constructor(private readonly renderer: WebGLRenderer) {}

  async attach(loader: GLTFLoader, extensions: string[]): Promise<void> {
    const starts = extensions.flatMap((extension) => STARTS_BY_EXTENSION.get(extension) ?? []);
    for (const decoder of await Promise.all(starts.map((start) => this.get(start)))) decoder.attach(loader);
  }

  dispose(): void {
    for (const pending of this.started.values()) pending.then((decoder) => decoder.dispose()).catch(() => {});
    this.started.clear();
  }

  private get(start: StartDecoder): Promise<Decoder> {
    let pending = this.started.get(start);
    if (!pending) {
      pending = checkDecoderMayRun(start === startKtx2).then(() => start(this.renderer));
      this.started.set(start, pending);
      pending.catch(() => this.started.delete(start));
    }
    return pending;
  }
}
