import { setTimeout as sleep } from "node:timers/promises";
import { ENGINE_VERSION } from "../../domain/version.js";
import { unlessAborted } from "../../domain/waiting.js";
import { connectionFailure, failureOf, HttpFailure } from "./failure.js";

const TIMEOUT_MS = 10_000;
/** Before the second and third attempts, unless the server names a delay. */
const BACKOFF_MS = [250, 750];
const RECONNECT_MS = 50;
const MAX_DELAY_MS = 10_000;
const MAX_PAUSE_MS = 3_600_000;
/** The largest companies' SEC facts are about a quarter of this. */
const MAX_REPLY_BYTES = 40_000_000;
const USER_AGENT = `Mozilla/5.0 (compatible; stock-council/${ENGINE_VERSION})`;

export interface Reply {
  status: number;
  headers: Headers;
  text: string;
}

export interface Terms {
  signal?: AbortSignal;
  perMinute?: number;
  /** Fail at once rather than wait longer than this for a turn. */
  maxWaitMs?: number;
}

interface Host {
  /** When its latest requests began, oldest first. */
  starts: number[];
  pausedUntil: number;
}

/** A minute's limit as equal windows: of a second when it is high, else of up to 20 requests that may go together. */
function allowance(perMinute = 0): { burst: number; windowMs: number } {
  if (!(perMinute > 0)) return { burst: 0, windowMs: 0 };
  const windows = perMinute >= 300 ? 60 : perMinute < 1 ? perMinute : Math.ceil(perMinute / 20);
  return { burst: Math.floor(perMinute / windows), windowMs: 60_000 / windows };
}

async function readText(response: Response): Promise<string> {
  const decoder = new TextDecoder();
  let text = "";
  let bytes = 0;
  for await (const chunk of response.body ?? []) {
    bytes += chunk.length;
    if (bytes > MAX_REPLY_BYTES)
      throw new HttpFailure("invalid", `the reply is over ${MAX_REPLY_BYTES / 1e6} MB`);
    text += decoder.decode(chunk, { stream: true });
  }
  return text + decoder.decode();
}

function retryAfterMs(headers: Headers): number | undefined {
  const value = headers.get("retry-after");
  if (!value) return undefined;
  const delay = /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return delay >= 0 ? Math.min(delay, MAX_PAUSE_MS) : undefined;
}

/** Sends requests within each host's rate limit, and tries again where that can help. */
export class Transport {
  private readonly hosts = new Map<string, Host>();

  constructor(private readonly fetch?: typeof globalThis.fetch) {}

  /** Gives a reply whose status is under 400 or is 404, and otherwise throws an `HttpFailure`. */
  async send(url: string, init: RequestInit, terms: Terms): Promise<Reply> {
    const { signal } = terms;
    if (!URL.canParse(url)) throw new HttpFailure("invalid", "the address is not a URL");
    const name = new URL(url).host;
    const host = this.hosts.get(name) ?? { starts: [], pausedUntil: 0 };
    this.hosts.set(name, host);
    for (let attempt = 0; ; attempt++) {
      await this.takeTurn(host, terms);
      const reply = await this.attempt(url, init, signal).catch((error: unknown) => {
        if (attempt === 0 && error instanceof HttpFailure && error.kind === "dropped") return undefined;
        throw error;
      });
      if (!reply) {
        await sleep(RECONNECT_MS, undefined, { signal });
        continue;
      }
      if (reply.status < 400 || reply.status === 404) return reply;
      const failure = failureOf(reply.status);
      if (failure.kind === "refused") throw failure;
      const [asked, backoff] = [retryAfterMs(reply.headers), BACKOFF_MS[attempt]];
      if (asked !== undefined) host.pausedUntil = performance.now() + asked;
      if (backoff === undefined) throw failure;
      if (asked === undefined) await sleep(backoff * (1 + Math.random() / 4), undefined, { signal });
    }
  }

  private async takeTurn(host: Host, { signal, perMinute, maxWaitMs }: Terms): Promise<void> {
    const { burst, windowMs } = allowance(perMinute);
    for (;;) {
      signal?.throwIfAborted();
      const now = performance.now();
      const oldest = burst ? host.starts.at(-burst) : undefined;
      const [paused, paced] = [host.pausedUntil - now, oldest === undefined ? 0 : oldest + windowMs - now];
      if (paused > (maxWaitMs ?? MAX_DELAY_MS)) throw failureOf(429);
      if (maxWaitMs !== undefined && paced > maxWaitMs) {
        throw new HttpFailure("refused", `its limit of ${perMinute} requests a minute is reached`);
      }
      if (paused <= 0 && paced <= 0) {
        if (burst) host.starts = [...host.starts, now].slice(-burst);
        return;
      }
      await sleep(Math.ceil(Math.max(paused, paced)), undefined, { signal });
    }
  }

  private async attempt(url: string, init: RequestInit, signal?: AbortSignal): Promise<Reply> {
    const controller = new AbortController();
    const abort = (): void => controller.abort(signal?.reason);
    const timer = setTimeout(
      () => controller.abort(new HttpFailure("silent", `no answer in ${TIMEOUT_MS / 1000} s`)),
      TIMEOUT_MS,
    );
    signal?.addEventListener("abort", abort);
    const exchange = async (): Promise<Reply> => {
      signal?.throwIfAborted();
      const headers = new Headers(init.headers);
      if (!headers.has("user-agent")) headers.set("user-agent", USER_AGENT);
      const send = this.fetch ?? globalThis.fetch;
      const response = await send(url, {
        ...init,
        headers: Object.fromEntries(headers),
        signal: controller.signal,
      });
      return { status: response.status, headers: response.headers, text: await readText(response) };
    };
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
}
