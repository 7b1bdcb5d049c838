import {
  Camera,
  InstancedMesh,
  MeshBasicMaterial,
  WebGLRenderTarget,
  type BufferGeometry,
  type WebGLRenderer,
} from 'three';

/** What `initTexture` is to a texture. three uploads a geometry only to draw it, so this draws no copies of it. */
export class VertexSender {
  private readonly camera = new Camera();
  private readonly target = new WebGLRenderTarget(1, 1, { depthBuffer: false });
  private readonly mesh = new InstancedMesh<BufferGeometry, MeshBasicMaterial>(undefined, new MeshBasicMaterial(), 0);

  constructor(private readonly renderer: WebGLRenderer) {
    this.mesh.frustumCulled = false;
  }

  /** Not during a render. */
  send(geometry: BufferGeometry): void {
    const { renderer, mesh } = this;
    const { xr, info } = renderer;
    const before = {
      target: renderer.getRenderTarget(),
      xr: xr.enabled,
      reset: info.autoReset,
      geometry: mesh.geometry,
    };
    // The app may be reading the last frame's figures.
    xr.enabled = info.autoReset = false;
    mesh.geometry = geometry;
    renderer.setRenderTarget(this.target);
    renderer.render(mesh, this.camera);
    renderer.setRenderTarget(before.target);
    mesh.geometry = before.geometry;
    xr.enabled = before.xr;
    info.autoReset = before.reset;
  }

  dispose(): void {
    for (const resource of [this.target, this.mesh.material, this.mesh]) resource.dispose();
  }
}
