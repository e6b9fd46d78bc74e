import { jsonIn } from "../domain/text.js";
import { ENGINE_VERSION } from "../domain/version.js";
import { unlessAborted } from "../domain/waiting.js";
import { dispatcher } from "./dispatcher.js";
import { connectionFailure, HttpFailure } from "./failure.js";

/** The largest companies' SEC facts are about a quarter of this. */
const MAX_BYTES = 40_000_000;
const USER_AGENT = `Mozilla/5.0 (compatible; stock-council/${ENGINE_VERSION})`;

export interface HttpReply {
  ok: boolean;
  status: number;
  headers: Headers;
  text: string;
}

export interface SendOptions extends RequestInit {
  /** The global one by default. Another sees to its own proxy and limits. */
  fetch?: typeof fetch;
  /** For the whole exchange. Without it, only the signal ends the wait. */
  timeoutMs?: number;
  /** The status is the whole answer, so the body is not waited for. */
  statusOnly?: boolean;
}

async function textOf({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > MAX_BYTES) throw new HttpFailure("invalid", `the reply is over ${MAX_BYTES / 1e6} MB`);
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

/**
 * Makes one request: the only call of `fetch` that there is. It gives a reply of any status, and throws the
 * signal's reason or an `HttpFailure`. A redirect is followed only if asked, since it can carry a key to another host.
 */
export async function send(url: string, options: SendOptions): Promise<HttpReply> {
  const { fetch = globalThis.fetch, timeoutMs, statusOnly, signal, ...init } = options;
  const controller = new AbortController();
  const abort = (): void => controller.abort(signal?.reason);
  const timer =
    timeoutMs &&
    setTimeout(
      () => controller.abort(new HttpFailure("silent", `no answer in ${timeoutMs / 1000} s`)),
      timeoutMs,
    );
  signal?.addEventListener("abort", abort);

  async function exchange(): Promise<HttpReply> {
    signal?.throwIfAborted();
    // `Headers` loads Node's `fetch`, and with it the global dispatcher.
    const sent = { "user-agent": USER_AGENT, ...Object.fromEntries(new Headers(init.headers)) };
    const response = await fetch(url, {
      redirect: "manual",
      ...(fetch === globalThis.fetch && { dispatcher: await dispatcher() }),
      ...init,
      headers: sent,
      signal: controller.signal,
    });
    const { ok, status, headers, body } = response;
    if (statusOnly) await body?.cancel().catch(() => {});
    return { ok, status, headers, text: statusOnly ? "" : await textOf(response) };
  }

  try {
    return await unlessAborted(exchange(), controller.signal);
  } catch (error) {
    signal?.throwIfAborted();
    throw error instanceof HttpFailure ? error : connectionFailure(error);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}

/** The parts of a request that posts JSON. */
export function postingJson(body: unknown, headers?: Record<string, string>): RequestInit {
  return {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: JSON.stringify(body),
  };
}

/** The wait that a `Retry-After` header asks for, in seconds or as a date. */
export function retryAfterMs(value: string | null | undefined): number | undefined {
  if (!value) return undefined;
  const delay = /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return delay >= 0 ? delay : undefined;
}

const WEB_PAGE = /^\s*(<!--.*?-->\s*)?<(!doctype html|html|head|body)\b/is;

/** A web page or an empty body comes from a proxy or a failing server, whatever its status. */
export function checkIsData(text: string, acceptsPages = false): void {
  if (!text.trim()) throw new HttpFailure("invalid", "its reply was empty");
  if (!acceptsPages && WEB_PAGE.test(text)) throw new HttpFailure("invalid", "it sent a web page, not data");
}

/** Undefined for the service's own 404. */
export function readJson({ status, text }: Pick<HttpReply, "status" | "text">): unknown {
  checkIsData(text);
  if (status === 404) return undefined;
  const value = jsonIn(text);
  if (value === undefined) throw new HttpFailure("invalid", "the reply is not JSON");
  return value;
}
