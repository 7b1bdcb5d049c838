import type { BakedProxy } from '../bake';
import { joinPrimitives } from '../mesh/joined-mesh';
import { buildTriangleTree } from '../mesh/triangle-tree';
import { toTextures } from '../picture/bake-textures';
import { pictureMesh, type Subject } from '../picture/picture-mesh';
import { PLAIN_MATERIAL } from '../picture/plain-material';
import type { SourceMaterial, TextureUse } from '../source-model';
import { ProxySampler } from './proxy-sampler';

export function pictureProxy({ attributes, indices, maps, cutOut }: BakedProxy): Subject {
  const { shading, emissiveScale } = maps;
  const textures = toTextures(maps);
  const [color, normal, surface, emissive] = textures.map((_, texture): TextureUse => ({
    texture,
    attribute: 'uv',
    transform: [1, 0, 0, 0, 1, 0, 0, 0, 1],
    wrap: ['clamp', 'clamp'],
  }));
  const material: SourceMaterial = {
    ...PLAIN_MATERIAL,
    shading,
    emissive: [emissiveScale, emissiveScale, emissiveScale],
    metalness: 1,
    alphaTest: cutOut ? 0.5 : 0,
    maps: {
      color,
      normal: maps.normal ? normal : undefined,
      ao: surface,
      roughness: surface,
      metalness: surface,
      emissive,
    },
  };
  const parts = new Uint32Array(attributes.position.array.length / 3);
  const mesh = joinPrimitives([{ material: 0, attributes, indices, parts }]);
  const appearance = { materials: [material], textures };
  const sampler = new ProxySampler(mesh, appearance);
  const picture = pictureMesh(buildTriangleTree(mesh), appearance, sampler);
  return (view) => {
    sampler.aim(view);
    return picture(view);
  };
}
