import PQueue from "p-queue";
import { whyNotTrading } from "../../domain/bars/history.js";
import type { PricedHoldings } from "../../domain/contracts/market-data.js";
import { CouncilError } from "../../domain/errors.js";
import type { Lack } from "../../domain/lacks.js";
import { parseTicker } from "../../domain/listing/symbols.js";
import type { HeldListing } from "../../domain/snapshot/snapshot.js";
import { known } from "../fields.js";
import { failuresIn, findHistory, noHistory, type SourcedHistory } from "./histories.js";
import { lacksIn } from "./outages.js";
import type { Run } from "./run.js";
import { foundIn } from "./source-set.js";

const HALF_YEAR_DAYS = 190;
const AT_ONCE = 25;

/** A holding, or else the `reason` why it has no price. */
interface Priced {
  symbol: string;
  holding?: HeldListing;
  reason?: string;
  notes?: string[];
  lacks?: Lack[];
}

function notesOn({ history, notes }: SourcedHistory): string[] {
  const { bars, lastSession = "", doubts = [] } = history;
  const priced = bars.at(-1)?.date ?? "";
  return [
    ...notes.map(({ reason }) => reason),
    ...doubts.flatMap(({ kind, cause }) => (kind === "step" ? `Check the number of shares: ${cause}.` : [])),
    ...(lastSession > priced
      ? [`It is valued at the close of ${priced}, though it traded on ${lastSession}.`]
      : []),
  ];
}

async function price(ticker: string, run: Run): Promise<Priced> {
  const symbol = parseTicker(ticker);
  const [{ found, answers }, profiles] = await Promise.all([
    findHistory(symbol, run, { days: HALF_YEAR_DAYS, aside: true }),
    run.sources.inTurn("profile", { ...run, symbol, aside: true, revisited: true }),
  ]);
  if (!found) {
    const lacks = lacksIn(failuresIn(answers, run), `prices for the holding ${symbol}`);
    return { symbol, reason: noHistory(symbol, answers, run).message, lacks };
  }
  const { history, fault } = found;
  const problem = fault
    ? `has no price that can be trusted: ${fault.cause}`
    : whyNotTrading(history.bars.slice(-1), run.asOf);
  if (problem) return { symbol, reason: `${symbol} ${problem}.` };
  const { sector, country } = foundIn(profiles) ?? {};
  // A fund's profile can name a sector too, and an outage must not take the fund out of it.
  const failed = profiles.filter(({ source, failure }) => failure && run.sources.isEssential(source));
  const fund = (history.kind !== "share" && !failed.length) || undefined;
  return {
    symbol,
    holding: known({ symbol, currency: history.currency, sector, country, fund, closes: found.closes() }),
    notes: notesOn(found).map((note) => `${symbol}: ${note}`),
    lacks: sector && country ? [] : lacksIn(failed, `profile of the holding ${symbol}`),
  };
}

/** Prices each holding once, whatever its kind, and says why for each one that cannot be priced. */
export async function gatherHoldings(
  tickers: readonly string[],
  run: Run,
): Promise<Omit<PricedHoldings, "rates">> {
  const results = await new PQueue({ concurrency: AT_ONCE }).addAll(
    [...new Set(tickers)].map((ticker) => async () => {
      const result = await price(ticker, run).catch((error: unknown): Priced => {
        if (!(error instanceof CouncilError)) throw error;
        return { symbol: ticker, reason: error.message };
      });
      return { ticker, ...result };
    }),
  );
  const distinct = [...new Map(results.map((result) => [result.symbol, result])).values()];
  return {
    priced: distinct.flatMap(({ holding }) => holding ?? []),
    notes: distinct.flatMap(({ notes = [] }) => notes),
    unpriced: results.flatMap(({ ticker, reason }) => (reason ? { ticker, reason } : [])),
    lacks: distinct
      .sort((a, b) => (a.symbol < b.symbol ? -1 : 1))
      .flatMap(({ symbol, lacks = [] }) => lacks.map((lack) => ({ ...lack, symbol }))),
  };
}
