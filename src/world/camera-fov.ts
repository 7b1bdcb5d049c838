import type { Camera, PerspectiveCamera } from 'three';
import type { LODStore } from '../core/store';

/** Keeps the store's `fov` and the active camera's equal, whichever of them changed. */
export class FovLink {
  private known: number | null = null;

  constructor(private readonly store: LODStore) {}

  /** True for a change that is the app's, and not the echo of the camera's. */
  isWished(fov: number | null, before: number | null): boolean {
    return fov !== before && fov !== this.known;
  }

  follow(camera: Camera): void {
    const { fov } = this.store.getState();
    const lens = 'isPerspectiveCamera' in camera ? (camera as PerspectiveCamera) : null;
    if (lens && fov !== null && fov !== this.known) {
      lens.fov = fov;
      lens.updateProjectionMatrix();
    }
    this.known = lens?.fov ?? null;
    if (fov !== this.known) this.store.setState({ fov: this.known });
  }

  /** Or the store's next world would take this camera's value for a wish. */
  release(): void {
    if (this.store.getState().fov === this.known) this.store.setState({ fov: null });
    this.known = null;
  }
}
