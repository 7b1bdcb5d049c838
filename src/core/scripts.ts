/** `loss` tells the app what goes amiss without the script. */
export function explainScriptFailure(loss: string, cause: unknown): Error {
  return new Error(`r3f-lod: ${loss}, as a script failed to load. Check the network, and reload the page.`, { cause });
}

/** For work in a worker, whose failure is explained by whoever ordered it. */
export function failForScript(cause: unknown): never {
  throw new Error('a script failed to load. Check the network, and reload the page.', { cause });
}

/** Something that only some worlds need, so that its code is fetched once it is wanted. */
export interface Lazy<Thing> {
  readonly loaded: Thing | null;
  /** For work that can wait for it, and that fails without it. */
  load(): Promise<Thing>;
  /** For a frame, which cannot wait. While this is null, `onEnd` is called when it comes or fails. */
  want(onEnd?: () => void): Thing | null;
}

/** The scripts that a world fetches while it draws. */
export class Scripts {
  /** Those that a frame has wanted, and that are on their way. */
  pending = 0;

  constructor(
    private readonly onEnd: () => void,
    private readonly report: (error: Error) => void,
  ) {}

  lazy<Thing>(loss: string, create: () => Promise<Thing>): Lazy<Thing> {
    let loading: Promise<Thing> | undefined;
    let wanting: Promise<void> | undefined;
    let hasFailed = false;
    const fail = (cause: unknown): void => {
      hasFailed = true;
      this.report(explainScriptFailure(loss, cause));
    };
    const lazy = {
      loaded: null as Thing | null,
      load: () => (loading ??= create().then((thing) => (lazy.loaded = thing))),
      want: (onEnd?: () => void): Thing | null => {
        if (!lazy.loaded && !hasFailed) void this.waitFor((wanting ??= lazy.load().then(() => {}, fail)).then(onEnd));
        return lazy.loaded;
      },
    };
    return lazy;
  }

  private async waitFor(script: Promise<void>): Promise<void> {
    this.pending++;
    await script;
    this.pending--;
    this.onEnd();
  }
}
