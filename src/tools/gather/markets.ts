import { daysBetween } from "../../domain/dates.js";
import { seriesName } from "../../domain/display-names.js";
import type { Gap } from "../../domain/facts.js";
import { explainLacks, type Lack } from "../../domain/lacks.js";
import { exchangeOf } from "../../domain/listing/exchanges.js";
import type { Close, Rates, Series } from "../../domain/snapshot/prices.js";
import { known } from "../fields.js";
import { DECADE_DAYS, failuresIn, findHistory } from "./histories.js";
import { lacksIn, outagesIn } from "./outages.js";
import type { Run } from "./run.js";

/** A year and a little, so that a change over twelve months can be measured. */
const MACRO_DAYS = 400;
/** Currencies trade through every country's holidays, and a central bank's fixings pause for five days at most. */
const RATE_DAYS = 5;

/** A market-wide series, if there is one to use, and what is to be said of it. */
interface FoundSeries {
  series?: Series;
  gaps: Gap[];
  lacks: Lack[];
}

/** That a series is missing is said where its facts are derived; only an outage is a gap here. */
async function gatherSeries(symbol: string, run: Run, days: number, topic: string): Promise<FoundSeries> {
  const { found, answers } = await findHistory(symbol, run, { days, aside: true });
  const name = seriesName(symbol);
  if (!found?.history.bars.length) {
    const outages = outagesIn(answers);
    return {
      gaps: outages
        ? [{ topic, reason: `The ${name} could not be fetched: ${outages}.`, serious: false }]
        : [],
      lacks: lacksIn(failuresIn(answers, run), name),
    };
  }
  const { source } = found.history;
  if (found.fault) {
    const lacks: Lack[] = [{ kind: "badPrices", need: name, source, cause: found.fault.cause }];
    return { gaps: explainLacks(lacks).map(({ reason }) => ({ topic, reason, serious: true })), lacks };
  }
  const gaps = found.notes.map((note) => ({ ...note, topic, reason: `In the ${name}: ${note.reason}` }));
  return { series: { symbol, source, closes: found.closes() }, gaps, lacks: [] };
}

/** The exchange's own index, kept with its dates even when it is stale. An unknown exchange has none. */
export async function gatherIndex(listing: string, run: Run): Promise<FoundSeries> {
  const symbol = exchangeOf(listing)?.index;
  return symbol ? gatherSeries(symbol, run, DECADE_DAYS, "market") : { gaps: [], lacks: [] };
}

/** Each currency's last rate up to the run's day. One that is missing or stale is a gap, never a rate of 1. */
export async function gatherRates(currencies: readonly (string | undefined)[], run: Run) {
  const codes = [...new Set(currencies)]
    .filter((code = "") => /^[A-Z]{3}$/.test(code) && code !== "USD")
    .sort();
  const found = await Promise.all(
    codes.map((code) => gatherSeries(`${code}USD=X`, run, MACRO_DAYS, "market")),
  );
  const rates: Rates = {};
  const missing: Gap[] = [];
  const repairs: Gap[] = [];
  const lacks = found.flatMap((one) => one.lacks);
  for (const [at, { series, gaps }] of found.entries()) {
    const [code = "", last] = [codes[at], series?.closes.at(-1)];
    const unknown = `No exchange rate for ${code} is known on ${run.asOf}`;
    if (!series || !last) missing.push(gaps[0] ?? { topic: "market", reason: `${unknown}.`, serious: false });
    else if (daysBetween(last.date, run.asOf) > RATE_DAYS) {
      const need = seriesName(series.symbol);
      lacks.push({
        kind: "stalePrice",
        need,
        source: series.source,
        cause: `the last ${need} is of ${last.date}`,
      });
      missing.push({ topic: "market", reason: `${unknown}: the last is of ${last.date}.`, serious: false });
    } else {
      rates[code] = { usd: last.close, date: last.date, source: series.source };
      repairs.push(...gaps);
    }
  }
  return { rates, gaps: [...missing, ...repairs], notes: repairs.map(({ reason }) => reason), lacks };
}

/** The VIX, the US ten-year yield, and the listing's currency in dollars. */
export async function gatherMacro(code: string, run: Run) {
  const fetch = (symbol: string) => gatherSeries(symbol, run, MACRO_DAYS, "macro");
  const [volatility, rate, currency] = await Promise.all([
    fetch("^VIX"),
    fetch("^TNX"),
    code === "USD" ? undefined : fetch(`${code}USD=X`),
  ]);
  // The yield is quoted in percent.
  const asFraction = (day: Close): Close => ({ ...day, close: Number((day.close / 100).toPrecision(12)) });
  return {
    macro: known({
      volatility: volatility.series,
      rate: rate.series && { ...rate.series, closes: rate.series.closes.map(asFraction) },
      currency: currency?.series,
    }),
    gaps: [...volatility.gaps, ...rate.gaps],
    lacks: [...volatility.lacks, ...rate.lacks],
  };
}
