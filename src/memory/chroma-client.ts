import type { ChromaClient } from "chromadb";
import { CouncilError } from "../domain/errors.js";

const TIMEOUT_MS = 5000;
/** How long a server that hung is left alone, so that a batch does not wait on it for every ticker. */
const REST_MS = 60_000;

export function parseChromaUrl(text: string): URL {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return new URL(text);
  throw new CouncilError("BAD_OPTION", "Chroma's URL must be like http://localhost:8000.");
}

/** Chroma's client, on our `fetch` and with a timeout. A password in the URL is sent as basic authentication. */
export async function chromaClient(url: URL, send: typeof fetch): Promise<ChromaClient> {
  const { ChromaClient } = await import("chromadb");
  const login = decodeURIComponent(`${url.username}:${url.password}`);
  const client = new ChromaClient({
    tenant: url.searchParams.get("tenant") ?? "default_tenant",
    database: url.searchParams.get("database") ?? "default_database",
    headers: login === ":" ? {} : { authorization: `Basic ${Buffer.from(login).toString("base64")}` },
  });

  let restUntil = 0;
  async function request(asked: Request): Promise<Response> {
    if (Date.now() < restUntil) throw new Error("Chroma did not answer");
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const { method, headers } = asked;
    const body = (await asked.text()) || undefined;
    const response = await send(asked.url, { method, headers, body, signal }).catch(() => {
      if (signal.aborted) restUntil = Date.now() + REST_MS;
      throw new Error("Chroma did not answer");
    });
    if (response.ok) return response;
    await response.body?.cancel();
    throw new Error(`Chroma answered with status ${response.status}`);
  }

  // The constructor takes neither a `fetch` nor a path, but the HTTP client inside it does.
  const { apiClient } = client as unknown as { apiClient: { setConfig(config: object): void } };
  apiClient.setConfig({ fetch: request, baseUrl: `${url.origin}${url.pathname.replace(/\/$/, "")}` });
  return client;
}
