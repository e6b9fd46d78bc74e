import { showBook } from "../book/books.js";
import { type Council, engineOf } from "../council.js";
import type { Analysis } from "../domain/analysis.js";
import { whyNotTrading } from "../domain/bars/history.js";
import { dayOf } from "../domain/dates.js";
import { CouncilError, hasCode } from "../domain/errors.js";
import { counted, formatPercent } from "../domain/format.js";
import { hashOf } from "../domain/hash.js";
import { spoilsFigures, whyUnchecked } from "../domain/lacks.js";
import { membersOn } from "../domain/listing/members.js";
import { parseTicker } from "../domain/listing/symbols.js";
import { plainText, someOf } from "../domain/text.js";
import type { NightVerdict } from "../domain/watch/night.js";
import { alertsOf } from "../domain/watch/triggers.js";
import { nightBefore } from "../memory/nights.js";
import { NIGHTLY_DEFAULTS, type NightlySettings } from "../options/nightly.js";
import { analyzeMany } from "../portfolio/batch.js";
import { mayPass } from "../portfolio/funding.js";
import { Pool } from "../portfolio/pool.js";
import { readMembers } from "../portfolio/read-members.js";
import { distinctTickers, readTickers } from "../portfolio/read-tickers.js";
import { screen, screenerTickers } from "../portfolio/screen.js";
import { budgetOf, councilWithin, stopIfTooManyFailed, type Tonight } from "./tonight.js";

/** So many of the universe show whether the sources are up, before all of it is asked for. */
const SAMPLE = 20;

/** Every listing that the settings name, each once, or those that are today's `members`. */
export async function universeOf(
  council: Council,
  { tickers = [], file, screener, members }: NightlySettings["universe"] = {},
  { signal, warn }: { signal?: AbortSignal; warn(message: string): void },
): Promise<string[]> {
  const filed = file === undefined ? [] : await readTickers(file, { council, signal, warn });
  const found = screener === undefined ? [] : await screenerTickers(council, screener, { signal });
  const given = distinctTickers([...tickers, ...filed, ...found]);
  return members ? membersOn(await readMembers(members), dayOf(Date.now()), given) : given;
}

const named = (tickers: readonly string[]): string => someOf(tickers.map((ticker) => plainText(ticker, 24)));

export async function checkData(tonight: Tonight): Promise<string> {
  const { council, store, settings, run, night } = tonight;
  const books = await Promise.all((settings.books ?? []).map(({ name }) => showBook(store, name)));
  const holdings = [...(run.portfolio?.holdings ?? []), ...books.flatMap(({ positions }) => positions)];
  const held = distinctTickers(holdings.map(({ ticker }) => ticker));
  const universe = await tonight.universe();
  const stride = Math.ceil(universe.length / SAMPLE);
  const sample = distinctTickers([...held, ...universe.filter((_, at) => at % stride === 0)]);

  const pool = new Pool({ signal: run.signal });
  const readings = pool.map(sample, async (ticker, signal) => {
    const { bars } = await engineOf(council).data.prices(parseTicker(ticker), { signal });
    return { ticker, stale: whyNotTrading(bars, dayOf(Date.now())) };
  });
  const faults: string[] = [];
  let current = 0;
  for await (const one of readings) {
    if ("error" in one) faults.push(...(mayPass(one) ? [one.error.message] : []));
    else if (one.stale) faults.push(`${one.ticker} ${one.stale}.`);
    else current++;
  }
  stopIfTooManyFailed(
    tonight,
    faults,
    faults.length + current,
    "listings that were tried have no current price",
  );
  // A sample of an index may hold only members that no source knows. The screen tries them all.
  if (sample.length && !current && !settings.universe?.members)
    throw new CouncilError("NO_PRICES", `No source has prices for ${named(sample)}.`);
  night.held = held;
  return `${current} of ${counted(sample.length, "listing")} tried had current prices.`;
}

export async function cutUniverse(tonight: Tonight): Promise<string> {
  const { council, settings, run, night } = tonight;
  const { top = NIGHTLY_DEFAULTS.top, by } = settings;
  const universe = await tonight.universe();
  const { rows, failures } = await screen(council, universe, { by, policy: run.policy, signal: run.signal });
  const outages = failures.filter(
    ({ code }) => !rows.length || code === null || code === "SOURCE_UNAVAILABLE",
  );
  stopIfTooManyFailed(
    tonight,
    outages.map(({ reason }) => reason),
    universe.length,
    "listings could not be screened",
  );
  const passed = rows.flatMap(({ passed, symbol }) => (passed ? symbol : []));
  // Holdings come first, and so are the last that a budget cuts off.
  night.shortlist = [...night.held, ...passed.filter((symbol) => !night.held.includes(symbol)).slice(0, top)];
  if (failures.length)
    night.warnings.push(`${named(failures.map(({ ticker }) => ticker))} could not be screened.`);
  return `${passed.length} of ${universe.length} passed the thesis. With ${night.held.length} held, the shortlist has ${night.shortlist.length}.`;
}

/** The books ask the council again, each for its own account, so this much of the budget is kept for them. */
const BOOKS_SHARE = 0.5;

function verdictOf(analysis: Analysis, before: readonly NightVerdict[]): NightVerdict {
  const { id, status, decision, position, instrument } = analysis;
  const { symbol, currency } = instrument;
  const alerts = [...new Set(position && alertsOf(position, currency).map(({ kind }) => kind))];
  if (status === "degraded") return { symbol, analysis: id, alerts };
  // The store's last analysis may be a book's, for another account.
  const was = before.find((one) => one.symbol === symbol)?.action;
  return { symbol, analysis: id, action: decision.action, was, alerts };
}

/** What the verdicts depend on. Funds and coins are never judged, so their sessions do not count. */
async function basisOf({ council, night, run: { signal, ...terms } }: Tonight): Promise<string> {
  const { data, lineUp, policy } = engineOf(council);
  const sessionOf = async (ticker: string): Promise<string | undefined> => {
    const { kind, bars } = await data.prices(parseTicker(ticker), { signal });
    return kind === "share" ? bars.at(-1)?.date : kind;
  };
  // The council names what cannot be read.
  const sessions = await Promise.all(night.shortlist.map((ticker) => sessionOf(ticker).catch(() => "")));
  return hashOf(JSON.stringify([night.shortlist, sessions, terms, policy, lineUp]));
}

/** Purchases are sized beside each other, so a second run asks for the whole list, and the store answers what was paid for. */
export async function runCouncil(tonight: Tonight): Promise<string> {
  const { store, settings, run, night } = tonight;
  const council = councilWithin(tonight, settings.books?.length ? 1 - BOOKS_SHARE : 1);
  const [before, basis] = [await nightBefore(store.notes, night.night), await basisOf(tonight)];
  if (before?.basis === basis) {
    night.verdicts = before.verdicts.map((one) => ({ ...one, was: one.action }));
    Object.assign(night, { basis, isQuiet: true });
    return `No session has closed since the night of ${before.night}, so its verdicts stand.`;
  }
  const verdicts: NightVerdict[] = [];
  const faults: string[] = [];
  let isCutShort = false;
  try {
    for await (const result of analyzeMany(council, night.shortlist, run)) {
      if ("error" in result) {
        if (mayPass(result)) faults.push(result.error.message);
        // A fund among the holdings is valued, and never judged.
        if (Object(result.error).code !== "NOT_A_SHARE") verdicts.push({ symbol: result.ticker, alerts: [] });
        continue;
      }
      const { status, lacks = [] } = result.analysis;
      if (status === "degraded" && !lacks.some(spoilsFigures))
        faults.push(`${result.ticker}: ${whyUnchecked(lacks)}`);
      verdicts.push(verdictOf(result.analysis, before?.verdicts ?? []));
    }
  } catch (error) {
    // The budget is the user's own word on where the list ends.
    if (!(hasCode(error, "BUDGET_SPENT") && verdicts.length)) throw error;
    const left = night.shortlist.filter((ticker) => !verdicts.some(({ symbol }) => symbol === ticker));
    night.warnings.push(`The budget ran out before ${named(left)}.`);
    isCutShort = true;
  }
  night.verdicts = verdicts;
  night.basis = faults.length || isCutShort ? undefined : basis;
  stopIfTooManyFailed(tonight, faults, verdicts.length, "listings got no verdict");
  const counts = (["BUY", "HOLD", "SELL", undefined] as const).flatMap((action) => {
    const count = verdicts.filter((one) => one.action === action).length;
    return count ? `${count} ${action ?? "with no verdict"}` : [];
  });
  const spent = night.spentUsd
    ? `, for ${formatPercent(night.spentUsd / budgetOf(tonight))} of the budget`
    : "";
  return `${counts.join(", ") || "Nothing to judge"}${spent}.`;
}
