import { tradesIn } from "../../../domain/account/account.js";
import { costRates } from "../../../domain/account/costs.js";
import { ledgerOf, placed, settle } from "../../../domain/account/ledger.js";
import { exact } from "../../../domain/account/ticks.js";
import { STALE_DAYS } from "../../../domain/bars/history.js";
import { daysBetween } from "../../../domain/dates.js";
import type { Policy } from "../../../domain/policy/policy.js";
import { sessionsOf } from "../../../domain/simulation/market.js";
import type { PriceHistory } from "../../../domain/snapshot/prices.js";
import type { Ending, Idea, IdeaChange } from "../../ideas.js";
import { isLackOfData } from "../../market.js";
import type { Setting } from "../../strategy.js";

/** Large enough that no cent shows in the gain. */
const STAKE = 1e9;

/** What is remembered of an idea until its paper trade ends. It is bought at the first open `after` its cycle. */
export interface Paper extends Pick<Idea, "id" | "symbol" | "date" | "stop" | "target" | "until"> {
  after: string;
}

/** Trades an idea in an account of its own, by the steps that a book takes. Nothing while it is still held. */
function onPaper({ date, ...paper }: Paper, history: PriceHistory, policy: Policy): Ending | undefined {
  const { symbol } = paper;
  const sessions = sessionsOf(history, date).filter((session) => session.date > date);
  const bars = new Map(sessions.map((session) => [session.date, session]));
  const listing = { symbol, bars, boardLot: 0, costs: costRates(symbol, policy), rateOn: () => 1 };
  const order = { ...paper, side: "buy" as const, shares: STAKE ** 2, price: 0, weight: 1, reason: "" };
  const start = placed(ledgerOf({ cash: STAKE, decimals: 2, lots: [] }), [order]);
  const { ledger, movements } = settle(start, [...bars.keys()], new Map([[symbol, listing]]));
  const sale = tradesIn(movements).find(({ side }) => side === "sell");
  return sale && { date: sale.date, cause: sale.cause, gain: exact(ledger.account.cash / STAKE - 1) };
}

/** The paper trades that are still open on a day, and how the others ended. An outage ends none. */
export async function followPapers(
  { engine, options: { signal } }: Setting,
  policy: Policy,
  open: readonly Paper[],
  asOf: string,
): Promise<{ papers: Paper[]; ended: IdeaChange[] }> {
  const endings = await Promise.all(
    open.map(async (paper) => {
      const overdue = daysBetween(paper.until, asOf) > STALE_DAYS ? null : undefined;
      try {
        return onPaper(paper, await engine.data.prices(paper.symbol, { asOf, signal }), policy) ?? overdue;
      } catch (error) {
        if (!isLackOfData(error)) throw error;
        return error.code === "SOURCE_UNAVAILABLE" ? undefined : overdue;
      }
    }),
  );
  return {
    papers: open.filter((_, at) => endings[at] === undefined),
    ended: open.flatMap(({ id }, at) => (endings[at] === undefined ? [] : { id, paper: endings[at] })),
  };
}
