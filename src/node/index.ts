export { build, type BuildOptions } from '../cli/build';
export type { BuildReport } from '../cli/report';
