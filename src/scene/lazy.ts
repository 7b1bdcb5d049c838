/** What a world does about the scripts that it fetches while it draws. */
export interface ScriptHost {
  /** It is not settled while any are on their way. */
  pendingScripts: number;
  redraw(): void;
  report(error: Error): void;
}

/** Something that the first frame can do without, so that its code is fetched only once it is wanted. */
export class Lazy<Thing> {
  loaded: Thing | null = null;
  private loading: Promise<Thing> | null = null;
  private isWanted = false;

  /** `loss` tells the app what goes amiss if the script cannot be fetched. */
  constructor(
    private readonly host: ScriptHost,
    private readonly loss: string,
    private readonly create: () => Promise<Thing>,
  ) {}

  /** For work that can wait for it, and that fails without it. */
  load(): Promise<Thing> {
    return (this.loading ??= this.create().then((thing) => (this.loaded = thing)));
  }

  /** For a frame, which cannot wait. Null until it has come; then `onLoad` is called, and the world is drawn again. */
  want(onLoad?: () => void): Thing | null {
    if (this.loaded) return this.loaded;
    if (onLoad) this.load().then(onLoad, () => {});
    if (!this.isWanted) void this.loadForHost();
    return null;
  }

  private async loadForHost(): Promise<void> {
    const { host } = this;
    this.isWanted = true;
    host.pendingScripts++;
    try {
      await this.load();
    } catch (cause) {
      host.report(new Error(`r3f-lod: ${this.loss}, as a script failed to load.`, { cause }));
    }
    host.pendingScripts--;
    host.redraw();
  }
}
