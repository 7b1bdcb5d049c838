import type { WebGLRenderer } from 'three';

/** Follows, at the GL calls, the textures that a renderer has storage for. */
export function watchTextures(renderer: WebGLRenderer): { widths(): number[]; uploads(): number } {
  const gl = renderer.getContext() as WebGL2RenderingContext;
  const sizes = new Map<unknown, number>();
  let uploads = 0;
  const [allocate, free] = [gl.texStorage2D.bind(gl), gl.deleteTexture.bind(gl)];
  gl.texStorage2D = (target, levels, format, width, height) => {
    // Only maps and bakes have mipmaps.
    if (levels > 1) {
      sizes.set(gl.getParameter(gl.TEXTURE_BINDING_2D), width);
      uploads++;
    }
    allocate(target, levels, format, width, height);
  };
  gl.deleteTexture = (texture) => {
    sizes.delete(texture);
    free(texture);
  };
  renderer.domElement.addEventListener('webglcontextlost', () => sizes.clear());
  return {
    widths: () => [...sizes.values()],
    uploads: () => uploads,
  };
}
