import { showBook } from "../book/books.js";
import { type Council, engineOf } from "../council.js";
import { whyNotTrading } from "../domain/bars/history.js";
import { dayOf } from "../domain/dates.js";
import { CouncilError } from "../domain/errors.js";
import { counted } from "../domain/format.js";
import { membersOn } from "../domain/listing/members.js";
import { parseTicker } from "../domain/listing/symbols.js";
import { listOf, plainText } from "../domain/text.js";
import { NIGHTLY_DEFAULTS, type NightlySettings } from "../options/nightly.js";
import { mayPass } from "../portfolio/funding.js";
import { Pool } from "../portfolio/pool.js";
import { readMembers } from "../portfolio/read-members.js";
import { distinctTickers, readTickers } from "../portfolio/read-tickers.js";
import { screen, screenerTickers } from "../portfolio/screen.js";
import { stopIfTooManyFailed, type Tonight } from "./tonight.js";

/** So many of the universe show whether the sources are up, before all of it is asked for. */
const SAMPLE = 20;
const MOST_NAMED = 5;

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

export function named(tickers: readonly string[]): string {
  const more = tickers.length > MOST_NAMED ? [`${tickers.length - MOST_NAMED} more`] : [];
  return listOf([...tickers.slice(0, MOST_NAMED).map((ticker) => plainText(ticker, 24)), ...more]);
}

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
