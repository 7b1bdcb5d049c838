import { Primitive, type Accessor, type Mesh, type Node } from '@gltf-transform/core';
import type { InstancedMesh } from '@gltf-transform/extensions';
import { BufferAttribute, BufferGeometry, Matrix4, Quaternion, Vector3, type TypedArray } from 'three';
import { ATTRIBUTE_NAMES } from '../../levels/tileset/mesh-file';
import { readDocument } from './gltf-document';
import { isDeformed, pose } from './gltf-pose';
import { wholeShape, type Input, type Shape } from './input';
import type { Surroundings } from './surroundings';

const { TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN } = Primitive.Mode;

/** The default scene of a glTF or GLB file. Each node is a part. */
export async function readGltf(file: Uint8Array, surroundings: Surroundings): Promise<Input> {
  const { document, materials } = await readDocument(file, surroundings);
  const root = document.getRoot();
  const materialsByProperty = new Map(root.listMaterials().map((property, index) => [property, materials[index]]));
  const shapesByMesh = new Map<Mesh, Shape[]>();
  const input: Input = { parts: [], placements: [] };

  const readShapes = (mesh: Mesh, node: Node): Shape[] =>
    mesh.listPrimitives().flatMap((primitive) => {
      if (!primitive.getAttribute('POSITION')) return [];
      if (![TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN].includes(primitive.getMode())) {
        surroundings.warnings.add('points and lines are left out');
        return [];
      }
      const geometry = toGeometry(primitive);
      if (isDeformed(node)) pose(geometry, primitive, node);
      return wholeShape(geometry, materialsByProperty.get(primitive.getMaterial()!) ?? {});
    });

  const visit = (node: Node, parent: number, above: Matrix4): void => {
    const extras = node.getExtras();
    const hasExtras = typeof extras === 'object' && Object.keys(extras).length > 0;
    const part = input.parts.push({ name: node.getName(), parent, extras: hasExtras ? extras : undefined }) - 1;
    const matrix = new Matrix4().fromArray(node.getMatrix()).premultiply(above);
    const mesh = node.getMesh();
    if (mesh) {
      if (!isDeformed(node) && !shapesByMesh.has(mesh)) shapesByMesh.set(mesh, readShapes(mesh, node));
      const shapes = isDeformed(node) ? readShapes(mesh, node) : shapesByMesh.get(mesh)!;
      // Joints alone place a skinned mesh.
      const base = node.getSkin() ? new Matrix4() : matrix;
      for (const copy of listInstances(node)) input.placements.push({ shapes, matrix: copy.premultiply(base), part });
    }
    for (const child of node.listChildren()) visit(child, part, matrix);
  };
  const scene = root.getDefaultScene() ?? root.listScenes()[0];
  for (const node of scene?.listChildren() ?? []) visit(node, -1, new Matrix4());
  return input;
}

/** It shares the accessors' arrays, as thousands of parts may index one huge one. */
function toGeometry(primitive: Primitive): BufferGeometry {
  const geometry = new BufferGeometry();
  for (const [semantic, name] of Object.entries(ATTRIBUTE_NAMES)) {
    const accessor = primitive.getAttribute(semantic);
    if (accessor) geometry.setAttribute(name, toAttribute(accessor));
  }
  const indices = primitive.getIndices();
  if (indices) geometry.setIndex(toAttribute(indices));
  const mode = primitive.getMode();
  if (mode === TRIANGLES) return geometry;
  const corners = Array.from({ length: (indices ?? primitive.getAttribute('POSITION')!).getCount() - 2 }, (_, at) =>
    mode === TRIANGLE_FAN ? [at + 1, at + 2, 0] : [at, at + 1 + (at % 2), at + 2 - (at % 2)],
  );
  return geometry.setIndex(corners.flat().map((corner) => indices?.getScalar(corner) ?? corner));
}

function toAttribute(accessor: Accessor): BufferAttribute {
  return new BufferAttribute(accessor.getArray() as TypedArray, accessor.getElementSize(), accessor.getNormalized());
}

function listInstances(node: Node): Matrix4[] {
  const instancing = node.getExtension<InstancedMesh>('EXT_mesh_gpu_instancing');
  const read = (semantic: string, copy: number, fallback: number[]): number[] =>
    instancing?.getAttribute(semantic)?.getElement(copy, []) ?? fallback;
  return Array.from({ length: instancing?.listAttributes()[0]?.getCount() ?? 1 }, (_, copy) =>
    new Matrix4().compose(
      new Vector3().fromArray(read('TRANSLATION', copy, [0, 0, 0])),
      new Quaternion().fromArray(read('ROTATION', copy, [0, 0, 0, 1])).normalize(),
      new Vector3().fromArray(read('SCALE', copy, [1, 1, 1])),
    ),
  );
}
