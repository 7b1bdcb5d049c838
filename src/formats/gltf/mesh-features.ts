import type { GLTF } from '@gltf-transform/core';
import { Box3, BufferGeometry, Group, MathUtils, Sphere, Vector3, type Mesh, type Object3D } from 'three';
import type { GLTFLoaderPlugin, GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import { labelPart } from '../../core/part-info';
import type { GltfJson } from './gltf-file';
import { readPropertyTable, type PropertyTable } from './property-table';
import type { Texels } from './texels';

export type ReadTexels = (texture: number, parser: GLTFParser) => Promise<Texels>;

const NAME = 'EXT_mesh_features';

interface FeatureIds {
  attribute?: number;
  texture?: GLTF.ITextureInfo & { channels?: number[] };
  nullFeatureId?: number;
  propertyTable?: number;
}

/** Gives the feature of the triangle with these three vertices. */
type FeatureOf = (corners: number[]) => number;

/** Cuts each primitive that has feature ids into a mesh for each feature, with its name and properties. */
export function meshFeaturesPlugin(parser: GLTFParser, readTexels: ReadTexels): GLTFLoaderPlugin {
  const { meshes } = parser.json as GltfJson;
  const tables = new Map<number, Promise<PropertyTable>>();
  const images = new Map<number, Promise<Texels>>();

  const splitPrimitive = async (mesh: Mesh, ids: FeatureIds | undefined): Promise<Object3D[]> => {
    if (!ids || !mesh.isMesh) return [mesh];
    const { attribute, texture, nullFeatureId, propertyTable: table } = ids;
    if (table !== undefined && !tables.has(table)) tables.set(table, readPropertyTable(parser, table));
    if (texture && !images.has(texture.index)) images.set(texture.index, readTexels(texture.index, parser));
    const properties = table === undefined ? undefined : await tables.get(table);
    const featureOf: FeatureOf = texture
      ? sampleFeatures(mesh.geometry, texture, await images.get(texture.index)!)
      : ([first]) => mesh.geometry.getAttribute(`_feature_id_${attribute}`).getX(first);
    return [...groupTriangles(mesh.geometry, featureOf)].map(([featureId, indices]) => {
      const feature = Object.assign(mesh.clone(), { geometry: selectTriangles(mesh.geometry, indices) });
      if (featureId === nullFeatureId) return feature;
      const extras = properties?.rowOf(featureId) ?? {};
      feature.name =
        (typeof extras.name === 'string' && extras.name) || `${properties?.name ?? 'feature'} ${featureId}`;
      feature.userData = labelPart({ featureId, ...extras }, feature.name, extras.name);
      return feature;
    });
  };

  const loadFeatures = async (index: number, idSets: (FeatureIds | undefined)[]): Promise<Group> => {
    const whole = await parser.loadMesh(index);
    const primitives = (idSets.length > 1 ? [...whole.children] : [whole]) as Mesh[];
    const group = new Group();
    for (const [at, primitive] of primitives.entries())
      for (const feature of await splitPrimitive(primitive, idSets[at])) group.add(feature);
    return group;
  };

  return {
    name: NAME,
    loadMesh(index) {
      const idSets = meshes[index].primitives.map(({ extensions }) =>
        (extensions?.[NAME] as { featureIds?: FeatureIds[] } | undefined)?.featureIds?.find(
          ({ attribute, texture }) => attribute !== undefined || texture,
        ),
      );
      return idSets.some(Boolean) ? loadFeatures(index, idSets) : null;
    },
  };
}

/** A triangle belongs to the feature at its centre. */
function sampleFeatures(geometry: BufferGeometry, slot: NonNullable<FeatureIds['texture']>, texels: Texels): FeatureOf {
  const { texCoord = 0, channels = [0] } = slot;
  const uvs = geometry.getAttribute(texCoord === 0 ? 'uv' : `uv${texCoord}`);
  return (corners) => {
    const [x, y] = [texels.width, texels.height].map((size, axis) => {
      const centre = corners.reduce((sum, vertex) => sum + uvs.getComponent(vertex, axis), 0) / 3;
      return MathUtils.euclideanModulo(Math.floor(centre * size), size);
    });
    const at = 4 * (y * texels.width + x);
    return channels.reduce((id, channel, place) => id + texels.data[at + channel] * 256 ** place, 0);
  };
}

function groupTriangles({ index, attributes }: BufferGeometry, featureOf: FeatureOf): Map<number, number[]> {
  const groups = new Map<number, number[]>();
  for (let at = 0; at + 2 < (index ?? attributes.position).count; at += 3) {
    const corners = [at, at + 1, at + 2].map((corner) => index?.getX(corner) ?? corner);
    const feature = featureOf(corners);
    if (!groups.get(feature)?.push(...corners)) groups.set(feature, corners);
  }
  return groups;
}

/** It shares the vertices, and so needs bounds of its own: three would measure them all. */
function selectTriangles(whole: BufferGeometry, indices: number[]): BufferGeometry {
  const { attributes, morphAttributes, morphTargetsRelative } = whole;
  const [boundingBox, point] = [new Box3(), new Vector3()];
  for (const vertex of indices) boundingBox.expandByPoint(point.fromBufferAttribute(attributes.position, vertex));
  const bounds = morphAttributes.position
    ? {}
    : { boundingBox, boundingSphere: boundingBox.getBoundingSphere(new Sphere()) };
  const shared = { attributes: { ...attributes }, morphAttributes, morphTargetsRelative };
  return Object.assign(new BufferGeometry().setIndex(indices), shared, bounds);
}
