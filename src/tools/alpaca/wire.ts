import { z } from "zod";
import { roundToTick } from "../../domain/account/ticks.js";

/** Money and quantities come as decimal text. */
const decimal = z
  .string()
  .regex(/^-?\d+(\.\d+)?$/)
  .transform(Number);
const maybeDecimal = decimal.nullish().transform((value) => value ?? undefined);
const time = z.string().transform(Date.parse).pipe(z.number());
/** Alpaca's `BRK.B` is our `BRK-B`. */
const symbol = z.string().transform((text) => text.replace(".", "-"));

const legSchema = z.object({
  id: z.string().regex(/^[\w-]+$/),
  client_order_id: z.string(),
  // An order for several options has neither.
  symbol: symbol.catch(""),
  side: z.enum(["buy", "sell"]).catch("buy"),
  asset_class: z.string().default("us_equity"),
  type: z.string(),
  status: z.string(),
  qty: maybeDecimal,
  notional: maybeDecimal,
  filled_qty: decimal,
  filled_avg_price: maybeDecimal,
  limit_price: maybeDecimal,
  stop_price: maybeDecimal,
  submitted_at: time,
  updated_at: time.nullish(),
  filled_at: time.nullish(),
  expires_at: time.nullish(),
});

export const alpacaOrderSchema = legSchema.extend({
  legs: z
    .array(legSchema)
    .nullish()
    .transform((legs) => legs ?? []),
});

export const alpacaPositionSchema = z.object({
  symbol,
  asset_class: z.string(),
  qty: decimal,
  avg_entry_price: decimal,
  current_price: maybeDecimal,
});

const flag = z.boolean().optional();
export const alpacaAccountSchema = z
  .object({
    ...{ id: z.string(), currency: z.literal("USD"), cash: decimal },
    ...{ trading_blocked: flag, account_blocked: flag, trade_suspended_by_user: flag },
  })
  .transform(({ id, cash, currency: _, ...blocks }) => ({
    id,
    cash,
    isBlocked: Object.values(blocks).includes(true),
  }));

export type Leg = z.infer<typeof legSchema>;
/** An order, with the stop and target that hang on it. */
export type AlpacaOrder = z.infer<typeof alpacaOrderSchema>;
export type AlpacaPosition = z.infer<typeof alpacaPositionSchema>;

const FINAL = ["filled", "canceled", "expired", "rejected", "replaced"];

/** A status that is not known counts as open. */
export const isOpen = ({ status }: Leg): boolean => !FINAL.includes(status);
export const openParts = (order: AlpacaOrder): Leg[] => [order, ...order.legs].filter(isOpen);
export const unfilled = ({ qty = 0, filled_qty }: Leg): number => qty - filled_qty;

/** A price that Alpaca accepts. */
export const onTick = (price: number, rounding?: "up" | "down"): number =>
  roundToTick(price, { symbol: "", quotedIn: "USD" }, rounding);

export interface OrderRequest extends Record<string, unknown> {
  client_order_id: string;
}

interface Terms {
  id: string;
  symbol: string;
  shares: number;
  limit?: number;
  stop?: number;
}

const requestFor = ({ id, symbol, shares }: Terms) => ({
  client_order_id: id,
  symbol: symbol.replace("-", "."),
  qty: shares.toFixed(9).replace(/\.?0+$/, ""),
  time_in_force: Number.isInteger(shares) ? "gtc" : "day",
});

/** A purchase at a limit, whose stop and target wake when it has been filled. */
export function purchaseRequest(terms: Required<Terms> & { target: number }): OrderRequest {
  return {
    ...requestFor(terms),
    side: "buy",
    type: "limit",
    limit_price: String(onTick(terms.limit, "down")),
    order_class: "bracket",
    take_profit: { limit_price: String(onTick(terms.target)) },
    stop_loss: { stop_price: String(onTick(terms.stop)) },
  };
}

/** A sale at its limit or its stop, whichever comes first, or at the market if it has neither. */
export function saleRequest(terms: Terms): OrderRequest {
  const [limit_price, stop_price] = [terms.limit, terms.stop].map((price) => price && String(onTick(price)));
  // With this intent, Alpaca refuses a sale that would open a short.
  const sale = { ...requestFor(terms), side: "sell", position_intent: "sell_to_close" };
  const legs = { take_profit: { limit_price }, stop_loss: { stop_price } };
  if (limit_price && stop_price) return { ...sale, type: "limit", order_class: "oco", ...legs };
  if (limit_price) return { ...sale, type: "limit", limit_price };
  return stop_price ? { ...sale, type: "stop", stop_price } : { ...sale, type: "market" };
}
