import { MACRO } from "../catalogue/extras.js";
import { addDays, daysBetween } from "../dates.js";
import { FactSheet, type Facts, type Findings } from "../facts.js";
import type { Close, Series } from "../snapshot/prices.js";
import type { Snapshot } from "../snapshot/snapshot.js";
import { mean } from "../statistics.js";
import { listOf } from "../text.js";

/** A series that has no close in this many days has stopped. */
const STALE_DAYS = 10;

/** A series that runs up to the day, with its closes then and three months before. */
function current(series: Series | undefined, asOf: string) {
  const closes = series?.closes.filter((close) => close.date <= asOf) ?? [];
  const last = closes.at(-1);
  if (!series || !last || daysBetween(last.date, asOf) > STALE_DAYS) return undefined;
  const then = addDays(last.date, -91);
  const earlier = closes.findLast((close) => close.date <= then);
  return {
    symbol: series.symbol,
    stamp: { asOf: last.date, source: series.source },
    closes,
    now: last.close,
    // NaN carries "unknown" through the arithmetic, and the sheet leaves it out.
    before: earlier && daysBetween(earlier.date, then) <= STALE_DAYS ? earlier.close : Number.NaN,
  };
}

function rankInYear(closes: readonly Close[], level: number, asOf: string): number | undefined {
  const yearAgo = addDays(asOf, -365);
  const year = closes.filter((close) => close.date > yearAgo);
  return year.length < 120 ? undefined : year.filter((close) => close.close < level).length / year.length;
}

/** The market around the company: its index, volatility, rates and currency. */
export function macroFacts(snapshot: Snapshot, known: Facts): Findings {
  const { asOf, prices, macro } = snapshot;
  const sheet = new FactSheet(MACRO, { asOf, source: prices.source, currency: prices.currency });
  const [index, volatility, rate, currency] = [
    snapshot.index,
    macro?.volatility,
    macro?.rate,
    macro?.currency,
  ].map((series) => current(series, asOf));
  const add = (id: keyof typeof MACRO, value: number | undefined, from: NonNullable<typeof index>): void =>
    sheet.add(id, value, { ...from.stamp, label: `${MACRO[id][0]} (${from.symbol})` });

  if (index) {
    sheet.add("macro.regime", known["forecast.regime"]?.value, index.stamp);
    const average =
      index.closes.length < 200 ? undefined : mean(index.closes.slice(-200).map((day) => day.close));
    add("macro.indexVsSma200", average && index.now / average - 1, index);
    add("macro.indexReturn3m", index.now / index.before - 1, index);
  }
  if (volatility) {
    add("macro.volatility", volatility.now, volatility);
    add("macro.volatilityRank", rankInYear(volatility.closes, volatility.now, asOf), volatility);
  }
  if (rate) {
    add("macro.rate", rate.now, rate);
    add("macro.rateChange3m", rate.now - rate.before, rate);
  }
  if (currency) add("macro.currencyChange3m", currency.now / currency.before - 1, currency);

  const missing = [
    index ? [] : "local index",
    volatility ? [] : "US volatility index",
    rate ? [] : "US ten-year yield",
    currency || prices.currency === "USD" ? [] : "exchange rate",
  ].flat();
  if (missing.length > 0) sheet.gap("macro", `The macro analyst has no current ${listOf(missing, "or")}.`);
  return sheet;
}
