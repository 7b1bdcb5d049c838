import { Frustum, Matrix4, Vector3, type ArrayCamera, type Camera } from 'three';
import { Side, type CenteredBox } from './centered-box';

export const OUTSIDE = 0;
export const PARTLY_INSIDE = 1;
export const INSIDE = 2;
export type Containment = typeof OUTSIDE | typeof PARTLY_INSIDE | typeof INSIDE;

/** Numbers in one frustum: six planes of four. */
const FRUSTUM_STRIDE = 24;
const NEAR_PLANE = 20;
/** In distances to the near plane: the farthest that its corners lie from the eye, for a very wide lens. */
const NEAR_CORNER_REACH = 3;
const frustum = new Frustum();
const product = new Matrix4();

/** What selection needs of a camera. It comes from the matrices, so zoom, rigs and view offsets need no special case. */
export class View {
  readonly eye = new Vector3();
  /** From the scene towards the camera. */
  readonly backward = new Vector3();
  /** From world space to clip space, for the first eye. */
  readonly viewProjection = new Matrix4();
  orthographic = false;
  /** Screen heights that one world unit covers at a distance of 1, or at any distance when orthographic, times 2. */
  focalLength = 1;
  widthPx = 0;
  heightPx = 0;
  reversedDepth = false;
  zoom = 1;
  /** True for one face of a shadow map. */
  isShadow = false;
  /** More than one for a headset; none while its pose is not known. */
  eyeCount = 0;
  private planes = new Float64Array(FRUSTUM_STRIDE);

  get pixelsPerUnit(): number {
    return (this.focalLength * this.heightPx) / 2;
  }

  /** Follows a camera whose matrices are up to date, and tells whether anything changed. */
  follow(camera: Camera, widthPx: number, heightPx: number): boolean {
    const eyes = (camera as ArrayCamera).cameras as Camera[] | undefined;
    const eyeCount = eyes?.length ?? 1;
    let changed = widthPx !== this.widthPx || heightPx !== this.heightPx || eyeCount !== this.eyeCount;
    if (this.planes.length < eyeCount * FRUSTUM_STRIDE) this.planes = new Float64Array(eyeCount * FRUSTUM_STRIDE);
    this.widthPx = widthPx;
    this.heightPx = heightPx;
    this.eyeCount = eyeCount;
    // Backwards, so that the first eye's matrices are the ones that stay.
    for (let eye = eyeCount - 1; eye >= 0; eye--) changed = this.followEye(eyes?.[eye] ?? camera, eye) || changed;
    return changed;
  }

  /** Where a box lies. What one eye sees is inside. */
  classify(box: CenteredBox): Containment {
    const { planes } = this;
    let best: Containment = OUTSIDE;
    for (let start = 0; start < this.eyeCount * FRUSTUM_STRIDE && best !== INSIDE; start += FRUSTUM_STRIDE) {
      let containment: Containment = INSIDE;
      for (let at = start; at < start + FRUSTUM_STRIDE && containment !== OUTSIDE; at += 4) {
        const side = box.sideOf(planes, at);
        if (side !== Side.inFront) containment = side === Side.behind ? OUTSIDE : PARTLY_INSIDE;
      }
      if (containment > best) best = containment;
    }
    return best;
  }

  /** Whether the near plane passes through a box where that may show, as it does in a floor plan. */
  cuts(box: CenteredBox): boolean {
    const { planes, eye } = this;
    if (box.sideOf(planes, NEAR_PLANE) !== Side.across) return false;
    const near = -(
      planes[NEAR_PLANE] * eye.x +
      planes[NEAR_PLANE + 1] * eye.y +
      planes[NEAR_PLANE + 2] * eye.z +
      planes[NEAR_PLANE + 3]
    );
    return this.orthographic || box.measureFrom(eye).distance < NEAR_CORNER_REACH * near;
  }

  private followEye(camera: Camera, eye: number): boolean {
    const projection = camera.projectionMatrix.elements;
    this.orthographic = projection[11] === 0;
    this.reversedDepth = camera.reversedDepth;
    this.focalLength = Math.abs(projection[5]);
    this.zoom = (camera as { zoom?: number }).zoom ?? 1;
    this.eye.setFromMatrixPosition(camera.matrixWorld);
    this.backward.setFromMatrixColumn(camera.matrixWorld, 2);
    this.viewProjection.copy(product.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse));
    frustum.setFromProjectionMatrix(product, camera.coordinateSystem, camera.reversedDepth);

    let changed = false;
    for (let side = 0, at = eye * FRUSTUM_STRIDE; side < 6; side++) {
      const { normal, constant } = frustum.planes[side];
      for (let axis = 0; axis < 4; axis++, at++) {
        // An infinite far plane comes out as NaN, and all zeros would make every box straddle it.
        const value = Number.isFinite(constant) ? (axis < 3 ? normal.getComponent(axis) : constant) : +(axis === 3);
        changed ||= this.planes[at] !== value;
        this.planes[at] = value;
      }
    }
    return changed;
  }
}
