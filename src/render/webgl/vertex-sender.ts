import { InstancedMesh, MeshBasicMaterial, WebGLRenderTarget, type BufferGeometry, type WebGLRenderer } from 'three';
import { renderAside } from './render-aside';

/** What `initTexture` is to a texture. three uploads a geometry only to draw it, so this draws no copies of it. */
export class VertexSender {
  private readonly target = new WebGLRenderTarget(1, 1, { depthBuffer: false });
  private readonly mesh = new InstancedMesh<BufferGeometry, MeshBasicMaterial>(undefined, new MeshBasicMaterial(), 0);

  constructor(private readonly renderer: WebGLRenderer) {
    this.mesh.frustumCulled = false;
  }

  /** Not during a render. */
  send(geometry: BufferGeometry): void {
    const { mesh } = this;
    const idle = mesh.geometry;
    mesh.geometry = geometry;
    renderAside(this.renderer, mesh, this.target);
    mesh.geometry = idle;
  }

  dispose(): void {
    for (const resource of [this.target, this.mesh.material, this.mesh]) resource.dispose();
  }
}
