import {
  BufferGeometry,
  CustomBlending,
  DstAlphaFactor,
  GreaterDepth,
  MaxEquation,
  Mesh,
  OneFactor,
  ShaderMaterial,
  Vector4,
  ZeroFactor,
  type IUniform,
  type Material,
  type Object3D,
  type Scene,
  type WebGLRenderer,
} from 'three';

/** The least share of a pixel that is covered by multisampling; smaller ones are made by a pattern of pixels. */
const LeastShare = { opaquePicture: 0.25, sealedPicture: 0.5, wholePixels: 1 } as const;

/** What a shader knows of the picture that it draws to. */
export type EdgeUniforms = Record<'lodLeastShare' | 'lodPixelHeight', IUniform<number>>;

/** For a picture of which nothing is known, such as a shadow map. */
export function createEdgeUniforms(): EdgeUniforms {
  return { lodLeastShare: { value: LeastShare.wholePixels }, lodPixelHeight: { value: 0 } };
}

const viewport = new Vector4();

/**
 * Smooths the outlines of bakes by alpha to coverage. That writes its alpha to the picture too, so on a transparent
 * canvas the page would shine through every edge, unless a seal makes those samples opaque again.
 */
export class SoftEdges {
  private readonly canvasIsMultisampled: boolean;
  private seal: Mesh<BufferGeometry, Material> | null = null;
  private needsSealing = false;

  constructor(private readonly renderer: WebGLRenderer) {
    this.canvasIsMultisampled = renderer.getContextAttributes()?.antialias === true;
  }

  /** Sets a material up, and has its uniforms follow whatever it is drawn to. */
  applyTo(material: Material, uniforms: EdgeUniforms): Material {
    material.setValues({
      alphaToCoverage: true,
      blending: CustomBlending,
      blendSrc: OneFactor,
      blendDst: ZeroFactor,
      blendEquationAlpha: MaxEquation,
    });
    material.onBeforeRender = (_renderer, scene) => {
      uniforms.lodPixelHeight.value = 2 / this.renderer.getCurrentViewport(viewport).height;
      uniforms.lodLeastShare.value = this.chooseLeastShare(scene);
      this.needsSealing ||= uniforms.lodLeastShare.value === LeastShare.sealedPicture;
    };
    return material;
  }

  /** From now on the seal is counted on to be in the scene. */
  useSeal(): Object3D {
    return (this.seal ??= this.createSeal());
  }

  dispose(): void {
    this.seal?.geometry.dispose();
    this.seal?.material.dispose();
  }

  private chooseLeastShare(scene: Scene): number {
    const target = this.renderer.getRenderTarget();
    if (!(target ? target.samples > 0 : this.canvasIsMultisampled)) return LeastShare.wholePixels;
    if (scene.background || this.renderer.getClearAlpha() === 1) return LeastShare.opaquePicture;
    // A target of floats would not stop the doubled alpha at 1.
    return this.seal && !target ? LeastShare.sealedPicture : LeastShare.wholePixels;
  }

  private createSeal(): Mesh<BufferGeometry, Material> {
    const seal = new Mesh(new BufferGeometry(), createAlphaDoubler());
    seal.frustumCulled = false;
    seal.renderOrder = Number.MAX_SAFE_INTEGER;
    seal.layers.enableAll();
    seal.raycast = () => {};
    seal.onBeforeRender = () => {
      // three makes no draw call for a negative count.
      seal.geometry.setDrawRange(0, this.needsSealing ? 3 : -1);
      this.needsSealing = false;
    };
    return seal;
  }
}

/** Doubles the alpha of every sample that something was drawn to. What was left clear, as by a mask, stays clear. */
function createAlphaDoubler(): Material {
  return new ShaderMaterial({
    vertexShader: /* glsl */ `
      void main() {
        gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 1.0, 1.0);
        #ifdef USE_REVERSED_DEPTH_BUFFER
          gl_Position.z = 0.0;
        #endif
      }`,
    fragmentShader: 'void main() { gl_FragColor = vec4(1.0); }',
    allowOverride: false,
    depthFunc: GreaterDepth,
    depthWrite: false,
    blending: CustomBlending,
    blendSrc: ZeroFactor,
    blendDst: OneFactor,
    blendSrcAlpha: DstAlphaFactor,
    blendDstAlpha: OneFactor,
  });
}
