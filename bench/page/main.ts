import type { TwinRequest } from '../twin/run-twin';
import { drawReferences, runSetup } from './run-setup';

const bench = {
  runSetup,
  drawReferences,
  reportModel: async (file: string) => (await import('../models/report-model')).reportModel(file),
  runTwin: async (request: TwinRequest) => (await import('../twin/run-twin')).runTwin(request),
};

declare global {
  interface Window {
    /** What the command calls in the page. */
    bench: typeof bench;
  }
}

window.bench = bench;
