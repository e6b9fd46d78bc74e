import type { HttpRequest, Query } from "../../src/domain/contracts/source.js";
import { createHttp } from "../../src/tools/http.js";

/** A query whose `Http` answers with the reply whose key is part of the URL, throws it if it is an error, or gives a 404. */
export function vendorQuery(symbol: string, asOf: string, replies: Record<string, unknown>) {
  const requests: HttpRequest[] = [];
  const json = async (request: HttpRequest) => {
    requests.push(request);
    const reply = Object.entries(replies).find(([part]) => request.url.includes(part))?.[1];
    if (reply instanceof Error) throw reply;
    return reply;
  };
  const layer = createHttp();
  const query = {
    symbol,
    asOf,
    http: { json, remember: (key, load) => layer.for().remember(key, () => load({ json })) },
    profile: async () => undefined,
    signal: new AbortController().signal,
  };
  return { ...(query as unknown as Query), requests };
}
