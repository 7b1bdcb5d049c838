/** Calls that wait for the driver's shader compiler, which every set-up has to. */
const COMPILER_WAITS = ['getProgramParameter', 'getProgramInfoLog', 'getShaderInfoLog'] as const;

const nextTask = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));

/** Watches the main thread. Browsers report only tasks of 50 ms or more. */
export class LongTasks {
  private tasks: PerformanceEntry[] = [];
  private readonly waits: { startMs: number; ms: number }[] = [];
  private readonly observer = new PerformanceObserver((list) => this.tasks.push(...list.getEntries()));

  constructor(gl?: WebGL2RenderingContext) {
    this.observer.observe({ type: 'longtask' });
    if (gl) for (const name of COMPILER_WAITS) this.timeCalls(gl, name);
  }

  /** The longest task since the last call, less its waits for the shader compiler; 0 if none was long. */
  async takeLongestMs(): Promise<number> {
    await nextTask();
    const tasks = [...this.tasks, ...this.observer.takeRecords()];
    this.tasks = [];
    const ownMs = ({ startTime, duration }: PerformanceEntry): number =>
      this.waits
        .filter(({ startMs }) => startMs >= startTime && startMs <= startTime + duration)
        .reduce((left, { ms }) => left - ms, duration);
    return Math.max(0, ...tasks.map(ownMs));
  }

  private timeCalls(gl: WebGL2RenderingContext, name: (typeof COMPILER_WAITS)[number]): void {
    const call = gl[name].bind(gl) as (...args: unknown[]) => never;
    gl[name] = (...args: unknown[]) => {
      const startMs = performance.now();
      const result = call(...args);
      this.waits.push({ startMs, ms: performance.now() - startMs });
      return result;
    };
  }
}
