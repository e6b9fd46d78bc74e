import { CHASE_SESSIONS } from "../../../domain/account/brakes.js";
import { SWING } from "../../../domain/catalogue/swing.js";
import { CouncilError } from "../../../domain/errors.js";
import { FactSheet, type Facts, numberOf } from "../../../domain/facts.js";
import { uncheckedError } from "../../../domain/lacks.js";
import { marketFacts } from "../../../domain/market/facts.js";
import { atrSeries } from "../../../domain/market/indicators.js";
import type { Policy } from "../../../domain/policy/policy.js";
import { newsFacts } from "../../../domain/press/facts.js";
import type { Snapshot } from "../../../domain/snapshot/snapshot.js";
import { median } from "../../../domain/statistics.js";
import { Pool } from "../../../portfolio/pool.js";
import { isLackOfData } from "../../market.js";
import { type Day, type ListingVerdict, type Setting, snapshotOf } from "../../strategy.js";

const SESSIONS_READ = 120;
const USUAL_VOLUME_SESSIONS = 20;
/** Of the council's facts, those that bear on a trade of days. */
const SHOWN =
  /^(market\.(close|atr14|vsSma50|rsi14|fromHigh|return1m|turnover|turnoverUsd)|news\.(headline|filing)\d|news\.nextResults)$/;

/** A listing at its last session. */
export interface Candidate {
  symbol: string;
  session: string;
  close: number;
  atr: number;
  /** One for each of the screen's tests that it meets, and more the further past it. 0 when it meets none. */
  score: number;
  /** The ids of the filings and headlines of its last sessions. */
  fresh: string[];
  facts: Facts;
  snapshot: Snapshot;
}

/** Nothing for a listing too young to have a usual range and volume. */
function candidateOf(snapshot: Snapshot, { swing }: Policy, withMarket: boolean): Candidate | undefined {
  const { symbol, prices, filings = [] } = snapshot;
  const bars = prices.bars.slice(-SESSIONS_READ);
  const [[before, last], [atrBefore, atr]] = [bars.slice(-2), atrSeries(bars).slice(-2)];
  if (!before || !last || !atrBefore || !atr || bars.length <= USUAL_VOLUME_SESSIONS) return undefined;
  const { date: session, close, high, low } = last;
  const usual = median(bars.slice(-1 - USUAL_VOLUME_SESSIONS, -1).map(({ volume }) => volume));
  const [move, volume] = [(close - before.close) / atrBefore, usual ? last.volume / usual : undefined];
  const sheet = new FactSheet(SWING, { asOf: session, source: prices.source, currency: prices.currency });
  sheet.add("swing.move", close / before.close - 1);
  sheet.add("swing.moveAtrs", move);
  sheet.add("swing.volume", volume);
  sheet.add("swing.run", close / (bars.at(-1 - CHASE_SESSIONS) ?? last).close - 1);
  sheet.add("swing.closeInRange", (close - low) / (high - low));
  const since = (bars.at(-swing.freshSessions) ?? last).date;
  const tests = [
    Math.abs(move) / swing.minMove,
    (volume ?? 0) / swing.minVolume,
    +filings.some(({ date }) => date >= since),
  ];
  const score = tests.reduce((total, test) => (test >= 1 ? total + test : total), 0);
  const others = withMarket ? { ...newsFacts(snapshot).facts, ...marketFacts(snapshot).facts } : {};
  const shown = Object.entries(others).filter(([id]) => SHOWN.test(id));
  const fresh = shown.flatMap(([id, { unit, asOf }]) => (unit === "excerpt" && asOf >= since ? id : []));
  const facts = { ...sheet.facts, ...Object.fromEntries(shown) };
  return { symbol, session, close, atr, score, fresh, facts, snapshot };
}

/** The listings that can be read. Each of the others gets a finding. */
async function read(
  setting: Setting,
  policy: Policy,
  { date, quoteOf }: Day,
  symbols: readonly string[],
  scope: "filings" | "press",
): Promise<{ candidates: Candidate[]; findings: ListingVerdict[] }> {
  const { signal, concurrency } = setting.options;
  const pool = new Pool({ concurrency, signal });
  const results = pool.map(symbols, async (symbol, signal) => {
    if (quoteOf(symbol)?.fund)
      throw new CouncilError("NOT_A_SHARE", "It is a fund, and swing trades only companies' shares.");
    const snapshot = await snapshotOf(setting, policy, symbol, { asOf: date, signal, scope });
    // An outage must not pass for a quiet day, or for results that are not due.
    const outages = snapshot.outages?.filter(({ part }) => part === "filings" || part === "calendar") ?? [];
    if (outages.length)
      throw uncheckedError(outages.map(({ part, ...outage }) => ({ kind: "outage", need: part, ...outage })));
    const candidate = candidateOf(snapshot, policy, scope === "press");
    if (candidate && candidate.session === quoteOf(symbol)?.sessions.at(-1)?.date) return candidate;
    throw new CouncilError("NO_PRICES", "It has too few sessions, a price in doubt, or no exchange rate.");
  });
  const [candidates, findings]: [Candidate[], ListingVerdict[]] = [[], []];
  for await (const result of results) {
    if (!("error" in result)) {
      candidates.push(result);
      continue;
    }
    if (!isLackOfData(result.error)) throw result.error;
    setting.onJudged?.(result, date);
    findings.push({
      symbol: result.ticker,
      reason: result.error.message,
      failed: result.error.code === "SOURCE_UNAVAILABLE",
    });
  }
  return { candidates, findings };
}

/** Screens on bars and filing lists. Only the shortlist, and the `awaited` that are `back`, are read with their press. */
export async function screenCandidates(
  setting: Setting,
  policy: Policy,
  day: Day,
  { symbols, awaited, isNew }: { symbols: string[]; awaited: string[]; isNew(candidate: Candidate): boolean },
): Promise<Record<"all" | "shortlist" | "back", Candidate[]> & { findings: ListingVerdict[] }> {
  const { candidates: all, findings } = await read(setting, policy, day, symbols, "filings");
  const isAwaited = ({ symbol }: Candidate): boolean => awaited.includes(symbol);
  const best = all
    .filter((one) => one.score && isNew(one) && !isAwaited(one))
    .sort((a, b) => b.score - a.score)
    .slice(0, policy.swing.shortlist);
  const wanted = [...best, ...all.filter(isAwaited)].map(({ symbol }) => symbol);
  const { candidates, findings: more } = await read(setting, policy, day, wanted, "press");
  const shortlist = candidates.filter((one) => !isAwaited(one));
  return { all, shortlist, back: candidates.filter(isAwaited), findings: [...findings, ...more] };
}

/** NaN fails every comparison, so no check is passed on a figure that is not known. */
export const candidateFigure = ({ facts }: Candidate, id: string): number =>
  numberOf(facts, id) ?? Number.NaN;
