import { z } from "zod";
import type { Http } from "../../domain/contracts/source.js";
import { dayOf } from "../../domain/dates.js";
import { ENGINE_VERSION } from "../../domain/version.js";
import { HttpFailure } from "../../http/failure.js";
import { postingJson, readJson } from "../../http/send.js";
import type { Credentials } from "./session.js";

export const source = "yahoo";
export const [QUERY_1, QUERY_2] = ["https://query1.finance.yahoo.com", "https://query2.finance.yahoo.com"];

const KINDS: Readonly<Record<string, string>> = { EQUITY: "share", ETF: "ETF", MUTUALFUND: "fund" };

/** Yahoo's instrument type in our words. */
export const instrumentKindOf = (type: string): string => KINDS[type.toUpperCase()] ?? type.toLowerCase();

export const today = (): string => dayOf(Date.now());

/** Caches what was read from a reply, which is far smaller than the reply. */
export function remembered<Value>(
  http: Http,
  what: string,
  freshForMs: number | ((value: Value) => number),
  load: (http: Http) => Promise<Value>,
): Promise<Value> {
  return http.remember(`yahoo ${ENGINE_VERSION} ${today()} ${what}`, async (shared) => {
    const value = await load(shared);
    return { value, freshForMs: typeof freshForMs === "number" ? freshForMs : freshForMs(value) };
  });
}

type Terms = Record<string, string>;

const refusalSchema = z.record(z.string(), z.object({ error: z.object({ code: z.string() }) }));

/** An endpoint's JSON, or undefined where Yahoo says that it has nothing. */
export async function getJson(http: Http, url: string, query: Terms, init?: RequestInit): Promise<unknown> {
  // A list of statements' lines is long enough with plain commas.
  const response = await http.fetch(`${url}?${new URLSearchParams(query)}`.replaceAll("%2C", ","), init);
  if (response.status !== 404) return readJson({ status: response.status, text: await response.text() });
  // Yahoo's 404 has its own error in it. Any other is a proxy's or a failing server's, and says nothing of the symbol.
  const refusal = refusalSchema.safeParse(await response.json().catch(() => undefined)).data;
  if (Object.keys(refusal ?? {}).length) return undefined;
  throw new HttpFailure("invalid", "unexpected reply, HTTP 404");
}

/** It belongs to the process, so that a new council need not ask for another. */
let session: Credentials | undefined;

/** As `getJson`, for an endpoint that wants Yahoo's cookie and crumb. A `body` is posted. */
export async function getInSession(http: Http, url: string, query: Terms, body?: object): Promise<unknown> {
  for (let attempt = 0; ; attempt++) {
    session ??= await remembered(http, "session", 0, async (shared) =>
      (await import("./session.js")).handshake(shared),
    );
    const used = session;
    const headers = { cookie: used.cookie };
    try {
      const init = body ? postingJson(body, headers) : { headers };
      return await getJson(http, url, { ...query, crumb: used.crumb }, init);
    } catch (error) {
      if (!(error instanceof HttpFailure && error.status === 401)) throw error;
      if (session === used) session = undefined;
      if (attempt > 0) throw new HttpFailure("refused", "its cookie was not accepted, HTTP 401", 401);
    }
  }
}
