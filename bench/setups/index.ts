import type { Setup } from './setup';

/** Loaded on demand, so that a page holds the code of one set-up only. */
export const SETUPS = {
  plain: async () => (await import('./plain')).plain,
  detailed: async () => (await import('./detailed')).detailed,
  'instanced-mesh': async () => (await import('./instanced-mesh')).instancedMesh(),
  // Levels judged by shape alone come in sooner: a faster peer with a worse picture.
  'instanced-by-shape': async () => (await import('./instanced-mesh')).instancedMesh({ weights: {} }),
  // Where many copies move, a scan of all can be cheaper than keeping a BVH up.
  'instanced-no-bvh': async () => (await import('./instanced-mesh')).instancedMesh({ hasBVH: false }),
  'batched-mesh': async () => (await import('./batched-mesh')).batchedMesh,
  meshlets: async () => (await import('./meshlets')).meshlets,
  kit: async () => (await import('./kit')).kit(),
  'kit-no-occlusion': async () => (await import('./kit')).kit({ occlusion: false }),
  'kit-live': async () => (await import('./styled')).liveColors,
  'kit-x-ray': async () => (await import('./styled')).xRay,
  'detailed-elements': async () => (await import('./elements')).detailedElements,
  'kit-authored': async () => (await import('./elements')).authoredElements({}),
  'kit-authored-static': async () => (await import('./elements')).authoredElements({ static: true }),
  'kit-auto': async () => (await import('./elements')).automaticElements({}),
  'kit-auto-static': async () => (await import('./elements')).automaticElements({ static: true }),
} satisfies Record<string, () => Promise<Setup>>;

export type SetupName = keyof typeof SETUPS;

export const SETUPS_ON_WEBGPU: SetupName[] = ['meshlets'];
