import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import sirv from 'sirv';

export const LOOPBACK = '127.0.0.1';
const MODEL_PATH = '/model';

/** Serves a page's folder at `/` and a model's at `/model/`, to this machine alone. */
export async function serve(pageFolder: string, modelFolder: string, port: number): Promise<Server> {
  // `dev` reads the disk for each request, so that a new build shows. It also lets hidden files through.
  const [page, model] = [pageFolder, modelFolder].map((folder) => sirv(folder, { dev: true, etag: true }));
  const server = createServer((request, response) => {
    const { url = '/', headers } = request;
    // Another site can point a name of its own at this address.
    const isLocal = /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(headers.host ?? '');
    if (!isLocal || /([/\\]|%2f|%5c)(\.|%2e)/i.test(url.split('?')[0])) return void response.writeHead(403).end();
    if (!url.startsWith(`${MODEL_PATH}/`)) return page(request, response);
    request.url = url.slice(MODEL_PATH.length);
    model(request, response);
  });
  await once(server.listen(port, LOOPBACK), 'listening');
  return server;
}
