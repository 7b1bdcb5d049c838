import type { GLTFLoaderPlugin, GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import { labelPart } from '../../core/part-info';
import type { GltfJson } from './gltf-file';

/** In a node's extras while the file loads. Unlike the loader's own associations, it survives every clone. */
const NODE_INDEX = 'r3fLodNode';

/** Gives each object the name and the visibility that its node has in the file, and no name that the loader made up. */
export function nodesPlugin(parser: GLTFParser): GLTFLoaderPlugin {
  const { nodes = [] } = parser.json as GltfJson;
  const extras = nodes.map((node) => (typeof node.extras === 'object' ? node.extras : null));
  nodes.forEach((node, index) => (node.extras = { ...extras[index], [NODE_INDEX]: index }));
  return {
    name: 'r3f-lod:nodes',
    async afterRoot({ scenes }) {
      for (const scene of scenes) {
        scene.traverse((object) => {
          const { [NODE_INDEX]: index = -1, ...userData } = object.userData;
          if (index < 0) return void (object.userData.name ??= '');
          const { name, extensions } = nodes[index];
          object.userData = labelPart(userData, String(name ?? ''), extras[index]?.name);
          if ((extensions?.KHR_node_visibility as { visible?: boolean })?.visible === false) object.visible = false;
        });
      }
    },
  };
}
