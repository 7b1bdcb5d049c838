import { BufferGeometry, LOD, Mesh, MeshBasicMaterial, type Camera, type Object3D } from 'three';

export interface RenderListener {
  /** three is about to list what `camera` draws. World matrices are up to date, and nothing is uploaded yet. */
  beginView(camera: Camera): Object3D[];
  /** three is about to draw one face of a shadow map. */
  beginShadow(shadowCamera: Camera): Object3D[];
  /** three has visited everything in the world, for either. */
  endListing(): void;
}

const NO_CHILDREN: Object3D[] = [];

/** three calls `update` on an `LOD` as it walks the scene, which is the one public hook at that moment. */
class Hook extends LOD {
  /** `clone` passes no listener. */
  constructor(private readonly onVisit?: (camera: Camera) => void) {
    super();
    this.layers.enableAll();
  }

  override update(camera: Camera): void {
    this.onVisit?.(camera);
  }

  /** The kit's meshes carry world matrices of their own. */
  override updateMatrixWorld(): void {}

  override raycast(): false {
    return false;
  }
}

/**
 * Two objects that go first and last in the world. Between them, and only then, the meshes for the camera or light in
 * hand are in the scene; nothing else that walks the scene meets them.
 */
export class RenderHooks {
  readonly first: Object3D;
  readonly last: Object3D;
  private readonly geometry = new BufferGeometry();
  private readonly material = new MeshBasicMaterial();

  constructor(listener: RenderListener) {
    const shadowStart = this.createCaster();
    shadowStart.frustumCulled = false;
    shadowStart.onBeforeShadow = (_renderer, _object, _camera, shadowCamera) => {
      shadowStart.children = listener.beginShadow(shadowCamera);
    };
    const shadowEnd = this.createCaster();
    shadowEnd.intersectsFrustum = () => {
      if (shadowStart.children !== NO_CHILDREN) listener.endListing();
      shadowStart.children = NO_CHILDREN;
      return false;
    };
    const casters = [shadowStart];

    this.first = new Hook((camera) => (this.first.children = listener.beginView(camera)));
    this.last = new Hook(() => {
      this.first.children = casters;
      listener.endListing();
    });
    this.last.add(shadowEnd);
  }

  dispose(): void {
    this.geometry.dispose();
    this.material.dispose();
  }

  private createCaster(): Mesh {
    const caster = new Mesh(this.geometry, this.material);
    caster.castShadow = true;
    caster.layers.enableAll();
    return caster;
  }
}
