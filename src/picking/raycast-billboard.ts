import { Matrix4, Mesh, Vector3, type Intersection, type Raycaster } from 'three';

const probe = new Mesh();
const turn = new Matrix4();
const scale = new Vector3();
const up = new Vector3();
const ORIGIN = new Vector3();

/** A `raycast` for a flat mesh that is drawn turned to the eye, with its own up. */
export function raycastBillboard(this: Mesh, raycaster: Raycaster, hits: Intersection[]): void {
  const { geometry, material, matrixWorld } = this;
  turn.lookAt(ORIGIN, raycaster.ray.direction, up.setFromMatrixColumn(matrixWorld, 1));
  probe.matrixWorld.copy(turn).scale(scale.setFromMatrixScale(matrixWorld)).copyPosition(matrixWorld);
  const first = hits.length;
  Object.assign(probe, { geometry, material }).raycast(raycaster, hits);
  // A ray along the square's diagonal meets both of its triangles.
  if (hits.length > first) hits.splice(first, Infinity, { ...hits[first], object: this });
}
