import {
  Matrix4,
  NeutralToneMapping,
  Vector3,
  type BufferGeometry,
  type Fog,
  type Mesh,
  type Object3D,
  type Texture,
} from 'three';

export type Point = [x: number, y: number, z: number];

/** A scene as plain data, in metres, which any renderer or library can draw. */
export interface SceneData {
  models: SceneModel[];
  views: SceneView[];
  /** The lights and the sky, which three draws as they are. */
  lights: Object3D;
  fog: Fog;
  environment?: Texture;
}

export interface SceneModel {
  object: Object3D;
  /** A matrix of 16 numbers for each copy. */
  placements: Float32Array;
  /** For copies that move: sets the position and rotation that copy `index` has at a time. */
  move?(index: number, seconds: number, target: Object3D): void;
  /** For large sets of which a share moves: every nth copy is somewhere else at each time, and keeps its turn and size. */
  drift?: { everyNth: number; positionAt(index: number, seconds: number, target: Vector3): Vector3 };
  /** Its meshes are things in their own right, which no set-up may merge for good. */
  isAssembly?: boolean;
  /** Its parts have state, and it may be seen in x-ray. */
  isBuilding?: boolean;
}

export interface SceneView {
  name: string;
  position: Point;
  target: Point;
  /** How the camera travels through `position` when it is timed, in metres a second. */
  velocity: Point;
  nearM: number;
}

export interface Placement {
  x: number;
  z: number;
  y?: number;
  turnRad?: number;
  scale?: number;
}

export const FOV_DEGREES = 50;
export const FAR_M = 20_000;
export const TONE_MAPPING = NeutralToneMapping;

export function packPlacements(count: number, placementAt: (index: number) => Placement): Float32Array {
  const packed = new Float32Array(count * 16);
  const matrix = new Matrix4();
  const size = new Vector3();
  for (let index = 0; index < count; index++) {
    const { x, z, y = 0, turnRad = 0, scale = 1 } = placementAt(index);
    matrix.makeRotationY(turnRad).scale(size.setScalar(scale)).setPosition(x, y, z);
    matrix.toArray(packed, index * 16);
  }
  return packed;
}

/** A model with the given copies; by default one, at the origin. */
export function place(object: Object3D, placements: Placement[] = [{ x: 0, z: 0 }]): SceneModel {
  return { object, placements: packPlacements(placements.length, (index) => placements[index]) };
}

export function countCopies({ placements }: Pick<SceneModel, 'placements'>): number {
  return placements.length / 16;
}

export function listMatrices(model: Pick<SceneModel, 'placements'>): Matrix4[] {
  return Array.from({ length: countCopies(model) }, (_, index) =>
    new Matrix4().fromArray(model.placements, index * 16),
  );
}

export function listMeshes(object: Object3D): Mesh[] {
  return object.getObjectsByProperty('isMesh', true) as Mesh[];
}

export function castsShadow(object: Object3D): boolean {
  return listMeshes(object).some((mesh) => mesh.castShadow);
}

export function countSceneCopies({ models }: SceneData): number {
  return models.reduce((sum, model) => sum + countCopies(model), 0);
}

export function countGeometryTriangles({ index, attributes }: BufferGeometry): number {
  return (index ?? attributes.position).count / 3;
}

export function countTriangles(object: Object3D): number {
  return listMeshes(object).reduce((sum, mesh) => sum + countGeometryTriangles(mesh.geometry), 0);
}

export function countSceneTriangles({ models }: SceneData): number {
  return models.reduce((sum, model) => sum + countTriangles(model.object) * countCopies(model), 0);
}
