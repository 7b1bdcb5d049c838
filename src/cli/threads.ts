import { extname } from 'node:path';
import { Piscina } from 'piscina';

/** A file at the limit needs more than Node's default. */
const MOST_HEAP_MB = 8192;
/** Jobs go through many large arrays, and with Node's default the collector takes a twentieth of their time. */
const YOUNG_HEAP_MB = 192;

/** Threads that run the default export of a module, named from this folder. `started` of them start at once. */
export function createPool<Task, Result>(module: string, threads: number, started: number): Piscina<Task, Result> {
  const extension = extname(import.meta.url);
  return new Piscina({
    filename: new URL(module + extension, import.meta.url).href,
    minThreads: started,
    maxThreads: threads,
    idleTimeout: 10_000,
    resourceLimits: { maxOldGenerationSizeMb: MOST_HEAP_MB, maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
    // In the repository, the threads load TypeScript.
    execArgv:
      extension === '.ts'
        ? ['--import', new URL(/* @vite-ignore */ '../../scripts/register-tsx.mjs', import.meta.url).href]
        : [],
  });
}
