import type { Color, MeshPhysicalMaterial } from 'three';
import type { DrawnWalls } from '../core/occlusion/walls';
import { filterParts } from '../levels/filter-parts';
import { createDrawLevel, Draw, hasTwoPasses, type DrawLevel } from '../render/draw';
import type { MeshMaterials } from '../render/mesh-materials';
import { Shape } from '../render/shape';
import type { LevelContent, LevelMesh, LevelSource, SourceLevel, SourceRegion } from '../sources/level-source';
import { clusterLevel } from './cluster-level';
import type { PartStyleTable, RegionStyle } from './part-style-table';

/** What one component puts over a model. Colours are not here: they go with each copy. */
export interface ModelStyle {
  readonly emissive: Color | undefined;
  readonly opacity: number;
  /** True when the crowd's first colour replaces those of all materials, and that of no bake. */
  readonly hasOneColor: boolean;
  /** True when the crowd's colours replace those of maps and vertices too. */
  readonly replacesColor: boolean;
  /** Null while no part has a style. */
  readonly parts: PartStyleTable | null;
}

/** What a level needs of its tree. */
export interface Styling {
  readonly source: LevelSource;
  readonly style: ModelStyle;
  readonly materials: MeshMaterials;
  /** True when nothing of the inside can be seen from outside. */
  readonly isOpaque: boolean;
  styleOf(region: SourceRegion): RegionStyle;
}

export const NO_DRAWS = createDrawLevel('regions', []);

/** A level in one style. Its draws are made when selection first asks, and there are none while it is not at hand. */
export class StyledLevel implements DrawLevel {
  readonly kind: string;
  readonly firstSlot = 0;
  private made: DrawLevel | null = null;
  private content: LevelContent | null = null;
  private styleKey = 0;
  /** Once set it stays, so that a highlight that comes and goes does not swap buffers and programs each time. */
  private isPainted = false;
  private readonly cutShapes: Shape[] = [];

  constructor(
    private readonly level: SourceLevel,
    private readonly region: SourceRegion,
    private readonly tree: Styling,
  ) {
    this.kind = level.kind;
  }

  get draws(): readonly Draw[] {
    return (this.made ?? this.make()).draws;
  }

  get triangles(): number {
    return (this.made ?? this.make()).triangles;
  }

  get blended(): boolean {
    return (this.made ?? this.make()).blended;
  }

  get clusters(): DrawLevel['clusters'] {
    return (this.made ?? this.make()).clusters;
  }

  get walls(): DrawnWalls | undefined {
    return (this.made ?? this.make()).walls;
  }

  followStyles(): void {
    if (this.made && this.tree.styleOf(this.region).key !== this.styleKey) this.forget();
  }

  readonly forget = (): void => {
    const { content, made } = this;
    if (!content || !made) return;
    for (const draw of made.draws) {
      draw.dispose();
      this.tree.materials.release(draw.materials);
    }
    for (const shape of this.cutShapes.splice(0)) {
      content.weight.bytes -= shape.bytes;
      shape.dispose();
    }
    content.onFree?.delete(this.forget);
    this.made = this.content = null;
  };

  private make(): DrawLevel {
    const { tree, region } = this;
    const content = (this.content = tree.source.request(this.level));
    if (!content) return NO_DRAWS;
    const { opacities, isPainted, key } = tree.styleOf(region);
    this.styleKey = key;
    this.isPainted ||= isPainted;
    content.onFree?.add(this.forget);

    const shown = [...new Set([tree.style.opacity, ...opacities.values()])].filter(Boolean);
    const draws = content.meshes.flatMap((mesh) =>
      shown.flatMap((opacity) => this.draw(mesh, opacity, opacities) ?? []),
    );
    const { bake } = content;
    if (bake && tree.style.opacity > 0)
      draws.push(new Draw(bake.shape, tree.style.replacesColor ? bake.materials.recolored : bake.materials, bake));
    // Walls that have lost triangles no longer hold, and what they hid may show.
    const isWhole = opacities.size === 0;
    const walls = isWhole ? content.walls : undefined;
    return (this.made = clusterLevel(this.kind, draws, walls, region.bounds, isWhole && tree.isOpaque));
  }

  /** Those of a mesh's parts that have this opacity. */
  private draw(mesh: LevelMesh, opacity: number, opacities: RegionStyle['opacities']): Draw | null {
    const { style, materials } = this.tree;
    const hasOpacity = (part: number): boolean => (opacities.get(part) ?? style.opacity) === opacity;
    const kept = opacities.size > 0 ? filterParts(mesh.primitive, hasOpacity) : mesh.primitive;
    if (kept.indices.length === 0) return null;

    const isCut = kept !== mesh.primitive;
    const whole = isCut ? new Shape({ ...mesh.shape.source, indices: kept.indices }) : mesh.shape;
    const countedBytes = isCut ? 0 : whole.bytes;
    const { material } = mesh.material;
    // Glass with transmission shows its back faces through a pass of three's own.
    const isOneSided =
      !mesh.material.followers &&
      !whole.source.isLines &&
      hasTwoPasses(material, opacity < 1) &&
      !(material as MeshPhysicalMaterial).transmission;
    const numbered = this.isPainted ? whole.withParts(kept.parts) : whole;
    const shape = isOneSided ? numbered.withBacks() : numbered;
    this.content!.weight.bytes += whole.bytes - countedBytes;
    if (isCut) this.cutShapes.push(whole);

    const palette = this.isPainted ? style.parts!.palette : null;
    const variants = materials.acquireFor(mesh.material, {
      ...style,
      opacity,
      palette,
      isOneSided,
      hasNormals: 'normal' in kept.attributes,
    });
    return new Draw(shape, variants, style.hasOneColor ? { ...mesh, slot: 0 } : mesh, isCut ? undefined : mesh.patches);
  }
}
