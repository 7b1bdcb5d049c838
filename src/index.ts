// First, or Node meets React Three Fiber's `require('three')` while three is still waiting to run.
import 'three';

export type { LODPartInfo } from './core/part-info';
export type { ForcedLevel, LODBudget, LODSettings } from './core/settings';
export { createLODStore, type LODState, type LODStats, type LODStore, type LODStreamingStats } from './core/store';
export { DitherFade, type DitherFadeProps } from './react/DitherFade';
export { Imposter, type ImposterProps } from './react/Imposter';
export { LODPart, type LODPartProps } from './react/LODPart';
export { LODWorld, type LODWorldProps } from './react/LODWorld';
export { ScreenLOD, type LODEvent, type ScreenLODProps } from './react/ScreenLOD';
export { useLOD } from './react/world-context';
export type { LODInstance, LODInstanceChange, LODInstances } from './world/handle/instance-input';
export type { LODGroup } from './world/handle/lod-group';
export type { LODModelInfo } from './world/handle/props';
export type { LODPartStyle, LODStyle } from './style/style';
export type { LODSwitch } from './world/switch-event';
