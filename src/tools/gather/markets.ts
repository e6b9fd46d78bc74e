import { whyNotTrading } from "../../domain/bars.js";
import { CouncilError } from "../../domain/errors.js";
import { exchangeOf } from "../../domain/exchanges.js";
import type { Gap } from "../../domain/facts.js";
import type { Close, PriceHistory, Rates, Series } from "../../domain/snapshot/prices.js";
import type { Snapshot } from "../../domain/snapshot/snapshot.js";
import { DECADE_DAYS, type Histories, YEAR_DAYS } from "./histories.js";
import type { Run } from "./run.js";

/** A year and a little, so that a change over twelve months can be measured. */
const MACRO_DAYS = YEAR_DAYS + 30;

export const closesOf = ({ bars }: PriceHistory): Close[] => bars.map(({ date, close }) => ({ date, close }));

/** A market-wide history, or the reason why there is none. */
async function shared(
  histories: Histories,
  symbol: string,
  run: Run,
  days: number,
): Promise<PriceHistory | string> {
  try {
    const { history, fault } = await histories.read(symbol, run, { days, aside: true });
    if (fault) return `it ${fault}`;
    return history.bars.length ? history : `no source has it for ${run.asOf}`;
  } catch (error) {
    if (!(error instanceof CouncilError)) throw error;
    return error.code === "SOURCE_UNAVAILABLE"
      ? error.message.replace(/^.*?: |\. Check the network.*$/g, "")
      : `no source has it for ${run.asOf}`;
  }
}

const seriesOf = (symbol: string, history: PriceHistory): Series => ({
  symbol,
  source: history.source,
  closes: closesOf(history),
});

/** The exchange's own index, kept with its dates even when it is stale. An unknown exchange has none. */
export async function gatherIndex(
  histories: Histories,
  listing: string,
  run: Run,
): Promise<{ index?: Series; gaps: Gap[] }> {
  const symbol = exchangeOf(listing)?.index;
  const found = symbol ? await shared(histories, symbol, run, DECADE_DAYS) : undefined;
  if (symbol && typeof found === "object") return { index: seriesOf(symbol, found), gaps: [] };
  const reason = symbol
    ? `The local index ${symbol} is missing: ${found}.`
    : `No index is known for the exchange of ${listing}, so it has no benchmark.`;
  return { gaps: [{ topic: "market", reason, serious: false }] };
}

/** Each currency's last rate up to the run's day. One that is missing or stale is a gap, never a rate of 1. */
export async function gatherRates(
  histories: Histories,
  currencies: readonly (string | undefined)[],
  run: Run,
): Promise<{ rates: Rates; gaps: Gap[] }> {
  const wanted = [...new Set(currencies)]
    .filter((code) => code !== undefined)
    .filter((code) => /^[A-Z]{3}$/.test(code) && code !== "USD")
    .sort();
  const found = await Promise.all(wanted.map((code) => shared(histories, `${code}USD=X`, run, MACRO_DAYS)));
  const rates: Rates = {};
  const gaps: Gap[] = [];
  wanted.forEach((code, index) => {
    const history = found[index];
    const last = typeof history === "object" ? history.bars.at(-1) : undefined;
    // A pegged currency does not move, so only the age of the last bar counts.
    const stale = last && whyNotTrading([last], run.asOf);
    if (typeof history === "object" && last && !stale)
      rates[code] = { usd: last.close, date: last.date, source: history.source };
    else
      gaps.push({
        topic: "market",
        reason: `The ${code} exchange rate is missing: ${stale ? `it ${stale}` : history}.`,
        serious: false,
      });
  });
  return { rates, gaps };
}

/** The VIX, the US ten-year yield, and the listing's currency in dollars. */
export async function gatherMacro(
  histories: Histories,
  currency: string,
  run: Run,
): Promise<{ macro: Snapshot["macro"]; gaps: Gap[] }> {
  const wanted = [
    { name: "volatility", symbol: "^VIX", divisor: 1 },
    { name: "rate", symbol: "^TNX", divisor: 100 },
    ...(currency === "USD" ? [] : [{ name: "currency", symbol: `${currency}USD=X`, divisor: 1 }]),
  ];
  const found = await Promise.all(
    wanted.map(async (one) => ({ ...one, history: await shared(histories, one.symbol, run, MACRO_DAYS) })),
  );
  const macro: Record<string, Series> = {};
  const gaps: Gap[] = [];
  for (const { name, symbol, divisor, history } of found) {
    if (typeof history === "string") {
      gaps.push({ topic: "macro", reason: `The series ${symbol} is missing: ${history}.`, serious: false });
    } else {
      const closes = history.bars.map(({ date, close }) => ({
        date,
        close: Number((close / divisor).toPrecision(12)),
      }));
      macro[name] = { symbol, source: history.source, closes };
    }
  }
  return { macro, gaps };
}
