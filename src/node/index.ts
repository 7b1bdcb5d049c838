export { build, type BuildOptions } from '../cli/build';
export type { BuildReport } from '../cli/report';
export type { Settings as BuildSettings } from '../cli/settings';
export type { Fault } from '../cli/verify/findings';
export { verify, type VerifyOptions, type VerifyReport } from '../cli/verify/verify';
