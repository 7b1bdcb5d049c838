import { Material, MathUtils, type IUniform, type Object3D, type WebGLRenderer } from 'three';
import type { Dither } from '../core/dither';
import { ditherByUniform } from './dither-shader';

type Drawable = Object3D & { material: Material | Material[] };

interface Twin {
  readonly material: Material;
  readonly dither: IUniform<number>;
}

/**
 * Dissolves what three draws itself. While three lists the scene, each object holds a dithering twin of its material;
 * the list keeps the twin, and the object has its own back before anything is drawn.
 */
export class MaterialFader {
  private readonly twins = new Map<Material, { twins: Twin[]; inUse: number; release: () => void }>();
  private readonly swapped = new Map<Drawable, Material | Material[]>();

  swap(object: Object3D, dither: Dither): void {
    const drawable = object as Drawable;
    const { material } = drawable;
    if (!material || this.swapped.has(drawable)) return;
    this.swapped.set(drawable, material);
    drawable.material = Array.isArray(material)
      ? material.map((each) => each && this.twinOf(each, dither))
      : this.twinOf(material, dither);
  }

  restore(): void {
    if (this.swapped.size === 0) return;
    for (const [drawable, material] of this.swapped) drawable.material = material;
    this.swapped.clear();
  }

  /** Lets twins take other dithers. Not for each view, as a mirror renders while the main view's list is still to be drawn. */
  nextFrame(): void {
    if (this.twins.size > 0) for (const entry of this.twins.values()) entry.inUse = 0;
  }

  dispose(): void {
    for (const { release } of this.twins.values()) release();
  }

  private twinOf(source: Material, dither: Dither): Material {
    let entry = this.twins.get(source);
    if (!entry) {
      const twins: Twin[] = [];
      const release = (): void => {
        source.removeEventListener('dispose', release);
        this.twins.delete(source);
        for (const twin of twins) twin.material.dispose();
      };
      source.addEventListener('dispose', release);
      this.twins.set(source, (entry = { twins, inUse: 0, release }));
    }
    let at = entry.twins.findIndex((twin) => twin.dither.value === dither);
    if (at < 0 || at >= entry.inUse) at = entry.inUse++;
    const twin = (entry.twins[at] ??= createTwin(source));
    twin.dither.value = dither;
    return twin.material;
  }
}

/** Inherits from the source, so that its values stay live and its hooks keep working. */
function createTwin(source: Material): Twin {
  const dither = { value: 0 };
  let ownChanges = 0;
  const material = Object.create(source, {
    id: { value: (new Material() as Material & { id: number }).id },
    uuid: { value: MathUtils.generateUUID() },
    version: { get: () => source.version + ownChanges, set: () => ownChanges++ },
    // Its own, or disposing of it would tell the source's listeners.
    _listeners: { value: undefined, writable: true },
  }) as Material;
  material.customProgramCacheKey = () => `${source.customProgramCacheKey()}|lod-dither-uniform`;
  material.onBeforeCompile = (shader, renderer) => {
    const stock = new Set(Object.keys(shader.uniforms));
    source.onBeforeCompile(shader, renderer);
    shareHookUniforms(shader.uniforms, stock, source, renderer);
    ditherByUniform(shader, dither);
  };
  return { material, dither };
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
