import { onTestFinished } from 'vitest';
import { commands } from 'vitest/browser';
import type { LoggedRequest, ServerRules } from '../../../bench/streaming/server';
import type { TileRegion } from '../../../src/formats/tileset/format';
import { readIndex } from '../../../src/formats/tileset/read-index';
import type { FixtureName } from './write-fixture';

/** A real HTTP server with one of the fixtures or with none, for the length of a test. */
export class Host {
  private skippedRequests = 0;

  private constructor(
    readonly origin: string,
    /** Of the tileset. */
    readonly src: string,
  ) {}

  static async open(fixture: FixtureName | null, rules: ServerRules = {}): Promise<Host> {
    const origin = await commands.openHost(fixture, rules);
    onTestFinished(() => commands.closeHost(origin));
    return new Host(origin, `${origin}${/yard/i.test(fixture ?? 'yard') ? '/out' : ''}/tileset.json`);
  }

  /** For a host without a fixture. */
  async write(files: Record<string, string | Uint8Array>): Promise<this> {
    const plain = Object.entries(files).map(([path, file]) => [path, typeof file === 'string' ? file : [...file]]);
    await commands.writeHostFiles(this.origin, Object.fromEntries(plain));
    return this;
  }

  /** Makes the tileset at `src` with the command, and resolves with its warnings. */
  build(input: string, ...options: string[]): Promise<string[]> {
    return commands.buildOnHost(this.origin, input, options);
  }

  setRules(rules: ServerRules): Promise<void> {
    return commands.setHostRules(this.origin, rules);
  }

  /** Those since the last `forgetRequests`. */
  async requests(): Promise<LoggedRequest[]> {
    return (await commands.readHostLog(this.origin)).slice(this.skippedRequests);
  }

  async forgetRequests(): Promise<void> {
    this.skippedRequests += (await this.requests()).length;
  }

  /** The whole tree, with paths for URIs. Its requests are forgotten. */
  async readTree(): Promise<TileRegion> {
    const read = async (url: string): Promise<TileRegion> =>
      expand(readIndex(await (await fetch(url)).json(), (uri) => new URL(uri, url).pathname).root);
    const expand = async (region: TileRegion): Promise<TileRegion> =>
      region.index
        ? read(this.origin + region.index)
        : { ...region, children: await Promise.all(region.children.map(expand)) };
    const root = await read(this.src);
    await this.forgetRequests();
    return root;
  }
}

export function listRegions(region: TileRegion): TileRegion[] {
  return [region, ...region.children.flatMap(listRegions)];
}
