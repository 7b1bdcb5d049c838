/** Like the global `fetch`. It is given absolute URLs, and must pass `init` on. */
export type FetchFunction = (url: string, init: RequestInit) => Promise<Response>;

export interface RequestOptions {
  /** The URL that the app named. Its query and the app's `fetch` serve its origin alone. */
  src: string;
  fetch?: FetchFunction;
  signal: AbortSignal;
}

const GLTF_NAME = /\.gl(b|tf)$/i;

/** Every request of the kit. It is apart from the loader, so that a model can be on its way while that is imported. */
export async function request(url: string, { src, fetch: appFetch, signal }: RequestOptions): Promise<Response> {
  const [target, home] = [url, src].map((each) => new URL(each, document.baseURI));
  if (!haveSameOrigin(target, home)) return fetch(target.href, { signal });
  // A cached index may name tiles that a later build has deleted.
  const mayBeIndex = target.href === home.href && !GLTF_NAME.test(home.pathname);
  const init: RequestInit = { signal, cache: mayBeIndex ? 'no-cache' : 'default' };
  addQuery(target, home);
  return appFetch ? requestWithCredentials(target, init, appFetch) : fetch(target.href, init);
}

/**
 * A browser takes all headers but `Authorization` along a redirect, and does not tell beforehand where one leads. So a
 * redirect that anyone is given is followed without the app's `fetch`.
 */
async function requestWithCredentials(url: URL, init: RequestInit, appFetch: FetchFunction): Promise<Response> {
  const unfollowed: RequestInit = { ...init, redirect: 'manual' };
  const answer = await appFetch(url.href, unfollowed);
  if (!isRedirect(answer)) return answer;
  const isPublic = await fetch(url.href, unfollowed).then(isRedirect, () => false);
  const followed = isPublic && (await fetch(url.href, init));
  return followed && !haveSameOrigin(new URL(followed.url), url) ? followed : appFetch(url.href, init);
}

function isRedirect({ type }: Response): boolean {
  return type === 'opaqueredirect';
}

/** The parameters are copied as written, since a signature may not survive being encoded again. */
function addQuery(target: URL, home: URL): void {
  const isMissing = (pair: string): boolean => !target.searchParams.has([...new URLSearchParams(pair).keys()][0]);
  const pairs = [target.search.slice(1), ...home.search.slice(1).split('&').filter(isMissing)];
  target.search = pairs.filter(Boolean).join('&');
}

/** Not by `origin`, which is one for all URLs of schemes such as ipfs:. A URL that holds or names its own bytes has none. */
export function haveSameOrigin(first: URL, second: URL): boolean {
  return first.protocol === second.protocol && first.host === second.host && !/^(data|blob):/.test(first.protocol);
}
