import { daysBetween } from "../dates.js";
import { formatNumber, formatPercent } from "../format.js";
import type { Policy } from "../policy/policy.js";
import { sum } from "../statistics.js";
import { type Lot, type PendingOrder, sharesOf } from "./account.js";
import { lossPerShare } from "./costs.js";
import type { Ledger, SizedOrder } from "./ledger.js";
import { tightest } from "./limits.js";
import type { Tradable, TradedBar } from "./step.js";
import { exact, roundToLots } from "./ticks.js";

/** A chased move is measured over this many sessions. */
export const CHASE_SESSIONS = 5;

/** An order that a strategy asks for. A sale with an `exit` protects the account, and no brake stops it. */
export interface Proposal extends Omit<PendingOrder, "id" | "after" | "waited"> {
  reason: string;
  /** It is a fund, whatever its source says. */
  fund?: boolean;
}

/** An order that was not given. `brake` is a stable id, such as `maxCycle`. */
export interface Dropped extends Pick<PendingOrder, "symbol" | "side" | "shares"> {
  brake: string;
  reason: string;
}

/** A listing as it stands on the day of a cycle. */
export interface Quote extends Pick<Tradable, "boardLot" | "costs" | "fund"> {
  /** The last few, oldest first: one more than a chased move spans. */
  sessions: readonly TradedBar[];
  close: number;
  /** Units of the account's currency for one of the listing's. */
  rate: number;
}

interface MarketState {
  date: string;
  quoteOf(symbol: string): Quote | undefined;
  policy: Policy;
  /** Why nothing may be bought, when a person or a missing price says so. */
  noPurchases?: string;
  /** With none, the cycle's sales at the market pay for its purchases, since both fill in one session. */
  broker?: { objection(order: PendingOrder): string | undefined };
}

export type Passed = Omit<SizedOrder, "id">;
export type Refusal = Pick<Dropped, "brake" | "reason">;

export const drawdownOf = ({ value, peak }: Ledger): number => (peak > 0 ? 1 - value.worth / peak : 0);

/** The cash that no waiting purchase may need. */
export function freeCash({ account, waiting }: Ledger, quoteOf: MarketState["quoteOf"]): number {
  const promised = waiting.map(({ side, symbol, shares, limit, budget }) => {
    const quote = quoteOf(symbol);
    if (side === "sell") return 0;
    if (!quote) return account.cash;
    return budget ?? shares * (limit ?? quote.close) * quote.rate * (1 + quote.costs.buy);
  });
  return Math.max(0, account.cash - sum(promised));
}

function againstNewRisk(
  ledger: Ledger,
  { policy: { brakes }, noPurchases }: MarketState,
): Refusal | undefined {
  const [fall, loss] = [exact(drawdownOf(ledger)), exact(1 - ledger.value.worth / ledger.baseline)];
  if (noPurchases) return { brake: "noPurchases", reason: noPurchases };
  if (fall > 0 && fall >= brakes.maxDrawdown) {
    const reason = `The account is ${formatPercent(fall)} below its peak, and nothing is bought from ${formatPercent(brakes.maxDrawdown)}.`;
    return { brake: "maxDrawdown", reason };
  }
  if (!(loss > 0 && loss >= brakes.maxDailyLoss)) return undefined;
  const reason = `The account lost ${formatPercent(loss)} on ${ledger.value.date}, and the daily limit is ${formatPercent(brakes.maxDailyLoss)}.`;
  return { brake: "maxDailyLoss", reason };
}

/** A verdict that stands would otherwise be bought again each day, whatever size its conviction allows. */
function againstAdding(
  { symbol, stop }: Proposal,
  { account }: Ledger,
  { date, policy }: MarketState,
): Refusal | undefined {
  const { minAddDays } = policy.brakes;
  const isRecent = (lot: Lot): boolean =>
    lot.symbol === symbol &&
    lot.stop !== undefined &&
    !!lot.bought &&
    daysBetween(lot.bought, date) < minAddDays;
  const bought = stop !== undefined && account.lots.findLast(isRecent)?.bought;
  if (!bought) return undefined;
  return {
    brake: "minAddDays",
    reason: `It was bought on ${bought}, and is not added to within ${minAddDays} days.`,
  };
}

function againstPurchase(order: Proposal, quote: Quote, { brakes }: Policy): Refusal | undefined {
  const [first, ...since] = quote.sessions;
  const rise =
    since.reduce((close, { split }) => close * split, quote.close) / (first?.close ?? quote.close) - 1;
  if (rise > brakes.maxChase) {
    const reason = `It rose ${formatPercent(rise)} in ${since.length} sessions, and more than ${formatPercent(brakes.maxChase)} is not chased.`;
    return { brake: "maxChase", reason };
  }
  const { limit: entry = quote.close, stop, target } = order;
  if (stop === undefined || target === undefined) return undefined;
  const rates = { ...quote.costs, purchaseTax: 0 };
  const ratio = -lossPerShare({ entry, stop: target }, rates) / lossPerShare({ entry, stop }, rates);
  if (stop < entry && ratio >= brakes.minRewardToRisk) return undefined;
  const reason = `After costs its reward is ${formatNumber(ratio)} times its risk, under the least of ${formatNumber(brakes.minRewardToRisk)}.`;
  return { brake: "minRewardToRisk", reason };
}

/** Holds a strategy's orders to the caps and brakes: exits first, then sales, then purchases in the order given. */
export function brake(
  proposals: readonly Proposal[],
  ledger: Ledger,
  situation: MarketState,
): { orders: Passed[]; dropped: Dropped[] } {
  const { date, quoteOf, policy, broker } = situation;
  const { brakes, sizing } = policy;
  const { account, waiting, recent, value } = ledger;
  const orders: Passed[] = [];
  const dropped: Dropped[] = [];
  const ordered = new Set([...waiting, ...recent].map(({ side, symbol }) => `${side} ${symbol}`));
  const barred = againstNewRisk(ledger, situation);
  let cash = freeCash(ledger, quoteOf);
  let bought = sum(recent.map(({ side, weight }) => (side === "buy" ? weight : 0)));

  /** The shares that no sale of this cycle, and no exit that waits, has a claim on. */
  function unsold(symbol: string): number {
    const sales = [...waiting.filter(({ exit }) => exit), ...orders].filter((one) => one.side === "sell");
    return exact(
      sharesOf(account.lots, symbol) - sum(sales.map((one) => (one.symbol === symbol ? one.shares : 0))),
    );
  }

  function capped(
    order: Proposal,
    { close, rate, costs, boardLot, fund }: Quote,
  ): Refusal & { shares: number } {
    const cap = (id: string, name: string, max: number, used = 0) => ({
      id,
      room: (max - used) * value.equity,
      rule: `The cap on ${name} is ${formatPercent(max)} of the account${used ? `, with ${formatPercent(used)} taken` : ""}.`,
    });
    const held = (sharesOf(account.lots, order.symbol) * close * rate) / value.equity;
    const { id, room, rule } = tightest([
      { id: "cash", room: cash / (1 + costs.buy), rule: "There is no more free cash." },
      cap("maxOrder", "one order", brakes.maxOrder),
      cap("maxCycle", "a cycle's purchases", brakes.maxCycle, bought),
      ...(fund || order.fund ? [] : [cap("maxPosition", "one company", sizing.maxPosition, held)]),
    ]);
    const most = Math.max(0, room / ((order.limit ?? close) * rate));
    const whole = boardLot && !order.fractions ? roundToLots(most, boardLot) : most;
    return { shares: order.shares <= most ? order.shares : whole, brake: id, reason: rule };
  }

  function judge(order: Proposal): Passed | Refusal {
    const { symbol, side, exit } = order;
    const quote = quoteOf(symbol);
    const sized = (shares: number, reason = order.reason): Passed => {
      const weight = (shares * (order.limit ?? quote?.close ?? 0) * (quote?.rate ?? 0)) / value.equity || 0;
      return { ...order, shares, price: quote?.close ?? 0, weight, reason };
    };
    const sellable = side === "sell" ? Math.min(order.shares, unsold(symbol)) : order.shares;
    if (!(sellable > 0)) return { brake: "shares", reason: "No shares are left to order." };
    if (side === "sell" && exit) return sized(sellable);
    if (ordered.has(`${side} ${symbol}`))
      return { brake: "repeat", reason: "An order in it has already been given." };
    const last = quote?.sessions.at(-1)?.date;
    if (!quote || !last || daysBetween(last, date) > brakes.maxPriceAgeDays) {
      const reason = last ? `Its last price, of ${last}, is stale.` : "It has no price or exchange rate.";
      return { brake: "maxPriceAgeDays", reason };
    }
    const refusal =
      side === "buy"
        ? (barred ?? againstAdding(order, ledger, situation) ?? againstPurchase(order, quote, policy))
        : undefined;
    if (refusal) return refusal;
    const { shares, ...cap } = side === "buy" ? capped(order, quote) : { shares: sellable };
    const cut = "brake" in cap && shares < order.shares ? cap : undefined;
    const passed = sized(
      shares,
      cut && `${order.reason} It is cut from ${formatNumber(order.shares)} shares. ${cut.reason}`,
    );
    const closes = side === "sell" && shares === unsold(symbol);
    if (!closes && !(shares > 0 && passed.weight >= brakes.minOrder)) {
      const reason = `It is under the deadband of ${formatPercent(brakes.minOrder)} of the account.`;
      return cut ?? { brake: "minOrder", reason };
    }
    const reason = broker?.objection(passed);
    if (reason) return { brake: "broker", reason };
    const amount = passed.weight * value.equity;
    if (side === "buy") [cash, bought] = [cash - amount * (1 + quote.costs.buy), bought + passed.weight];
    else if (!broker && order.limit === undefined) cash += amount * (1 - quote.costs.sell);
    return passed;
  }

  const turnOf = ({ side, exit }: Proposal): number => (side === "buy" ? 2 : exit ? 0 : 1);
  for (const proposal of proposals.toSorted((a, b) => turnOf(a) - turnOf(b))) {
    const { symbol, side, shares } = proposal;
    const result = judge(proposal);
    if ("brake" in result) dropped.push({ symbol, side, shares, ...result });
    else {
      orders.push(result);
      // What is being sold is not bought.
      ordered.add(`${side} ${symbol}`).add(`buy ${symbol}`);
    }
  }
  return { orders, dropped };
}
