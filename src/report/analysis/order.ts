import { skipOf } from "../../domain/agenda.js";
import type { Analysis } from "../../domain/analysis.js";
import type { Odds } from "../../domain/decision.js";
import { counted, formatPercent } from "../../domain/format.js";
import { conditionText } from "../../domain/position/wording.js";
import { spaced } from "../../domain/spelling.js";
import { sum } from "../../domain/statistics.js";
import { capitalised } from "../../domain/text.js";
import { valueRangeOf } from "../../domain/trading/range.js";
import { aside, panels, paragraph, section } from "../blocks.js";

import type { Block, Figure, Section, Text, Tone } from "../document.js";
import { claimBlocks } from "./seats.js";
import { amountOf, ticketPrice } from "./wording.js";

/** A limit that is not listed is named by its id. */
const LIMITS = new Map(
  Object.entries({
    manager: "the portfolio manager",
    conviction: "the cap for this conviction",
    volatility: "the cut for volatility",
    correlation: "the cut for correlation with the holdings",
    cash: "the free cash",
    position: "the cap on one company",
    sector: "the cap on its sector",
    country: "the cap on its country",
    turnover: "the cap on a day's turnover",
    lossAtStop: "the cap on the loss at the stop",
    holding: "the size of the holding",
    exit: "the exit that was reached",
    trim: "the caps",
    review: "the reviewer",
    guard: "a guard",
  }),
);

const TIMINGS = {
  now: "",
  "in stages": " Buy in stages.",
  "after results": " Wait for the results before buying.",
};

function noOrder({ decision, account, agenda }: Analysis): string {
  const skip = skipOf(agenda);
  if (skip === "noPurchase")
    return "No order. A purchase is ruled out, so the trader and the risk seats were not asked.";
  if (skip === "criticalFlag")
    return "No order. A red flag stopped it before the debate, and no shares are held.";
  if (account.heldShares) return `No order. The account holds ${counted(account.heldShares, "share")}.`;
  return decision.action === "SELL"
    ? "No order: no shares are held, so there is nothing to sell."
    : "No order.";
}

function oddsLine(
  { target, stop, up, down, expected, margin, drift, windows, thin }: Odds,
  days: number,
): Text {
  const share = (fraction: number): string => `${Math.round(fraction * 100)}%`;
  // The running total is rounded, so that the four add up to 100%.
  const upTo = (count: number): number => Math.round(100 * sum([target, stop, up, down].slice(0, count)));
  const part = (count: number): string => `${upTo(count) - upTo(count - 1)}%`;
  return [
    `Odds by chance alone: target first ${part(1)}, stop first ${part(2)}; neither in ${days} days, ${part(3)} with a gain and ${part(4)} with a loss. `,
    `That comes to ${formatPercent(expected)} ± ${formatPercent(margin)} after costs and fills past a level, before any edge that the council may have. `,
    {
      text: `It is no forecast: the levels were tried on its past prices, with their drift of ${share(drift)} a year taken out, `,
      tone: "muted",
    },
    { text: `in ${thin ? "only " : ""}${windows} separate windows.`, tone: thin ? "warn" : "muted" },
  ];
}

/** The ticket, then its size, risk and costs in the account's terms. */
export function orderBlocks(analysis: Analysis): Block[] {
  const { instrument, account } = analysis;
  const { order, plan, conditions = [] } = analysis.decision;
  if (!order) return [paragraph(noOrder(analysis))];
  const exit = (label: string, price: number | null, tone: Tone): Figure[] => {
    if (price === null) return [];
    const { value, note } = ticketPrice(price, instrument);
    const move = `${price > order.entry ? "+" : ""}${formatPercent(price / order.entry - 1)}`;
    return [{ label, value, note: note ? `${note}, ${move}` : move, tone }];
  };
  const figures = [
    { label: capitalised(order.side), value: counted(order.shares, "share") },
    { label: order.type === "limit" ? "Limit" : "At market, near", ...ticketPrice(order.entry, instrument) },
    ...exit("Stop", order.stop, "bad"),
    ...exit("Target", order.target, "good"),
  ];
  const money = (amount: number) => amountOf(amount, account.currency);
  const limit = LIMITS.get(order.limitedBy) ?? `the ${spaced(order.limitedBy)} limit`;
  const loss =
    order.lossAtStop === null
      ? ""
      : `Loss at the stop ${money(order.lossAtStop)} (${formatPercent(order.lossAtStop / account.capital)} of capital), with the costs of buying and selling. `;
  const range = valueRangeOf(analysis.facts);
  const items = [
    range && order.target !== null && order.target < range.low
      ? `The target is under our bear case: it must lie within the price band for ${analysis.decision.horizonDays} days, while our values have no date.`
      : "",
    `Worth ${money(order.allocation * account.capital)} (${formatPercent(order.allocation)} of capital), a size set by ${limit}.`,
    `${loss}This order's trading costs are ${money(order.costs)}.${order.side === "buy" && plan ? TIMINGS[plan.timing] : ""}`,
    analysis.odds ? oddsLine(analysis.odds, analysis.decision.horizonDays) : "",
    conditions.length ? `It rests on: ${conditions.map(conditionText).join("; ")}.` : "",
    order.unrounded
      ? { text: "The board lot is not known: round down to whole lots first.", tone: "warn" as const }
      : "",
  ];
  return [{ type: "figures", figures }, ...items.map(paragraph)];
}

/** The three risk seats' proposals, and the trader's plan that they sized. */
export function sizesSection({ decision, account, instrument, turns }: Analysis): Section {
  const sizes = decision.sizes.toSorted((a, b) => a.size - b.size);
  const { plan, order } = decision;
  const price = (level: number) => ticketPrice(level, instrument).value;
  const levels =
    plan &&
    `an entry at ${price(plan.entry)}, a stop at ${price(plan.stop)} and a target of ${price(plan.target)}`;
  return section(
    [0, 3].includes(sizes.length) ? "The three sizes" : "The risk seats' sizes",
    sizes.length > 0 &&
      order?.side !== "buy" &&
      paragraph(
        `No purchase is proposed. These sizes are for a possible one${levels ? `, with ${levels}` : ""}.`,
      ),
    panels(
      sizes.map(({ seat, size, lossAtStop }) => ({
        title: `${capitalised(seat)}: ${formatPercent(size)} of capital`,
        tone: "muted",
        blocks: [
          lossAtStop !== null && aside(`Loses ${amountOf(lossAtStop, account.currency)} at the stop`),
          ...turns
            .filter((turn) => turn.seat === seat)
            .slice(-1)
            .flatMap((turn) => claimBlocks(turn)),
        ],
      })),
    ),
  );
}
