import type { Template } from '../template/template';
import type { Owner } from './owner';

/** Tells the app what about a component's model is wrong. */
export function reviewTemplate({ authored, root }: Template, owner: Owner): void {
  const given = root.children.length;
  if (authored?.levelCount && given > 0 && authored.levelCount !== given) {
    const fault = `${authored.prop} has ${authored.levelCount} numbers for ${given} levels`;
    owner.fail(new RangeError(`r3f-lod: ${fault}. Give one for each child or URL.`));
  }
}
