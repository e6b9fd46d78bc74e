import type { Http, HttpRequest, Query, Source } from "../domain/contracts/source.js";

/** These take no query, and no job asks them. */
const LOOK_UPS: readonly PropertyKey[] = ["search", "listings", "screener"];

function divided(http: Http, workers: () => number): Http {
  const share = (request: HttpRequest): HttpRequest =>
    request.perMinute ? { ...request, perMinute: request.perMinute / workers() } : request;
  return {
    json: (request) => http.json(share(request)),
    text: (request) => http.text(share(request)),
    fetch: (url, init) => http.fetch(url, init),
    remember: (key, load) => http.remember(key, (shared) => load(divided(shared, workers))),
  };
}

/** The source with an equal share of each limit that it states, so that more workers do not multiply the limit. */
export function withShareOfLimits(source: Source, workers: () => number): Source {
  return new Proxy(Object.create(source), {
    get(_, name) {
      const member: unknown = Reflect.get(_, name);
      if (typeof member !== "function" || LOOK_UPS.includes(name)) return member;
      return (query: Query) => member.call(source, { ...query, http: divided(query.http, workers) });
    },
  });
}
