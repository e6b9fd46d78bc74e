import type { Analysis } from "../../domain/analysis.js";
import type { Decision } from "../../domain/decision.js";
import { formatPercent } from "../../domain/format.js";
import { RISK_SEATS } from "../../domain/reports.js";
import { reportOf } from "../../domain/turns.js";
import type { Block, Figure, Section, Text, Tone } from "../document.js";
import { amountOf, capitalised, cited, counted, ticketPrice, wordsOf } from "./wording.js";

/** A limit that is not listed is named by its id. */
const LIMITS = new Map(
  Object.entries({
    manager: "the manager's proposal",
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
    review: "the reviewer",
  }),
);

const TIMINGS = {
  now: "",
  "in stages": " Buy in stages.",
  "after results": " Wait for the results before buying.",
};

/** The ticket, then its size, risk and costs in the account's terms. Nothing when there is no order. */
export function orderBlocks({ decision: { order, plan }, instrument, account }: Analysis): Block[] {
  if (!order) return [];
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
  const costs = money(order.costs);
  const text = [
    `${money(order.allocation * account.capital)}, or ${formatPercent(order.allocation)} of capital, `,
    `set by ${LIMITS.get(order.limitedBy) ?? `the ${wordsOf(order.limitedBy)} limit`}. `,
    order.lossAtStop === null
      ? `Costs ${costs}.`
      : `Loss at the stop ${money(order.lossAtStop)} (${formatPercent(order.lossAtStop / account.capital)} of capital); costs ${costs}.`,
    order.side === "buy" && plan ? TIMINGS[plan.timing] : "",
    order.unrounded ? " The board lot is not known: round down to whole lots before placing it." : "",
  ].join("");
  return [
    { type: "figures", figures },
    { type: "paragraph", text },
  ];
}

/** What code changed, without its reason. */
export function changeOf({ field, from, to }: Decision["overrides"][number]): string {
  if (field === "review") return "";
  return `${capitalised(wordsOf(field))} changed from ${from} to ${to}.`;
}

/** The three risk seats' proposals, and the trader's plan that they sized. */
export function sizesSection({ decision, account, instrument, turns }: Analysis): Section {
  const sizes = decision.sizes.toSorted((a, b) => a.size - b.size);
  const { plan, order } = decision;
  const reasons = (seat: string): Text => {
    const known = RISK_SEATS.find((name) => name === seat);
    return (known ? (reportOf(turns, known)?.reasons ?? []) : []).flatMap((claim) => [cited(claim), " "]);
  };
  const price = (level: number) => ticketPrice(level, instrument).value;
  const levels =
    plan &&
    `an entry at ${price(plan.entry)}, a stop at ${price(plan.stop)} and a target of ${price(plan.target)}`;
  return {
    title: "The three sizes",
    blocks: [
      sizes.length > 0 &&
        order?.side !== "buy" && {
          type: "paragraph",
          text: `No purchase is proposed. These are the sizes that one would have had${levels ? `, with ${levels}` : ""}.`,
        },
      {
        type: "panels",
        panels: sizes.map(({ seat, size, lossAtStop }) => ({
          title: `${capitalised(seat)}: ${formatPercent(size)} of capital`,
          blocks: [
            lossAtStop !== null && {
              type: "paragraph",
              text: { text: `Loses ${amountOf(lossAtStop, account.currency)} at the stop`, tone: "muted" },
            },
            { type: "paragraph", text: reasons(seat) },
          ],
        })),
      },
    ],
  };
}
