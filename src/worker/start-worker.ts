import { releaseProxy, wrap, type Remote } from 'comlink';
import type { Builder } from './builder';

export interface BuildWorker {
  readonly builder: Remote<Builder>;
  /** Rejects when the worker cannot start, or dies. */
  readonly failure: Promise<never>;
  dismiss(): void;
}

export async function startWorker(createWorker?: () => Worker): Promise<BuildWorker> {
  const worker = createWorker?.() ?? new (await import('./index?worker&inline')).default();
  const failure = new Promise<never>((_resolve, reject) => {
    worker.addEventListener('error', ({ message = 'it could not start' }) => {
      const cure = 'If a content security policy forbids blob: workers, pass createWorker to <LODWorld>.';
      reject(new Error(`the worker failed (${message}). ${cure}`));
    });
  });
  failure.catch(() => {});
  const builder = wrap<Builder>(worker);
  const dismiss = (): void => {
    // Or comlink would keep a call that is never answered, and with it the task and its model.
    builder[releaseProxy]();
    worker.terminate();
  };
  return { builder, failure, dismiss };
}
