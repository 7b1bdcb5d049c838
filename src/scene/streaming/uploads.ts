import type { Material, Object3D, Scene, Texture } from 'three';
import { CopiesMesh, Variant } from '../../render/copies-mesh';
import { Draw } from '../../render/draw';
import { CopiedFinish, type Finish } from '../../render/finish';
import type { Shape } from '../../render/shape';
import type { World } from '../world';
import { VertexSender } from './vertex-sender';

const FRAME_MS = 16;
const BYTES_PER_FRAME = 4 * 2 ** 20;

/** Spreads what tiles send to the GPU over frames, and compiles their shaders before they are drawn. */
export class Uploads {
  private lastTurn: Promise<unknown> = Promise.resolve();
  private freeAtMs = 0;
  private readonly compiled = new Map<string, Promise<unknown>>();
  /** Keep their programs alive while tiles come and go. */
  private readonly keepers: Finish[] = [];
  private readonly vertices: VertexSender;
  private readonly lifetime = new AbortController();

  constructor(private readonly world: World) {
    this.vertices = new VertexSender(world.renderer);
  }

  /** Resolves in a task of its own, when `bytes` more may be sent. */
  turn(bytes: number, signal: AbortSignal): Promise<void> {
    const turn = this.lastTurn.then(async () => {
      signal.throwIfAborted();
      await new Promise((resolve) => setTimeout(resolve, this.freeAtMs - performance.now()));
      signal.throwIfAborted();
      this.freeAtMs = performance.now() + (FRAME_MS * bytes) / BYTES_PER_FRAME;
    });
    this.lastTurn = turn.catch(() => {});
    return turn;
  }

  async sendTexture(texture: Texture, signal: AbortSignal): Promise<void> {
    await this.turn(texture.width * texture.height * 4, signal);
    this.world.renderer.initTexture(texture);
  }

  /** Or all the tiles that replace a region would be sent in the frame that first draws them. */
  async sendShapes(shapes: readonly Shape[], signal: AbortSignal): Promise<void> {
    await this.turn(
      shapes.reduce((sum, { bytes }) => sum + bytes, 0),
      signal,
    );
    for (const { geometry } of shapes) this.vertices.send(geometry);
  }

  compileMesh(shape: Shape, material: Material): Promise<unknown> {
    const settings = Object.entries(material).filter(([, value]) => value === true || value?.isTexture);
    const kind = [material.type, material.side, material.alphaTest > 0, ...settings.map(([name]) => name)];
    return this.compile(kind.join(), shape, () => {
      this.keepers.push(new CopiedFinish(material, {}));
      return this.keepers.at(-1)!;
    });
  }

  compileBake(shape: Shape, finish: Finish): Promise<unknown> {
    return this.compile(finish.solid.type + finish.solid.customProgramCacheKey(), shape, () => finish);
  }

  dispose(): void {
    this.lifetime.abort();
    this.vertices.dispose();
    for (const finish of this.keepers) finish.dispose();
  }

  /** Once for each kind, and each of the two programs in a turn of its own. */
  private compile(kind: string, shape: Shape, getFinish: () => Finish): Promise<unknown> {
    const key = kind + Object.keys(shape.source.attributes).join();
    if (!this.compiled.has(key)) {
      const draw = new Draw(shape, getFinish(), 0, false, false);
      this.compiled.set(key, Promise.all([0, Variant.fading].map((variant) => this.compileVariant(draw, variant))));
    }
    return this.compiled.get(key)!;
  }

  private async compileVariant(draw: Draw, variant: number): Promise<void> {
    await this.turn(BYTES_PER_FRAME, this.lifetime.signal);
    const { renderer, loop, root } = this.world;
    const { camera } = loop;
    let scene: Object3D = root;
    while (scene.parent) scene = scene.parent;
    if (!camera || scene === root || renderer.getContext().isContextLost()) return;
    await renderer.compileAsync(CopiesMesh.withRoomFor(1, draw, variant), camera, scene as Scene);
  }
}
