import { Matrix4, type InstancedMesh, type Mesh, type Object3D } from 'three';
import { groupLevelsByName } from '../../core/level-names';
import { readPartExtras, readPartName } from '../../core/part-info';
import { groupBy } from '../group-by';
import { hashOf } from '../hash';
import { loadGltfScene } from './gltf-loader';
import { isDeformed, poseGeometry } from './gltf-pose';
import { wholeShape, type Input, type Placement, type Shape } from './input';
import { tintInstances } from './instance-colors';
import type { Surroundings } from './surroundings';

const IDENTITY = new Matrix4();

/** The default scene of a glTF or GLB file, with the parts that it has as `src`. */
export async function readGltf(file: Uint8Array, surroundings: Surroundings): Promise<Input> {
  const { scene, materials } = await loadGltfScene(file, surroundings);
  const input: Input = { parts: [], placements: [] };
  const sharedShapes = new Map<string, Shape[]>();

  const toShape = (mesh: Mesh): Shape => {
    const material = materials[[mesh.material].flat()[0].userData.index] ?? {};
    return wholeShape(isDeformed(mesh) ? poseGeometry(mesh) : mesh.geometry, material);
  };
  /** `meshes` are the primitives of one node, which repeat as one. */
  const place = (meshes: Mesh[], part: number): Placement[] => {
    const key = meshes
      .map((mesh) => (isDeformed(mesh) ? mesh.id : [mesh.geometry.id, [mesh.material].flat()[0].uuid]))
      .join(' ');
    const shapes = sharedShapes.get(key) ?? sharedShapes.set(key, meshes.map(toShape)).get(key)!;
    const { matrixWorld, count, instanceMatrix, instanceColor } = meshes[0] as InstancedMesh;
    if (!instanceMatrix) return [{ shapes, matrix: matrixWorld, part }];
    const tinted = instanceColor && tintInstances(shapes, instanceColor);
    return Array.from({ length: count }, (_, copy) => ({
      shapes: tinted?.[copy] ?? shapes,
      matrix: new Matrix4().fromArray(instanceMatrix.array, copy * 16).premultiply(matrixWorld),
      part,
    }));
  };

  const visit = (object: Object3D, parent: number, isShown: boolean): void => {
    const [name, extras] = [readPartName(object), readPartExtras(object)];
    const hasExtras = Object.keys(extras).length > 0;
    // The levels that are built here take the place of the author's.
    const levels = groupLevelsByName(object.children, (child) => readPartName(child) || child.name);
    const coarser = new Set(levels.flatMap(([, ...coarser]) => coarser));
    const primitives =
      'isGroup' in object ? object.children.filter((child) => !coarser.has(child) && isPrimitive(child)) : [];
    const meshes = [object, ...primitives].filter(hasTriangles);
    const isRow = name || hasExtras || (parent < 0 && meshes.length > 0);
    const part = isRow ? input.parts.push({ name, parent, extras: hasExtras ? extras : undefined }) - 1 : parent;
    isShown &&= object.visible;
    if ('isLine' in object || 'isPoints' in object) surroundings.warnings.add('points and lines are left out');
    for (const together of isShown ? groupByInstances(meshes) : [])
      for (const placement of place(together, part)) input.placements.push(placement);
    const placed = new Set(primitives);
    for (const child of object.children) if (!placed.has(child)) visit(child, part, isShown && !coarser.has(child));
  };
  scene.updateMatrixWorld(true);
  visit(scene, -1, true);
  return input;
}

function hasTriangles(object: Object3D): object is Mesh {
  return 'isMesh' in object && (object as Mesh).geometry.hasAttribute('position');
}

/** True for a mesh that adds only triangles to its parent, as the loader makes one for each material of a node. */
function isPrimitive(object: Object3D): boolean {
  const isBare =
    !readPartName(object) && Object.keys(readPartExtras(object)).length === 0 && object.children.length === 0;
  return hasTriangles(object) && isBare && object.visible && object.matrix.equals(IDENTITY);
}

/** The meshes that stand in the same places. */
function groupByInstances(meshes: Mesh[]): Mesh[][] {
  const keyOf = (mesh: Mesh): string => {
    const { instanceMatrix, instanceColor } = mesh as Partial<InstancedMesh>;
    return [instanceMatrix, instanceColor].map((attribute) => attribute && hashOf(attribute.array)).join();
  };
  return groupBy(meshes, keyOf);
}
