import type { Market } from "../../book/market.js";
import { STALE_DAYS } from "../../domain/bars/history.js";
import { daysBetween } from "../../domain/dates.js";
import { counted, formatMoney, formatPercent } from "../../domain/format.js";
import { boardLotOf, exchangeOf } from "../../domain/listing/exchanges.js";
import { sum } from "../../domain/statistics.js";
import { listOf, someOf } from "../../domain/text.js";
import type { Backtest } from "./result.js";

type Result = Omit<Backtest, "warnings" | "caveats">;

function lacking(rows: readonly { symbol: string; dates: number }[], what: string): string | false {
  const total = sum(rows.map(({ dates }) => dates));
  const each = rows.map(({ symbol, dates }) => `${symbol} (${counted(dates, "date")})`);
  return (
    total > 0 && `${counted(total, "decision")} ${total === 1 ? "was" : "were"} ${what}: ${someOf(each)}.`
  );
}

function contamination({ models, cutoff, dates }: Result): string | false {
  if (!models.length) return false;
  if (!cutoff)
    return `Contaminated: the knowledge cutoff of ${listOf(models)} is not known, so on every date a model may remember what followed. Find it with \`stock-council probe\`, or give --cutoff.`;
  const before = dates.filter((date) => date <= cutoff).length;
  return (
    before > 0 &&
    `Contaminated: ${before} of the ${counted(dates.length, "date")} lie on or before the knowledge cutoff of ${cutoff}, so a model may remember what followed.`
  );
}

function untested({ thesis, coverage, decisions }: Result): string | false {
  const checks = coverage.untested.map(({ check, decisions: count }) =>
    count === decisions.length ? `${check} (on every date)` : `${check} (in ${counted(count, "decision")})`,
  );
  const all =
    thesis === "liquid" ? ["Value to growth and red flags (only prices are read)", ...checks] : checks;
  return all.length > 0 && `Could not be tested: ${all.join("; ")}.`;
}

function unseenMembers({ members, symbols }: Result): (string | false)[] {
  if (!members?.unpriced.length) return [];
  const { unpriced, unpricedShare } = members;
  const failed = unpriced.flatMap(({ symbol, outage }) => (outage ? symbol : []));
  return [
    `${unpriced.length} of ${counted(symbols.length, "member")} could not be priced on some or all of their dates, which leaves out ${formatPercent(unpricedShare)} of the candidates: ${someOf(unpriced.map(({ symbol }) => symbol))}. Of those, ${unpriced.filter(({ left }) => left).length} have since left the index. Sources drop the companies that failed or were bought, so this is a result for the survivors, and probably flatters every line but the index.`,
    failed.length > 0 && `A source was unavailable for ${someOf(failed)}. Run it again.`,
  ];
}

function gapsInMarket({ series, listings }: Market, { to, symbols: given }: Result): (string | false)[] {
  const ended = [...series.values()].flatMap(({ symbol, sessions }) => {
    const last = sessions.at(-1)?.date ?? to;
    return daysBetween(last, to) > STALE_DAYS ? `${symbol} (${last})` : [];
  });
  const symbols = given.filter((symbol) => listings.has(symbol));
  const unindexed = symbols.filter((one) => !listings.has(exchangeOf(one)?.index ?? ""));
  const unrounded = symbols.filter((symbol) => boardLotOf(symbol) === null);
  return [
    ended.length > 0 &&
      `Prices end early for ${someOf(ended)}. Each keeps its last price, and cannot be sold.`,
    unindexed.length > 0 && `The index baseline leaves out ${someOf(unindexed)}, for want of a local index.`,
    unrounded.length > 0 && `Board lots are not known for ${someOf(unrounded)}, so single shares are traded.`,
  ];
}

/** What limits the worth of a result, the gravest first. */
export function caveatsOf(
  result: Result,
  market: Market,
  fictional: boolean,
  unseated: readonly string[] = [],
  lines: readonly string[] = [],
): Pick<Backtest, "warnings" | "caveats"> {
  const { coverage, strategies, brakes, currency, members } = result;
  const dropped = Object.entries(brakes.dropped).map(([brake, count]) => `${brake} (${count})`);
  const [main, ...controls] = strategies;
  const failed = strategies.filter(({ degraded }) => degraded);
  const steps = [...market.series.values()].flatMap(({ symbol, steps: days }) =>
    days.map((day) => `${symbol} (${day})`),
  );
  const unpriced = result.members ? [] : lines.filter((symbol) => market.missing.has(symbol));
  const warnings = [
    fictional && "The companies and their prices are fictional.",
    contamination(result),
    unpriced.length > 0 &&
      `There are no prices for ${someOf(unpriced)}, so that part of the reference stayed in cash.`,
    ...unseenMembers(result),
    brakes.halted
      ? `The account was halted, and nobody resumes a backtest. ${brakes.halted} No brake holds an index or buy and hold. Raise policy.brakes.haltDrawdown and maxDrawdown to trade on.`
      : Boolean(brakes.dropped.maxDrawdown) &&
        "While the account was far below its peak, policy.brakes.maxDrawdown stopped every purchase.",
    brakes.paused !== undefined &&
      `New entries were stopped to the end, as nobody resumes a backtest. ${brakes.paused} Raise policy.swing.maxLoss to trade on.`,
    ...controls.flatMap(({ label, halted }) =>
      halted ? `The control "${label}" was halted, and bought nothing more. ${halted}` : [],
    ),
    steps.length > 0 &&
      `A price stepped as after a split or demerger that the source does not report, so a gain or loss across that day may not be real: ${someOf(steps)}.`,
    failed.length > 0 &&
      `Degraded: a source or a model failed, so these could not be checked and gave no ${result.strategy === "reference" ? "tilt" : "order"}: ${someOf(failed.map(({ label, degraded }) => `${label} (${counted(degraded, "decision")})`))}. The returns do not show what they would have decided.`,
  ];
  const caveats = [
    members
      ? "On each date only that day's members could be bought. Buy and hold has those of the first."
      : "A list of today's tickers has survivorship bias: it leaves out the companies that failed, which flatters every line but the index.",
    members !== null &&
      members.reused.length > 0 &&
      `These tickers left and joined again, perhaps for another company, whose prices they would then have: ${someOf(members.reused)}.`,
    result.strategy === "council" && untested(result),
    result.strategy === "reference" &&
      "Past results days are not known, so only the listed events block a purchase.",
    result.strategy === "swing" &&
      "A past day has no results calendar and few headlines. Where filings do not date the results either, a trade is cut to policy.swing.unknownResultsSize.",
    unseated.length > 0 && `These took no part in this kind of backtest: ${listOf(unseated)}.`,
    lacking(coverage.withoutStatements, "blocked for want of statements"),
    lacking(coverage.withoutRate, "blocked for want of an exchange rate"),
    lacking(
      coverage.skipped,
      `skipped for want of prices${result.strategy === "swing" ? " or filings" : ""}`,
    ),
    coverage.shortOfCash > 0 &&
      `Cash ran short for ${counted(coverage.shortOfCash, "purchase")}. The best ranked got it.`,
    dropped.length > 0 && `Brakes and caps dropped orders: ${listOf(dropped)}.`,
    ...gapsInMarket(market, result),
    `Dividends count where the source has them: ${formatMoney(main?.dividends ?? 0, currency)} here. A price index has none, which flatters the other lines. Interest on cash and taxes on gains and dividends are left out.`,
  ];
  return {
    warnings: warnings.filter((one) => one !== false),
    caveats: caveats.filter((one) => one !== false),
  };
}
