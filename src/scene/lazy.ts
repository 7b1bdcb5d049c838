/** What a world does about the scripts that it fetches while it draws. */
export interface ScriptHost {
  /** It is not settled while any are on their way. */
  pendingScripts: number;
  redraw(): void;
  report(error: Error): void;
}

/** `loss` tells the app what goes amiss without the script. */
export function explainScriptFailure(loss: string, cause: unknown): Error {
  return new Error(`r3f-lod: ${loss}, as a script failed to load. Check the network, and reload the page.`, { cause });
}

/** Something that the first frame can do without, so that its code is fetched only once it is wanted. */
export class Lazy<Thing> {
  loaded: Thing | null = null;
  /** True once a frame has wanted it in vain. */
  hasFailed = false;
  private loading: Promise<Thing> | null = null;
  private waiting: (() => void)[] | null = null;

  /** `create` may return the thing itself where its script is at hand. */
  constructor(
    private readonly host: ScriptHost,
    private readonly loss: string,
    private readonly create: () => Thing | Promise<Thing>,
  ) {}

  /** For work that can wait for it, and that fails without it. */
  load(): Promise<Thing> {
    if (this.loading) return this.loading;
    const made = this.create();
    if (!(made instanceof Promise)) this.loaded = made;
    return (this.loading = Promise.resolve(made).then((thing) => (this.loaded = thing)));
  }

  /** For a frame, which cannot wait. While this is null, `onEnd` is called when it comes or fails. */
  want(onEnd?: () => void): Thing | null {
    if (this.loaded || this.hasFailed) return this.loaded;
    if (!this.waiting) void this.loadForHost();
    if (onEnd && !this.loaded) this.waiting!.push(onEnd);
    return this.loaded;
  }

  private async loadForHost(): Promise<void> {
    const { host } = this;
    const loading = this.load();
    if (this.loaded) return;
    this.waiting = [];
    host.pendingScripts++;
    await loading.catch((cause: unknown) => {
      this.hasFailed = true;
      host.report(explainScriptFailure(this.loss, cause));
    });
    for (const onEnd of this.waiting.splice(0)) onEnd();
    host.pendingScripts--;
    host.redraw();
  }
}
