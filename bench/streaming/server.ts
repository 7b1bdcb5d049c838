import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join, normalize } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** What the server does in place of sending a file whole. */
export type Fault = number | 'html' | 'drop' | 'garbage';

export interface ServerRules {
  delayMs?: number;
  /** For all requests together. */
  bytesPerSecond?: number;
  /** Every nth request fails, by turns with a 503 and a dropped connection. */
  failEvery?: number;
  /** By path: what its next requests get. The last stays if `isLasting`. */
  faults?: Record<string, { replies: Fault[]; isLasting?: boolean }>;
  /** By path: bodies in place of those on disk. */
  bodies?: Record<string, string>;
  /** By path: where it has moved to. */
  redirects?: Record<string, string>;
  /** Sends only an old `Last-Modified`, from which a browser takes it that a file stays fresh. */
  isCacheable?: boolean;
  /** A request without this query and this `Authorization` header gets a 403. */
  credentials?: { query: string; authorization: string };
}

export interface LoggedRequest {
  path: string;
  query: string;
  authorization: string | undefined;
  /** The `X-Api-Key` header, which unlike that one a browser takes along redirects. */
  apiKey?: string | string[];
  status: number;
  /** Sent so far. */
  bytes: number;
  /** Since 1970. The second is 0 unless the whole body was sent. */
  startedAtMs: number;
  endedAtMs: number;
}

const CHUNK_BYTES = 16_384;
const HEADERS = {
  'Access-Control-Allow-Origin': '*',
  'Access-Control-Allow-Headers': 'Authorization, X-Api-Key',
  'Access-Control-Max-Age': '600',
  'Timing-Allow-Origin': '*',
};

/** Serves a folder on loopback as a slow and faulty network would. */
export class TileHost {
  readonly log: LoggedRequest[] = [];
  private readonly server = createServer((request, response) => void this.answer(request, response));
  /** When the line will have carried all that it has been given. */
  private freeAtMs = 0;

  constructor(
    readonly folder: string,
    public rules: ServerRules = {},
  ) {}

  /** Resolves with its origin. */
  async listen(): Promise<string> {
    await new Promise<void>((resolve) => this.server.listen(0, '127.0.0.1', resolve));
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private async answer({ url, method, headers }: IncomingMessage, response: ServerResponse): Promise<void> {
    if (method === 'OPTIONS') return void response.writeHead(204, HEADERS).end();
    const { pathname: path, search } = new URL(url!, 'http://host');
    const { authorization } = headers;
    const entry = {
      path,
      query: search.slice(1),
      authorization,
      apiKey: headers['x-api-key'],
      status: 0,
      bytes: 0,
      startedAtMs: Date.now(),
      endedAtMs: 0,
    };
    const fault = this.findFault(entry, this.log.push(entry));
    await sleep(this.rules.delayMs ?? 0);
    const Location = !fault && this.rules.redirects?.[path];
    if (Location) return void response.writeHead((entry.status = 302), { ...HEADERS, Location }).end();
    const text = fault === 'html' ? '<!doctype html><title>Log in</title>' : this.rules.bodies?.[path];
    const body = text
      ? Buffer.from(text)
      : await readFile(join(this.folder, normalize(decodeURIComponent(path)))).catch(() => null);
    entry.status = typeof fault === 'number' ? fault : body ? 200 : 404;
    if (entry.status !== 200 || !body) return void response.writeHead(entry.status, HEADERS).end();
    if (fault === 'garbage') body.fill(0x55, body.length >> 2);
    const caching = this.rules.isCacheable
      ? { 'Last-Modified': new Date(0).toUTCString() }
      : { 'Cache-Control': 'no-store' };
    response.writeHead(200, { ...HEADERS, ...caching, 'Content-Length': body.length });
    await this.send(fault === 'drop' ? body.subarray(0, body.length >> 1) : body, response, entry);
    if (fault === 'drop') return void response.destroy();
    if (!response.destroyed) entry.endedAtMs = Date.now();
    response.end();
  }

  private findFault({ path, query, authorization }: LoggedRequest, count: number): Fault | undefined {
    const { credentials, faults, failEvery = Infinity } = this.rules;
    if (credentials && (query !== credentials.query || authorization !== credentials.authorization)) return 403;
    if (count % failEvery === 0) return count % (2 * failEvery) === 0 ? 'drop' : 503;
    const { replies, isLasting } = faults?.[path] ?? { replies: [] };
    return isLasting && replies.length === 1 ? replies[0] : replies.shift();
  }

  private async send(body: Buffer, response: ServerResponse, entry: LoggedRequest): Promise<void> {
    const { bytesPerSecond = Infinity } = this.rules;
    for (let at = 0; at < body.length && !response.destroyed; at += CHUNK_BYTES) {
      const chunk = body.subarray(at, at + CHUNK_BYTES);
      this.freeAtMs = Math.max(this.freeAtMs, performance.now() - 2) + (1000 * chunk.length) / bytesPerSecond;
      if (this.freeAtMs > performance.now()) await sleep(this.freeAtMs - performance.now());
      await new Promise((resolve) => response.write(chunk, resolve));
      entry.bytes += chunk.length;
    }
  }
}
