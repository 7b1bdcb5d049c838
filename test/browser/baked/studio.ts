import {
  BatchedMesh,
  Color,
  DirectionalLight,
  HemisphereLight,
  InstancedMesh,
  Matrix4,
  PerspectiveCamera,
  Scene,
  Vector3,
  WebGLRenderer,
  type Camera,
  type Object3D,
  type WebGLRendererParameters,
} from 'three';
import { expect, onTestFinished } from 'vitest';
import { commands } from 'vitest/browser';
import { measureOffPixels, type Picture } from '../../../src/levels/off-pixels';
import type { BakedShape, BakedShapes } from '../../../src/render/baked/baked-shapes';
import { createBakedShapes } from '../../../src/render/webgl/baked/baked-material';

const SKY = 0x96b4d7;

/** A renderer, a lit scene and a camera, which last as long as the test. */
export class Studio {
  readonly renderer: WebGLRenderer;
  readonly shapes: BakedShapes;
  readonly scene = new Scene();
  readonly sun = new DirectionalLight(0xffefd8, 2.6);
  readonly sky = new HemisphereLight(0xd4e3fa, 0xb0a48e, 1.2);
  camera: Camera = new PerspectiveCamera(12, 1, 1, 1000);
  private readonly taken: Picture[] = [];

  constructor(
    readonly sizePx: number,
    parameters: WebGLRendererParameters = {},
  ) {
    this.renderer = new WebGLRenderer({ antialias: true, alpha: true, ...parameters });
    this.renderer.setSize(sizePx, sizePx);
    this.renderer.debug.onShaderError = (gl, program, ...shaders) =>
      expect.fail([gl.getProgramInfoLog(program), ...shaders.map((shader) => gl.getShaderInfoLog(shader))].join('\n'));
    this.shapes = createBakedShapes(this.renderer, this.scene);
    this.sun.position.set(-14, 16, 12);
    this.scene.add(this.sun, this.sky).background = new Color(SKY);
    onTestFinished(async ({ task }) => {
      if (this.taken.length > 0) await this.save(task.name.replace(/\W+/g, '-'));
      this.shapes.dispose();
      this.renderer.dispose();
      this.renderer.forceContextLoss();
    });
  }

  /** Looks at `center` from so far that a sphere of `radius` is `diameterPx` across. Angles are in degrees. */
  aim(center: readonly number[], radius: number, diameterPx: number, azimuth = 30, elevation = 20): void {
    const distance = (radius * this.camera.projectionMatrix.elements[5] * this.sizePx) / diameterPx;
    const target = new Vector3().fromArray(center);
    const [polar, around] = [90 - elevation, azimuth].map((degrees) => (degrees * Math.PI) / 180);
    const isParallel = this.camera.projectionMatrix.elements[15] === 1;
    this.camera.position.setFromSphericalCoords(isParallel ? 50 : distance, polar, around).add(target);
    this.camera.lookAt(target);
  }

  /** The scene with these objects in it. */
  picture(...objects: Object3D[]): Picture {
    const { renderer, scene, sizePx } = this;
    for (const object of objects) scene.add(object);
    renderer.render(scene, this.camera);
    for (const object of objects) scene.remove(object);
    const gl = renderer.getContext();
    const picture = { width: sizePx, height: sizePx, data: new Uint8Array(sizePx * sizePx * 4) };
    gl.readPixels(0, 0, sizePx, sizePx, gl.RGBA, gl.UNSIGNED_BYTE, picture.data);
    expect(gl.getError()).toBe(gl.NO_ERROR);
    this.taken.push(picture);
    return picture;
  }

  /** How `drawn` differs from `source` in a scene with `others`. Shares are of the pixels that `source` changes. */
  compare(source: Object3D, drawn: Object3D, ...others: Object3D[]) {
    const empty = this.picture(...others);
    this.taken.pop();
    const [expected, actual] = [source, drawn].map((object) => this.picture(object, ...others));
    const covered = countChanged(expected, empty);
    expect(covered).toBeGreaterThan(0);
    return { off: measureOffPixels(expected, actual).count / covered, expected, actual, empty };
  }

  /** Writes the test's first pictures side by side, for people to look at. */
  private async save(name: string): Promise<void> {
    const { sizePx } = this;
    const columns = 8;
    const taken = this.taken.slice(0, 4 * columns);
    const canvas = document.createElement('canvas');
    canvas.width = sizePx * Math.min(columns, taken.length);
    canvas.height = sizePx * Math.ceil(taken.length / columns);
    taken.forEach(({ data }, at) => {
      const image = new ImageData(sizePx, sizePx);
      for (let row = 0; row < sizePx; row++)
        image.data.set(data.subarray(row * sizePx * 4, (row + 1) * sizePx * 4), (sizePx - 1 - row) * sizePx * 4);
      canvas.getContext('2d')!.putImageData(image, (at % columns) * sizePx, Math.floor(at / columns) * sizePx);
    });
    await commands.savePicture(`baked-${name}`, canvas.toDataURL());
  }
}

export function countChanged(first: Picture, second: Picture, tolerance = 3): number {
  let count = 0;
  for (let at = 0; at < first.data.length; at += 4) {
    if ([0, 1, 2].some((channel) => Math.abs(first.data[at + channel] - second.data[at + channel]) > tolerance))
      count++;
  }
  return count;
}

/** The sum of one channel over the picture, from 0 to 1 a pixel. */
export function sumOf({ data }: Picture, channel = 0): number {
  return [...data].reduce((sum, byte, at) => (at % 4 === channel ? sum + byte / 255 : sum), 0);
}

export function instanced(baked: BakedShape, matrices = [new Matrix4()]): InstancedMesh {
  const mesh = new InstancedMesh(baked.shape.geometry, baked.materials.get(false, false), matrices.length);
  matrices.forEach((matrix, at) => mesh.setMatrixAt(at, matrix));
  return withShadows(mesh, baked);
}

/** The shapes must share their materials. */
export function batched(shapes: BakedShape[], matrices = [new Matrix4()]): BatchedMesh {
  const sum = (count: (baked: BakedShape) => number) => shapes.reduce((total, baked) => total + count(baked), 0);
  const room = [sum(({ shape }) => shape.vertices), sum(({ shape }) => shape.triangles * 3)] as const;
  const mesh = new BatchedMesh(shapes.length, ...room, shapes[0].materials.get(false, false));
  mesh.perObjectFrustumCulled = false;
  shapes.forEach(({ shape }, at) => mesh.setMatrixAt(mesh.addInstance(mesh.addGeometry(shape.geometry)), matrices[at]));
  return withShadows(mesh, shapes[0]);
}

function withShadows<Drawn extends Object3D>(mesh: Drawn, { materials }: BakedShape): Drawn {
  mesh.customDepthMaterial = materials.depthMaterial;
  mesh.customDistanceMaterial = materials.distanceMaterial;
  return Object.assign(mesh, { frustumCulled: false, castShadow: true, receiveShadow: true });
}
