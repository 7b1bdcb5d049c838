const SOFTWARE_RENDERERS = /swiftshader|llvmpipe|software|basic render/i;

/** The graphics card's name, as far as the browser tells it. */
export const GPU_NAME = readGpuName();

export const HAS_GPU = !SOFTWARE_RENDERERS.test(GPU_NAME);

/** Heavy stories start small on a phone, on few cores and without a graphics card. */
export const IS_WEAK = !HAS_GPU || navigator.hardwareConcurrency < 4 || matchMedia('(pointer: coarse)').matches;

/** Here an open panel would cover half of the scene. */
export const IS_NARROW = matchMedia('(max-width: 560px)').matches;

function readGpuName(): string {
  const gl = document.createElement('canvas').getContext('webgl2');
  if (!gl) return 'no WebGL2';
  const name: string = gl.getParameter(
    gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER,
  );
  gl.getExtension('WEBGL_lose_context')?.loseContext();
  return name;
}
