import type { Clock } from '../../core/clock';
import type { Views } from '../../render/views';
import type { Feeds } from '../../sources/feeds';
import type { ModelLoaderOptions, TilesetFile } from '../../sources/files/model-loader';
import { Streamer, type StreamListener } from '../../sources/streamed/streamer';
import { TileDecoder } from '../../sources/streamed/tile-decoder';
import { Tileset, type TilesetListener } from '../../sources/streamed/tileset';
import { Uploads } from '../../sources/streamed/uploads';
import type { OpenTileset } from './content';
import { TilesetContent, type TilesetHost } from './tileset-content';

const NO_WORKER =
  'tiles are decoded on the page, as no worker could start, or one was ended. If a content security policy forbids blob: workers, pass createWorker to <LODWorld>.';

/** What of a world streams its tilesets. */
export interface StreamingHost extends TilesetHost, StreamListener, Pick<TilesetListener, 'report'> {
  readonly options: ModelLoaderOptions & { createWorker?: () => Worker };
  readonly clock: Clock;
  readonly views: Views;
  readonly feeds: Feeds;
}

/** Puts together what streams a tileset into a world. All its tilesets share one streamer. */
export function openTileset(host: StreamingHost, file: TilesetFile, reopen: () => Promise<void>): OpenTileset {
  const { feeds, backend, options } = host;
  const streamer = [...feeds].find((feed) => feed instanceof Streamer) ?? createStreamer(host);
  const tileset = new Tileset(file, streamer, backend, options, { report: (...args) => host.report(...args), reopen });
  const opened: OpenTileset = {
    show: (component) => new TilesetContent(opened, tileset, component, host),
    dispose: () => tileset.dispose(),
  };
  return opened;
}

function createStreamer(host: StreamingHost): Streamer {
  const { views, clock, feeds, backend, options, notices } = host;
  const decoder = new TileDecoder(options, () => notices.warn(NO_WORKER));
  return new Streamer(views, clock, feeds, decoder, new Uploads(backend, () => views.camera), host);
}
