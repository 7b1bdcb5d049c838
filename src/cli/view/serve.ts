import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import sirv from 'sirv';
import type { ServedModel } from './served-model';

export const LOOPBACK = '127.0.0.1';
const MODEL_PATH = '/model/';

/** Serves a page's folder at `/` and a model's files at `/model/`, to this machine alone. */
export async function serve(pageFolder: string, model: ServedModel, port: number): Promise<Server> {
  const page = sirv(pageFolder, { etag: true });
  const server = createServer(async (request, response) => {
    const [path] = request.url!.split('?');
    // Another site can point a name of its own at this address.
    if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(request.headers.host ?? ''))
      return void response.writeHead(403).end();
    if (!path.startsWith(MODEL_PATH)) return page(request, response);
    const bytes = await model.read(path.slice(MODEL_PATH.length)).catch(() => undefined);
    response.writeHead(bytes ? 200 : 404, { 'Content-Type': 'application/octet-stream', 'Cache-Control': 'no-store' });
    response.end(bytes);
  });
  await once(server.listen(port, LOOPBACK), 'listening');
  return server;
}
