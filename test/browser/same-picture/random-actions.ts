import * as THREE from 'three';
import type { Random } from '../../../scenes/random';
import type { WorldStage } from '../components/world-stage';
import { loseContext } from './both-ways';
import type { Model } from './random-app';
import { createSolid, createThing, pickColor, type Thing } from './random-models';

/** What an action may work on, already picked. */
export interface Occasion {
  random: Random;
  world: WorldStage;
  model: Model;
  thing: Thing;
  parent: THREE.Group;
  isFaceOn: boolean;
}

const isPlainMesh = ({ userData: { kind } }: Thing): boolean => !['lines', 'layer', 'repeater'].includes(kind);
/** Half-clear layers in one plane would tie, and a repeater's own copies are sorted where three would not. */
const mayBlend = ({ userData: { kind } }: Thing): boolean => kind !== 'layer' && kind !== 'repeater';
const isLive = ({ isMounted, hiddenBy, way }: Model): boolean =>
  isMounted && way !== 'outside' && (!hiddenBy || hiddenBy === 'fade');
const hideBy =
  (cause: Model['hiddenBy']) =>
  ({ model }: Occasion) =>
    (model.hiddenBy = model.hiddenBy ? null : cause);

/** React renders after each. */
export const ACTIONS: Record<string, (occasion: Occasion) => unknown> = {
  mount({ model }) {
    model.isMounted = !model.isMounted;
    model.forgetRefState();
  },
  reparent({ model }) {
    model.parent = 1 - model.parent;
    model.forgetRefState();
  },
  activity: hideBy('activity'),
  suspense: hideBy('suspense'),
  fade: hideBy('fade'),
  'move the parent': ({ parent, random }) => (parent.position.x = random.between(-1, 1)),
  'hide the parent': ({ parent }) => (parent.visible = !parent.visible),
  'move a group': ({ model, random }) => (model.inner.position.y = random.between(-1, 1)),
  'move a mesh': ({ thing, random }) => (thing.position.x = random.between(-3, 3)),
  'hide a mesh': ({ thing }) => (thing.visible = !thing.visible),
  'regroup a mesh': ({ thing, model }) => (thing.parent === model.root ? model.inner : model.root).add(thing),
  'add a mesh': ({ model, random, isFaceOn }) =>
    model.root.add(createThing(random, `added ${model.things.length}`, isFaceOn)),
  'remove a mesh': ({ thing, model }) =>
    model.things.length > 1 && !model.parts.has(thing.name) && thing.removeFromParent(),
  'edit the colour': ({ thing, random }) => thing.material.color.copy(pickColor(random)),
  'edit the glow': ({ thing, random }) => thing.material.emissive?.copy(pickColor(random)).multiplyScalar(0.5),
  'edit the opacity': ({ thing, random }) =>
    mayBlend(thing) &&
    !thing.material.map &&
    Object.assign(thing.material, { transparent: true, opacity: random.between(0.3, 0.8), needsUpdate: true }),
  'edit the vertices': ({ thing, random }) => thing.geometry.scale(random.between(0.6, 1.3), 1, 1),
  'swap the geometry': ({ thing, random }) =>
    isPlainMesh(thing) && thing.geometry.attributes.normal && (thing.geometry = createSolid(random)),
  'swap the material': ({ thing, random }) =>
    thing.isMesh && (thing.material = new THREE.MeshStandardMaterial({ color: pickColor(random) })),
  'drop a repeat'({ thing }) {
    if (!(thing instanceof THREE.InstancedMesh) || thing.count < 2) return;
    thing.instanceMatrix.array.copyWithin(0, 16 * --thing.count, 16 * thing.count + 16);
    thing.instanceMatrix.needsUpdate = true;
  },
  'colour the whole': ({ model, random }) =>
    model.way !== 'outside' && (model.style = model.style.color ? {} : { color: pickColor(random) }),
  'style a part'({ model, thing, random }) {
    if (!isLive(model)) return;
    const styles = [{ color: pickColor(random) }, { visible: false }, ...(mayBlend(thing) ? [{ opacity: 0.4 }] : [])];
    const style = random.pick(styles);
    const id = 'opacity' in style ? thing.name : random.pick([thing.name, 'inner']);
    model.parts.set(id, style);
    model.ref.current!.setPart(id, style);
  },
  'clear the styles'({ model }) {
    if (!isLive(model)) return;
    for (const id of model.parts.keys()) model.ref.current!.setPart(id, null);
    model.parts.clear();
  },
  'edit an instance'({ model, random }) {
    if (!isLive(model) || !model.instances) return;
    const position = [random.between(-3, 3), random.between(-3, 3), 0] as const;
    const change = random.pick([{ position }, { color: pickColor(random) }]);
    Object.assign(model.instances[0], change);
    model.ref.current!.setInstance(0, change);
  },
  'list other instances': ({ model, random }) => model.instances && model.placeInstances(random),
  'move the camera': ({ world, random }) => (world.stage.camera.position.x = random.between(-2, 2)),
  resize: ({ world, random }) => world.stage.state.setSize(random.pick([64, 80, 96]), random.pick([64, 80])),
  // These two are slow.
  settle: ({ world, random }) => random.between(0, 1) < 0.25 && world.settle(),
  'lose the context': ({ world, random }) => random.between(0, 1) < 0.03 && loseContext(world),
};
