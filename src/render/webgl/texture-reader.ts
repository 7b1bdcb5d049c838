import {
  GLSL3,
  Mesh,
  NoBlending,
  PlaneGeometry,
  RawShaderMaterial,
  SRGBColorSpace,
  WebGLRenderTarget,
  type Texture,
  type WebGLRenderer,
} from 'three';
import type { SourceTexture } from '../../levels/source-model';
import { renderAside } from './render-aside';

/** Reads textures back through the GPU, which is the one way that works for compressed ones too. */
export class TextureReader {
  private readonly quad = new Mesh(
    new PlaneGeometry(2, 2),
    new RawShaderMaterial({
      glslVersion: GLSL3,
      blending: NoBlending,
      uniforms: { source: { value: null } },
      vertexShader: /* glsl */ `
        in vec3 position;
        out vec2 uv;
        void main() { uv = position.xy * 0.5 + 0.5; gl_Position = vec4(position, 1.0); }`,
      fragmentShader: /* glsl */ `
        precision highp float;
        uniform sampler2D source;
        in vec2 uv;
        out vec4 color;
        void main() { color = texture(source, uv); }`,
    }),
  );

  constructor(private readonly renderer: WebGLRenderer) {
    this.quad.frustumCulled = false;
  }

  /** A read that a lost context cuts short is made again once that is restored. */
  async read(texture: Texture, mostSizePx: number): Promise<SourceTexture> {
    const { domElement: canvas } = this.renderer;
    const gl = this.renderer.getContext();
    for (;;) {
      if (gl.isContextLost())
        await new Promise((resolve) => canvas.addEventListener('webglcontextrestored', resolve, { once: true }));
      let wasLost = false;
      const noteLoss = (): boolean => (wasLost = true);
      canvas.addEventListener('webglcontextlost', noteLoss);
      const [read] = await Promise.allSettled([this.readOnce(texture, mostSizePx)]);
      canvas.removeEventListener('webglcontextlost', noteLoss);
      if (wasLost || gl.isContextLost()) continue;
      if (read.status === 'rejected') throw read.reason;
      return read.value;
    }
  }

  private async readOnce(texture: Texture, mostSizePx: number): Promise<SourceTexture> {
    const { renderer, quad } = this;
    const width = Math.max(1, Math.min(texture.width, mostSizePx));
    const height = Math.max(1, Math.min(texture.height, mostSizePx));
    const srgb = texture.colorSpace === SRGBColorSpace;
    const target = new WebGLRenderTarget(width, height, {
      depthBuffer: false,
      ...(srgb && { colorSpace: SRGBColorSpace }),
    });
    quad.material.uniforms.source.value = texture;
    renderAside(renderer, quad, target);
    quad.material.uniforms.source.value = null;

    const data = new Uint8Array(width * height * 4);
    try {
      await renderer.readRenderTargetPixelsAsync(target, 0, 0, width, height, data);
    } finally {
      target.dispose();
    }
    return { width, height, data, srgb };
  }

  dispose(): void {
    this.quad.geometry.dispose();
    this.quad.material.dispose();
  }
}
