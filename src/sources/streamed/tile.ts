/** Memory that one or more tiles need. It counts once, however many hold it. */
export interface Weight {
  bytes: number;
}

export interface TileContent {
  readonly weights: readonly Weight[];
  dispose(): void;
}

/** Why a tile is in memory, or should be. A lower need gives way to a higher one. */
export const Need = {
  none: 0,
  /** The camera may soon see it. */
  ahead: 1,
  /** It will be wanted once those that are wanted now have arrived. */
  next: 2,
  /** It is drawn until a better one has arrived. */
  shown: 3,
  wanted: 4,
  /** Without it there would be a hole. */
  cover: 5,
} as const;
export type Need = (typeof Need)[keyof typeof Need];

export interface TileRequest {
  signal: AbortSignal;
  /** May be called when the files are in, and only decoding is left. */
  onDownload(): void;
}

export interface TileSource<Content> {
  /** Rejects with an error that names the file. */
  load(request: TileRequest): Promise<Content>;
  report(error: Error): void;
}

/** Something that is loaded and freed as one: a level, a list of copies or a nested index. */
export class Tile<Content extends TileContent = TileContent> {
  content: Content | null = null;
  /** Set while it loads. */
  loading: AbortController | null = null;
  /** True while its files are on their way. */
  isDownloading = false;
  hasFailed = false;
  wasReported = false;
  /** These three are the cache's: the last plan that needed it, how much, and its error on screen. */
  neededIn = -1;
  need: Need = Need.none;
  urgency = 0;

  /** `weights` are what the index promises, until it has loaded. */
  constructor(
    public weights: readonly Weight[],
    readonly source: TileSource<Content>,
  ) {}
}
