import type { ChromaClient, Collection, Where } from "chromadb";
import type { CaseFilter, Cases, Neighbour } from "../../domain/contracts/store.js";
import { refuseOption } from "../../domain/errors.js";
import { hashOf } from "../../domain/hash.js";
import { HttpFailure } from "../../http/failure.js";
import { send } from "../../http/send.js";
import type { Env } from "../../options/variables.js";
import { CANDIDATES, inTurn, mostAlikeFirst, passes, type Search } from "./search.js";
import type { Space } from "./space.js";

const PAGE = 250;
const TIMEOUT_MS = 5000;
/** How long a server that hung is left alone, so that a batch does not wait on it for every ticker. */
const REST_MS = 60_000;

export function parseChromaUrl(text: string): URL {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return new URL(text);
  refuseOption("Chroma's URL must be like http://localhost:8000.");
}

/** The environment, for Chroma Cloud's token, and the `fetch` to use. */
export interface ChromaAccess {
  env?: Env;
  fetch?: typeof fetch;
}

/** Chroma's client, on our `fetch` and with a timeout. A password in the URL is sent as basic authentication. */
export async function chromaClient(url: URL, { env = {}, fetch }: ChromaAccess): Promise<ChromaClient> {
  const { ChromaClient } = await import("chromadb");
  const login = decodeURIComponent(`${url.username}:${url.password}`);
  const token = env.CHROMA_API_KEY?.trim();
  if (token && /[^!-~]/.test(token)) throw new Error("CHROMA_API_KEY holds a character that no key has");
  // Given no names, the client asks the server which the token is for.
  const named = (what: string): string => url.searchParams.get(what) ?? (token ? "" : `default_${what}`);
  const client = new ChromaClient({
    tenant: named("tenant"),
    database: named("database"),
    headers: {
      ...(login !== ":" && { authorization: `Basic ${Buffer.from(login).toString("base64")}` }),
      ...(token && { "x-chroma-token": token }),
    },
  });

  let restUntil = 0;
  async function request(asked: Request): Promise<Response> {
    if (Date.now() < restUntil) throw new Error("Chroma did not answer");
    const { method, headers } = asked;
    const body = (await asked.text()) || undefined;
    // A redirect would take the token to any host.
    const redirect = token ? "manual" : "follow";
    const init = { method, headers, body, fetch, redirect, timeoutMs: TIMEOUT_MS } as const;
    const reply = await send(asked.url, init).catch((error: unknown) => {
      if (error instanceof HttpFailure && error.kind === "silent") restUntil = Date.now() + REST_MS;
      throw new Error("Chroma did not answer");
    });
    if (!reply.ok) throw new Error(`Chroma answered with status ${reply.status}`);
    return new Response(reply.text || null, reply);
  }

  // The constructor takes neither a `fetch` nor a path, but the HTTP client inside it does.
  const { apiClient } = client as unknown as { apiClient: { setConfig(config: object): void } };
  apiClient.setConfig({ fetch: request, baseUrl: `${url.origin}${url.pathname.replace(/\/$/, "")}` });
  // Its own lookup would also replace a database that was named.
  if (client.database && !client.tenant)
    Object.assign(client, { tenant: (await client.getUserIdentity()).tenant });
  return client;
}

/** Chroma compares only numbers. */
function dayNumber(day: string): number {
  return Number(day.replaceAll("-", "")) || 0;
}

function whereIn({ before, origins, except }: CaseFilter): Where {
  const day = { $lt: dayNumber(before) };
  return { $and: [{ day }, { origin: { $in: [...origins] } }, { symbol: { $nin: [...except] } }] };
}

/**
 * A collection always holds the store's first so many cases, so its count says where to go on from.
 * Nothing about it is noted in the store, and so a server that was down, wiped or swapped needs no repair.
 */
export function chromaIndex(
  cases: Cases,
  space: Space,
  url: URL,
  access: ChromaAccess,
): { search: Search; catchUp(): Promise<unknown> } {
  let client: ChromaClient | undefined;

  /** Adds what the collection lacks. False if it holds something else than the store's first cases. */
  async function extend(collection: Collection): Promise<boolean> {
    const held = await collection.count();
    if (held) {
      const [last] = await cases.list(held - 1, 1);
      if (!last || !(await collection.get({ ids: [last.id], include: [] })).ids.length) return false;
    }
    for (let count = held; ; ) {
      const page = await cases.list(count, PAGE);
      if (!page.length) return count === held || (await collection.count()) >= count;
      const vectors = await space.vectors(page.map((one) => one.situation));
      await collection.upsert({
        ids: page.map((one) => one.id),
        embeddings: vectors.map((vector) => Array.from(vector)),
        metadatas: page.map(({ id: _id, situation: _kept, ...one }) => ({
          ...one,
          day: dayNumber(one.asOf),
        })),
      });
      count += page.length;
    }
  }

  const current = inTurn(async () => {
    client ??= await chromaClient(url, access);
    const name = `stock-council-${hashOf([await cases.storeId(), await space.name()]).slice(0, 24)}`;
    const found = await client.getOrCreateCollection({ name, embeddingFunction: null });
    if (await extend(found)) return found;
    await client.deleteCollection({ name });
    const rebuilt = await client.getOrCreateCollection({ name, embeddingFunction: null });
    await extend(rebuilt);
    return rebuilt;
  });

  const search: Search = async (situation, filter) => {
    const collection = await current();
    const queryEmbeddings = (await space.vectors([situation])).map((vector) => Array.from(vector));
    const query = { queryEmbeddings, nResults: CANDIDATES };
    // A filter costs Chroma more than a search does, so it is used only when the nearest will not do.
    for (const where of [undefined, whereIn(filter)]) {
      const result = await collection.query({ ...query, where, include: ["metadatas", "distances"] });
      const rows = result.rows().flat();
      const found = rows
        .map(({ id, metadata, distance }) => ({ ...metadata, id, distance }) as Neighbour)
        .filter((one) => passes(one, filter));
      if (found.length || rows.length < CANDIDATES) return found.sort(mostAlikeFirst);
    }
    return [];
  };

  return { search, catchUp: current };
}
