import type { Connection } from "./client.js";
import { parseReply } from "./reply.js";

/** A reply with an error's status, in the shape that the vendors' own clients throw. */
export class HttpFailure extends Error {
  constructor(
    readonly status: number,
    readonly headers: Headers,
    /** The body's `error`, where it has one. */
    readonly error: unknown,
  ) {
    super(`HTTP ${status}`);
  }
}

/** One JSON request to a provider. What it throws holds no key, since callbacks and traces see it. */
export async function post(
  connection: Connection,
  path: string,
  request: { headers: Record<string, string>; body: unknown; signal: AbortSignal | undefined },
): Promise<object> {
  const response = await (connection.fetch ?? fetch)(`${connection.baseUrl}${path}`, {
    method: "POST",
    headers: { "content-type": "application/json", ...request.headers },
    body: JSON.stringify(request.body),
    signal: request.signal,
    // A redirect would carry the key's header to another host.
    redirect: "manual",
  });
  const text = await response.text();
  const body = parseReply(response.ok ? text : withoutKey(text, connection.key));
  if (typeof body !== "object" || body === null) {
    throw new HttpFailure(response.ok ? 502 : response.status, response.headers, undefined);
  }
  const error = "error" in body ? body.error : undefined;
  if (response.ok && !error) return body;
  // OpenRouter reports a failure upstream with 200, and the real status in the body.
  const code = Number((error as { code?: unknown } | undefined)?.code);
  throw new HttpFailure(response.ok ? code || 502 : response.status, response.headers, error ?? body);
}

/** Text with this key, and anything shaped like a vendor's key, blanked. */
export function withoutKey(text: string, key: string | undefined): string {
  // Local servers take placeholders such as "x", which are no secret and occur in any text.
  const known = key && key.length >= 6 ? text.replaceAll(key, "[key]") : text;
  return known.replace(/\b(sk-[\w*-]{6,}|AIza[\w-]{10,})|(?<=(key=|token=|Bearer ))[\w.*-]+/g, "[key]");
}

/** How Gemini takes a key. */
export function geminiHeaders({ key }: Connection): Record<string, string> {
  return { "x-goog-api-key": key ?? "" };
}

/** How OpenAI and compatible servers take a key. */
export function bearerHeaders({ key }: Connection): Record<string, string> {
  return key ? { authorization: `Bearer ${key}` } : {};
}
