import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { CouncilError } from "../../domain/errors.js";
import { jsonIn, plainText } from "../../domain/text.js";
import { failureOf, HttpFailure, redact } from "../../http/failure.js";
import { type HttpReply, postingJson, send } from "../../http/send.js";
import type { Env } from "../../options/variables.js";
import {
  type AlpacaOrder,
  alpacaAccountSchema,
  alpacaOrderSchema,
  type OrderRequest,
  openParts,
} from "./wire.js";

const PAPER = "https://paper-api.alpaca.markets";
const TIMEOUT_MS = 15_000;
/** Before each further try, and each further look at an order that is being cancelled. */
const WAITS_MS = [100, 400, 1500];
/** Alpaca counts requests by the minute. */
const MAX_WAIT_MS = 61_000;

const refusalSchema = z.object({ code: z.number(), message: z.string() });

export const alpacaFailure = (cause: string): CouncilError =>
  new CouncilError("SOURCE_UNAVAILABLE", `Alpaca failed: ${cause}.`);

/** Alpaca's paper API. It has no other address. */
export class AlpacaClient {
  private readonly keys: Record<string, string>;
  private readonly fetch?: typeof fetch;

  constructor(
    { env, fetch }: { env: Env; fetch?: typeof globalThis.fetch },
    private readonly signal?: AbortSignal,
  ) {
    // Alpaca's own clients read this, so whoever set it means to trade there.
    const host = env.APCA_API_BASE_URL?.trim().replace(/(\/v2)?\/?$/, "");
    if (host && host !== PAPER)
      throw new CouncilError(
        "BAD_OPTION",
        `Only paper trading is supported, and APCA_API_BASE_URL is not ${PAPER}. Unset it.`,
      );
    const [id, secret] = [env.APCA_API_KEY_ID?.trim(), env.APCA_API_SECRET_KEY?.trim()];
    if (!id || !secret)
      throw new CouncilError(
        "BAD_KEY",
        "Set APCA_API_KEY_ID and APCA_API_SECRET_KEY to the keys of an Alpaca paper account.",
      );
    this.keys = { "APCA-API-KEY-ID": id, "APCA-API-SECRET-KEY": secret };
    this.fetch = fetch;
  }

  /** Undefined where Alpaca itself says that there is no such thing. */
  async find<Value>(path: string, schema: z.ZodType<Value>): Promise<Value | undefined> {
    const reply = await this.persist(() => this.request(path, { headers: this.keys }));
    if (reply.status === 404 && this.refusalIn(reply)) return undefined;
    const parsed = schema.safeParse(reply.ok ? jsonIn(reply.text) : undefined);
    if (parsed.success) return parsed.data;
    throw alpacaFailure(
      reply.ok ? `its reply to ${path.split("?")[0]} cannot be read` : failureOf(reply.status).message,
    );
  }

  async get<Value>(path: string, schema: z.ZodType<Value>): Promise<Value> {
    const found = await this.find(path, schema);
    if (found === undefined) throw alpacaFailure(`it has no ${path}`);
    return found;
  }

  account(): Promise<z.infer<typeof alpacaAccountSchema>> {
    return this.get("account", alpacaAccountSchema);
  }

  async has(id: string): Promise<boolean> {
    const path = `orders:by_client_order_id?client_order_id=${encodeURIComponent(id)}`;
    return Boolean(await this.find(path, alpacaOrderSchema));
  }

  /** Gives the reason if the order is refused. After a lost reply it is looked up before it is sent again. */
  async place(order: OrderRequest): Promise<string | undefined> {
    const reply = await this.persist(async (attempt) =>
      attempt && (await this.has(order.client_order_id))
        ? undefined
        : this.request("orders", postingJson(order, this.keys)),
    );
    if (reply?.ok && alpacaOrderSchema.safeParse(jsonIn(reply.text)).success) return undefined;
    // A first copy may have arrived late, and be the cause of this refusal.
    if (!reply || (await this.has(order.client_order_id))) return undefined;
    const refusal = this.refusalIn(reply);
    if (!refusal) throw alpacaFailure(`its answer to an order cannot be read, HTTP ${reply.status}`);
    return `Alpaca refused it: ${refusal}`;
  }

  /** Cancels an order with its legs, and waits a little for them to end, since they hold its shares until then. */
  async cancel(order: AlpacaOrder): Promise<void> {
    for (const { id } of openParts(order))
      await this.persist(() => this.request(`orders/${id}`, { method: "DELETE", headers: this.keys }));
    for (const ms of WAITS_MS) {
      const now = await this.get(`orders/${order.id}?nested=true`, alpacaOrderSchema);
      if (!openParts(now).length) return;
      await sleep(ms, undefined, { signal: this.signal });
    }
  }

  private refusalIn(reply: HttpReply): string | undefined {
    const message = refusalSchema.safeParse(jsonIn(reply.text)).data?.message;
    const secrets = Object.values(this.keys).filter((key) => key.length >= 8);
    return message && plainText(redact(message, secrets), 200);
  }

  /** The shared transport is not used: it would post an order again unasked, and it drops the reason of a refusal. */
  private async request(path: string, init: RequestInit): Promise<HttpReply> {
    const { fetch, signal } = this;
    const reply = await send(`${PAPER}/v2/${path}`, { ...init, fetch, signal, timeoutMs: TIMEOUT_MS });
    if (reply.status === 401 || (reply.status === 403 && !this.refusalIn(reply)))
      throw new CouncilError(
        "BAD_KEY",
        "Alpaca did not accept APCA_API_KEY_ID and APCA_API_SECRET_KEY. They must be a paper account's.",
      );
    if (reply.status === 429) {
      const untilReset = Number(reply.headers.get("x-ratelimit-reset")) * 1000 - Date.now();
      await sleep(untilReset > 0 ? Math.min(untilReset, MAX_WAIT_MS) : 0, undefined, { signal });
    }
    const failure = failureOf(reply.status);
    if (failure.kind !== "refused") throw failure;
    return reply;
  }

  private async persist<Value>(work: (attempt: number) => Promise<Value>): Promise<Value> {
    for (let attempt = 0; ; attempt++) {
      try {
        return await work(attempt);
      } catch (error) {
        if (!(error instanceof HttpFailure)) throw error;
        if (attempt === WAITS_MS.length || error.kind === "unreachable") throw alpacaFailure(error.message);
        await sleep(WAITS_MS[attempt], undefined, { signal: this.signal });
      }
    }
  }
}
