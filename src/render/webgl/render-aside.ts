import { Camera, type Object3D, type WebGLRenderer, type WebGLRenderTarget } from 'three';

const camera = new Camera();

/** Renders an object of the kit's own into a target, and leaves the renderer as it was. Not during a render. */
export function renderAside(renderer: WebGLRenderer, object: Object3D, target: WebGLRenderTarget): void {
  const { xr, info } = renderer;
  const before = { target: renderer.getRenderTarget(), xr: xr.enabled, reset: info.autoReset };
  // The app may be reading the last frame's figures.
  xr.enabled = info.autoReset = false;
  renderer.setRenderTarget(target);
  renderer.render(object, camera);
  renderer.setRenderTarget(before.target);
  xr.enabled = before.xr;
  info.autoReset = before.reset;
}
