import { daysBetween } from "../../domain/dates.js";
import { seriesName } from "../../domain/display-names.js";
import type { Gap } from "../../domain/facts.js";
import { explainLacks, type Lack } from "../../domain/lacks.js";
import { exchangeOf } from "../../domain/listing/exchanges.js";
import type { Close, Rates, Series } from "../../domain/snapshot/prices.js";
import type { Snapshot } from "../../domain/snapshot/snapshot.js";
import { known } from "../fields.js";
import { DECADE_DAYS, type Histories } from "./histories.js";
import { lacksIn, outagesIn } from "./outages.js";
import type { Run } from "./run.js";

/** A year and a little, so that a change over twelve months can be measured. */
const MACRO_DAYS = 400;
/** Currencies trade through every country's holidays, and a central bank's fixings pause for five days at most. */
const RATE_DAYS = 5;

interface Missing {
  gaps: Gap[];
  lacks: Lack[];
}

type FoundSeries = Missing & { series?: Series };

/** A market-wide series. That one is missing is said where its facts are derived; only an outage is a gap here. */
async function gatherSeries(
  histories: Histories,
  symbol: string,
  run: Run,
  days: number,
  topic: string,
): Promise<FoundSeries> {
  const found = await histories.look(symbol, run, { days, aside: true });
  const name = seriesName(symbol);
  if ("history" in found && found.history.bars.length) {
    const { source } = found.history;
    if (found.fault) {
      const lack: Lack = { kind: "badPrices", need: name, source, cause: found.fault.cause };
      return {
        gaps: explainLacks([lack]).map(({ reason }) => ({ topic, reason, serious: true })),
        lacks: [lack],
      };
    }
    const gaps = found.notes.map((note) => ({ ...note, topic, reason: `In the ${name}: ${note.reason}` }));
    return { series: { symbol, source, closes: found.closes() }, gaps, lacks: [] };
  }
  const outages = outagesIn(found.answers);
  return {
    gaps: outages ? [{ topic, reason: `The ${name} could not be fetched: ${outages}.`, serious: false }] : [],
    lacks: histories.denies(found.answers) ? [] : lacksIn(found.answers, name),
  };
}

/** The exchange's own index, kept with its dates even when it is stale. An unknown exchange has none. */
export async function gatherIndex(histories: Histories, listing: string, run: Run): Promise<FoundSeries> {
  const symbol = exchangeOf(listing)?.index;
  return symbol ? gatherSeries(histories, symbol, run, DECADE_DAYS, "market") : { gaps: [], lacks: [] };
}

/** Each currency's last rate up to the run's day. One that is missing or stale is a gap, never a rate of 1. */
export async function gatherRates(
  histories: Histories,
  currencies: readonly (string | undefined)[],
  run: Run,
): Promise<Missing & { rates: Rates; notes: Gap[] }> {
  const codes = [...new Set(currencies)]
    .filter((code) => code !== undefined)
    .filter((code) => /^[A-Z]{3}$/.test(code) && code !== "USD")
    .sort();
  const found = await Promise.all(
    codes.map(async (code) => ({
      code,
      ...(await gatherSeries(histories, `${code}USD=X`, run, MACRO_DAYS, "market")),
    })),
  );
  const rates: Rates = {};
  const gaps: Gap[] = [];
  const notes: Gap[] = [];
  const lacks = found.flatMap((one) => one.lacks);
  for (const { code, series, gaps: said } of found) {
    const last = series?.closes.at(-1);
    if (series && last && daysBetween(last.date, run.asOf) <= RATE_DAYS) {
      rates[code] = { usd: last.close, date: last.date, source: series.source };
      notes.push(...said);
    } else {
      const reason = `No exchange rate for ${code} is known on ${run.asOf}${last ? `: the last is of ${last.date}` : ""}.`;
      if (series && last) {
        const cause = `the last ${seriesName(series.symbol)} is of ${last.date}`;
        lacks.push({ kind: "stalePrice", need: seriesName(series.symbol), source: series.source, cause });
      }
      gaps.push((series ? undefined : said[0]) ?? { topic: "market", reason, serious: false });
    }
  }
  return { rates, gaps: [...gaps, ...notes], notes, lacks };
}

/** The VIX, the US ten-year yield, and the listing's currency in dollars. */
export async function gatherMacro(
  histories: Histories,
  code: string,
  run: Run,
): Promise<Missing & { macro: Snapshot["macro"] }> {
  const fetch = (symbol: string) => gatherSeries(histories, symbol, run, MACRO_DAYS, "macro");
  const [volatility, rate, currency] = await Promise.all([
    fetch("^VIX"),
    fetch("^TNX"),
    code === "USD" ? undefined : fetch(`${code}USD=X`),
  ]);
  // The yield is quoted in percent.
  const asFraction = ({ date, close }: Close): Close => ({
    date,
    close: Number((close / 100).toPrecision(12)),
  });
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
