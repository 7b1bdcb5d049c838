import { useFrame } from '@react-three/fiber';
import {
  BufferAttribute,
  DataTexture,
  FloatType,
  Group,
  InstancedMesh,
  Mesh,
  RGBAFormat,
  type Material,
  type MeshStandardMaterial,
} from 'three';
import { MeshletDrawingPipeline } from 'three/addons/pipelines/MeshletDrawingPipeline.js';
import { ImpostorAtlas } from 'three/addons/utils/ImpostorAtlas.js';
import type { WebGPURenderer } from 'three/webgpu';
import { countCopies } from '../../scenes/scene-data';
import { Batches, type Batch, type Mover } from '../peers/Batches';
import { listPieces, type Piece } from '../peers/pieces';
import type { Setup } from './setup';

const PALETTE_TEXELS = 512;

/** three's `MeshletDrawingPipeline` at a pixel of error, with occlusion culling, and impostors for what repeats. */
export const meshlets: Setup = {
  async mount(scene, target) {
    const renderer = target.renderer as WebGPURenderer;
    const pipeline = new MeshletDrawingPipeline();
    renderer.drawingPipeline = pipeline;

    const palette = new Palette();
    const batches = listPieces(scene)
      .map((piece) => palette.apply(piece))
      .map((piece): Batch => {
        const { geometry, material, placements, move } = piece;
        const mesh = new InstancedMesh(geometry, material, countCopies(piece));
        mesh.instanceMatrix.array.set(placements);
        mesh.frustumCulled = !move;
        if (mesh.count > 1 && !material.transparent)
          pipeline.setImpostor(mesh, new ImpostorAtlas(new Mesh(geometry, material)));
        const setMatrix: Mover['setMatrix'] = (copy, matrix) => {
          mesh.setMatrixAt(copy, matrix).instanceMatrix.needsUpdate = true;
        };
        return { object: mesh, movers: move ? [{ piece, setMatrix }] : [] };
      });
    await pipeline.prepareAsync(new Group().add(...batches.map(({ object }) => object)), target.camera);

    // The renderer's own loop would reset the count of draws before it is read.
    renderer.info.autoReset = false;
    return {
      element: (
        <>
          <Batches batches={batches} />
          <ResetInfo renderer={renderer} />
        </>
      ),
      countDrawn: async () => ({
        triangles: pipeline.info.triangles + 2 * pipeline.info.impostors,
        draws: renderer.info.render.drawCalls,
      }),
    };
  },
};

function ResetInfo({ renderer }: { renderer: WebGPURenderer }): null {
  useFrame(() => renderer.info.reset());
  return null;
}

/** The pipeline passes over materials with vertex colours, so those become texels. Shared materials stay shared. */
class Palette {
  private readonly texels = new Map<string, number>();
  private readonly colors = new Float32Array(4 * PALETTE_TEXELS).fill(1);
  private readonly map = new DataTexture(this.colors, PALETTE_TEXELS, 1, RGBAFormat, FloatType);
  private readonly materials = new Map<Material, Material>();

  apply(piece: Piece): Piece {
    const source = piece.material as MeshStandardMaterial;
    const { color } = piece.geometry.attributes;
    if (!source.vertexColors || source.map) return piece;

    const { texels, colors, map, materials } = this;
    const uvs = new Float32Array(2 * color.count).fill(0.5);
    for (let vertex = 0; vertex < color.count; vertex++) {
      const rgb = [color.getX(vertex), color.getY(vertex), color.getZ(vertex)];
      const key = rgb.join();
      const texel = texels.get(key) ?? texels.size;
      if (texel === PALETTE_TEXELS) return piece;
      texels.set(key, texel);
      colors.set(rgb, 4 * texel);
      uvs[2 * vertex] = (texel + 0.5) / PALETTE_TEXELS;
    }

    piece.geometry.deleteAttribute('color').setAttribute('uv', new BufferAttribute(uvs, 2));
    map.needsUpdate = true;
    if (!materials.has(source)) materials.set(source, Object.assign(source.clone(), { map, vertexColors: false }));
    return { ...piece, material: materials.get(source)! };
  }
}
