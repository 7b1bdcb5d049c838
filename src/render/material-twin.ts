import { Material, MathUtils, type Color, type IUniform, type WebGLRenderer } from 'three';
import { ditherByUniform } from './dither-shader';

export interface MaterialStyle {
  readonly color: Color | undefined;
  readonly emissive: Color | undefined;
  readonly shownOpacity: number;
}

/** A material that inherits from one of the user's, so that its values stay live and its hooks keep working. */
export class Twin {
  readonly material: Material;
  readonly dither: IUniform<number> = { value: 0 };
  style: MaterialStyle | null = null;

  constructor(source: Material, dissolves: boolean, isGhost: boolean) {
    const colors = source as Material & { color?: Color; emissive?: Color; emissiveIntensity?: number };
    let ownChanges = 0;
    this.material = Object.create(source, {
      id: { value: (new Material() as Material & { id: number }).id },
      uuid: { value: MathUtils.generateUUID() },
      version: { get: () => source.version + ownChanges, set: () => ownChanges++ },
      // Its own, or disposing of it would tell the source's listeners.
      _listeners: { value: undefined, writable: true },
      color: { get: () => colors.color && (this.style?.color ?? colors.color) },
      emissive: { get: () => colors.emissive && (this.style?.emissive ?? colors.emissive) },
      emissiveIntensity: { get: () => (this.style?.emissive ? 1 : colors.emissiveIntensity) },
      opacity: { get: () => source.opacity * (this.style?.shownOpacity ?? 1) },
    }) as Material;
    if (isGhost) Object.assign(this.material, { transparent: true, depthWrite: false });
    this.material.customProgramCacheKey = () =>
      `${source.customProgramCacheKey()}${dissolves ? '|lod-dither-uniform' : ''}`;
    this.material.onBeforeCompile = (shader, renderer) => {
      const stock = new Set(Object.keys(shader.uniforms));
      source.onBeforeCompile(shader, renderer);
      shareHookUniforms(shader.uniforms, stock, source, renderer);
      if (dissolves) ditherByUniform(shader, this.dither);
    };
  }
}

/** A hook often keeps the last shader it saw and animates its uniforms. With the same holders, both programs follow. */
function shareHookUniforms(
  uniforms: Record<string, IUniform>,
  stock: Set<string>,
  source: Material,
  renderer: WebGLRenderer,
): void {
  const compiled = (renderer.properties.get(source) as { uniforms?: Record<string, IUniform> }).uniforms;
  for (const name of Object.keys(uniforms)) {
    if (!stock.has(name) && compiled?.[name]) uniforms[name] = compiled[name];
  }
}
