/** Like the global `fetch`. It is given absolute URLs, and must pass `init.signal` on. */
export type FetchFunction = (url: string, init: RequestInit) => Promise<Response>;

/** Apart from the rest of the loader, so that a model's file can be on its way while that is imported. */
export async function request(url: string, signal: AbortSignal, appFetch: FetchFunction = fetch): Promise<Response> {
  // An app's fetch adds tokens to URLs, which would spoil one that holds or names its own bytes.
  return (/^(data|blob):/.test(url) ? fetch : appFetch)(new URL(url, document.baseURI).href, { signal });
}
