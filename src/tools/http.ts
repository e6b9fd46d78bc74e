import type { Http, HttpRequest } from "../domain/contracts/source.js";
import type { Cache } from "../domain/contracts/store.js";
import { DAY_MS } from "../domain/dates.js";
import { hashOf } from "../domain/hash.js";
import { jsonIn } from "../domain/text.js";
import { redact } from "../http/failure.js";
import { checkIsData, type HttpReply, postingJson, readJson } from "../http/send.js";
import { Transport } from "../http/transport.js";
import { type Loaded, Memo } from "./memo.js";

/** Characters of replies kept in memory: a few for live runs, more for runs that revisit them day after day. */
const RECENT_CHARS = 2_000_000;
const REVISITED_CHARS = 48_000_000;
/** Fresh runs this close together are one batch. */
export const BATCH_MS = 300_000;
/** What an entry costs however small its value. */
const ENTRY_CHARS = 500;
const MAX_LIFETIME_MS = 365 * DAY_MS;

export interface HttpOptions {
  /** The global one by default. */
  fetch?: typeof fetch;
  cache?: Cache;
  /** Keys, which are kept out of errors and cache keys. */
  secrets?: readonly string[];
}

export interface HttpScope {
  signal?: AbortSignal;
  /** Bypass what was cached before. */
  fresh?: boolean;
  /** The same replies will be wanted for other days, as in a backtest. */
  revisited?: boolean;
  /** Fail at once when a rate limit would hold a request for longer. */
  maxWaitMs?: number;
  /** Collects the keys of the replies that were given, for `forget`. */
  given?: Set<string>;
}

/** The state that all runs of a council share; `for` gives one run its view of it. */
export interface HttpLayer {
  for(scope?: HttpScope): Http;
  /** Drops replies that turned out not to be usable, so that they are asked for again. */
  forget(keys: Iterable<string>): Promise<void>;
}

function restore<Value>(text = ""): Loaded<Value> | undefined {
  const { until, value } = Object(text && jsonIn(text));
  const freshForMs = until - Date.now();
  return freshForMs > 0 ? { value, freshForMs, size: text.length + ENTRY_CHARS } : undefined;
}

/** Undefined for the service's own 404. */
function readPlain({ status, text }: HttpReply, { headers }: HttpRequest): string | undefined {
  checkIsData(text, new Headers(headers).get("accept")?.includes("html"));
  return status === 404 ? undefined : text;
}

/** The one way out for every source: timeouts, backoff, rate limits, shared requests and caches. */
export function createHttp({ fetch, cache, secrets = [] }: HttpOptions = {}): HttpLayer {
  const transport = new Transport(fetch);
  const recent = new Memo(RECENT_CHARS);
  const longTerm = new Memo(REVISITED_CHARS, BATCH_MS, recent.flights);

  // A reply can echo the key that asked for it. A very short key would match innocent text.
  const echoes = secrets.filter((secret) => secret.length >= 8);

  async function cached<Value>(
    name: string,
    scope: HttpScope,
    load: (signal: AbortSignal) => Promise<{ value: Value; freshForMs: number }>,
  ): Promise<Value> {
    const key = `source:${hashOf(redact(name, echoes))}`;
    const memo = scope.revisited ? longTerm : recent;
    const given = await memo.get(key, scope, async (signal) => {
      const stored = scope.fresh ? undefined : restore<Value>(await cache?.get(key));
      if (stored) return stored;
      const { value, freshForMs } = await load(signal);
      if (!(freshForMs > 0)) return { value, freshForMs: 0, size: 0 };
      const lifetime = Math.ceil(Math.min(freshForMs, MAX_LIFETIME_MS));
      const text = JSON.stringify({ until: Date.now() + lifetime, value });
      await cache?.set(key, redact(text, echoes), lifetime);
      return { value, freshForMs, size: text.length + ENTRY_CHARS };
    });
    scope.given?.add(key);
    return given;
  }

  function request<Value>(
    asked: HttpRequest,
    scope: HttpScope,
    format: string,
    read: (reply: HttpReply, request: HttpRequest) => Value,
  ): Promise<Value> {
    const { url, headers, perMinute, timeoutMs, freshForMs = 0 } = asked;
    const init: RequestInit = asked.body === undefined ? { headers } : postingJson(asked.body, headers);
    return cached(`${format} ${url} ${init.body ?? ""}`, scope, async (signal) => ({
      value: read(await transport.send(url, init, { ...scope, signal, perMinute, timeoutMs }), asked),
      freshForMs,
    }));
  }

  const view = (scope: HttpScope = {}): Http => ({
    json: (asked) => request(asked, scope, "json", readJson),
    text: (asked) => request(asked, scope, "text", readPlain),
    remember: (key, load) => cached(key, scope, (signal) => load(view({ ...scope, signal }))),
    fetch: async (url, init = {}) => {
      const { status, headers, text } = await transport.send(url, init, scope);
      return new Response(text || null, { status, headers });
    },
  });

  async function forget(keys: Iterable<string>): Promise<void> {
    for (const key of keys) {
      recent.drop(key);
      longTerm.drop(key);
      await cache?.set(key, "", 1);
    }
  }

  return { for: view, forget };
}
