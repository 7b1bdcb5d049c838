import { DitherFade, ScreenLOD, type LODGroup, type LODPartStyle, type LODStyle } from 'r3f-lod';
import { Activity, createRef, Suspense, use, type ReactNode } from 'react';
import * as THREE from 'three';
import type { Random } from '../../../scenes/random';
import { createThing, type Thing } from './random-models';

export type Point = [number, number, number];

/** One model of an app, and all that the app has asked of it. */
export class Model {
  readonly root = new THREE.Group();
  readonly inner = Object.assign(new THREE.Group(), { name: 'inner' });
  readonly ref = createRef<LODGroup>();
  readonly way;
  instances: { position: Point; color?: THREE.Color }[] | undefined;
  /** As last given as a prop. */
  givenInstances: Model['instances'];
  style: LODStyle = {};
  parts = new Map<string, LODPartStyle>();
  parent: number;
  isMounted = true;
  hiddenBy: 'activity' | 'suspense' | 'fade' | null = null;

  constructor(random: Random, isFaceOn: boolean) {
    this.way = random.pick(['object', 'object', 'children', 'children', 'outside']);
    this.parent = random.pick([0, 1]);
    this.root.add(this.inner);
    for (let at = random.pick([2, 3, 5]); at > 0; at--)
      random.pick([this.root, this.inner]).add(createThing(random, `part ${at}`, isFaceOn));
    if (this.way !== 'outside' && random.pick([true, false])) this.placeInstances(random);
  }

  get things(): Thing[] {
    return [...this.root.children, ...this.inner.children].filter((child) => child !== this.inner) as Thing[];
  }

  placeInstances({ between, pick }: Random): void {
    // Each at a depth of its own, since three's order among equals is that of meshes which the kit never makes.
    this.givenInstances = Array.from({ length: pick([1, 2, 4]) }, (_none, at) => ({
      position: [between(-3, 3), between(-3, 3), at / 4] as Point,
    }));
    this.forgetRefState(false);
  }

  forgetRefState(withParts = true): void {
    this.instances = this.givenInstances?.map((instance) => ({ ...instance }));
    if (withParts) this.parts.clear();
  }
}

const NEVER = new Promise<null>(() => {});
/** React reads these fields, and so does not wait for it. */
const READY = Object.assign(Promise.resolve(null), { status: 'fulfilled' as const, value: null });

function Gate({ isOpen }: { isOpen: boolean }): ReactNode {
  return use(isOpen ? READY : NEVER);
}

/** The app as it is written with the kit. */
export function writeApp(models: Model[], parents: THREE.Group[]): ReactNode {
  const write = ({ root, ref, way, style, givenInstances: instances, hiddenBy }: Model): ReactNode => (
    <Activity key={root.id} mode={hiddenBy === 'activity' ? 'hidden' : 'visible'}>
      <Suspense>
        <DitherFade visible={hiddenBy !== 'fade'}>
          {way === 'outside' && <primitive object={root} />}
          {way === 'object' && <ScreenLOD ref={ref} object={root} instances={instances} {...style} />}
          {way === 'children' && (
            <ScreenLOD ref={ref} instances={instances} {...style}>
              <primitive object={root} />
            </ScreenLOD>
          )}
        </DitherFade>
        <Gate isOpen={hiddenBy !== 'suspense'} />
      </Suspense>
    </Activity>
  );
  return parents.map((group, at) => (
    <primitive key={group.id} object={group}>
      {models.filter(({ isMounted, parent }) => isMounted && parent === at).map(write)}
    </primitive>
  ));
}

/** What the manual says that it shows, as plain meshes. */
export function spellOut(models: Model[], parents: THREE.Group[]): THREE.Object3D[] {
  return models
    .filter(({ isMounted, hiddenBy }) => isMounted && !hiddenBy)
    .flatMap((model) =>
      (model.instances ?? [{ position: [0, 0, 0] as Point }]).map(({ position, color }) => {
        const copy = model.root.clone();
        copy.position.set(...position);
        copy.traverse((thing) => {
          if (!('material' in thing)) return;
          const { parts, style } = model;
          restyle(thing as Thing, {
            ...style,
            ...(color && { color }),
            ...parts.get(thing.parent!.name),
            ...parts.get(thing.name),
          });
        });
        return parents[model.parent].clone(false).add(copy);
      }),
    );
}

let styledCount = 0;

function restyle(
  thing: Thing & { instanceColor?: unknown },
  { color, opacity = 1, visible = true }: LODPartStyle,
): void {
  const source = thing.material;
  thing.visible &&= visible;
  if (!color && opacity === 1) return;
  // Just after the source in three's order. With the very same id, it would get the source's uniforms.
  const id = (source as typeof source & { id: number }).id + (1 + (++styledCount % 1000)) / 2000;
  const material: typeof source = (thing.material = Object.create(source, {
    id: { value: id },
    _listeners: { writable: true },
  }));
  if (opacity < 1)
    Object.assign(material, {
      transparent: true,
      depthWrite: false,
      opacity: source.opacity * opacity,
      alphaTest: source.alphaTest * opacity,
    });
  if (!color) return;
  material.color = new THREE.Color(color);
  if (thing.instanceColor) thing.instanceColor = null;
  if (!source.map) return;
  const { data, width, height } = source.map.image as { data: Uint8Array; width: number; height: number };
  material.map = Object.assign(
    new THREE.DataTexture(
      data.map((value, at) => (at % 4 === 3 ? value : 255)),
      width,
      height,
    ),
    { needsUpdate: true },
  );
}
