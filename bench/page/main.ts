import { drawReferences, runSetup } from './run-setup';

const bench = {
  runSetup,
  drawReferences,
  reportModel: async (file: string) => (await import('../models/report-model')).reportModel(file),
};

declare global {
  interface Window {
    /** What the command calls in the page. */
    bench: typeof bench;
  }
}

window.bench = bench;
