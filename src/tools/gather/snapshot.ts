import { whyNotTrading } from "../../domain/bars/history.js";
import type { SnapshotRequest } from "../../domain/contracts/market-data.js";
import { CouncilError } from "../../domain/errors.js";
import { exchangeOf } from "../../domain/listing/exchanges.js";
import { parseTicker } from "../../domain/listing/symbols.js";
import type { Snapshot } from "../../domain/snapshot/snapshot.js";
import { known } from "../fields.js";
import { gatherCompany, isWanted, queryOn } from "./company.js";
import { DECADE_DAYS, findHistory, noHistory } from "./histories.js";
import { gatherHoldings } from "./holdings.js";
import { gatherIndex, gatherMacro, gatherRates } from "./markets.js";
import { outageGaps, outagesOf, unserved } from "./outages.js";
import { gatherPeers, parsePeers } from "./peers.js";
import type { Run } from "./run.js";

function notAShare(symbol: string, kind: string): CouncilError {
  const article = /^[aeiou]/i.test(kind) ? "an" : "a";
  const message = `${symbol} is ${article} ${kind}, not a company's share. Give a company's ticker, such as AAPL or HSBA.L.`;
  return new CouncilError("NOT_A_SHARE", message);
}

/** The listing's prices, if it is a share that was trading on the day. */
async function tradedShare(symbol: string, { scope }: SnapshotRequest, run: Run) {
  const { found, answers } = await findHistory(symbol, run, { days: DECADE_DAYS });
  if (!found) throw noHistory(symbol, answers, run);
  const { history } = found;
  if (history.kind !== "share" && scope !== "press") throw notAShare(symbol, history.kind);
  const stopped = whyNotTrading(history.bars, run.asOf);
  if (stopped) {
    const advice = history.bars.length
      ? "It may be suspended or delisted: check the ticker, or analyse an earlier day with --as-of"
      : "Check the ticker and the day";
    throw new CouncilError("NO_PRICES", `${symbol} ${stopped}. ${advice}.`);
  }
  return { ...found, answers };
}

const ifAny = <Item>(items: Item[]): Item[] | undefined => (items.length ? items : undefined);

/** Asks every source at once, and then for the rates of the currencies that their answers are in. */
export async function gatherSnapshot(ticker: string, request: SnapshotRequest, run: Run): Promise<Snapshot> {
  const [symbol, names] = [parseTicker(ticker), parsePeers(request.peers)];
  if (symbol.startsWith("^")) throw notAShare(symbol, "index");
  if (symbol.includes("="))
    throw notAShare(symbol, symbol.endsWith("X") ? "currency pair" : "futures contract");
  const listing = tradedShare(symbol, request, run);
  const question = queryOn(symbol, request, run);
  const likely = [exchangeOf(symbol)?.currency, ...request.currencies];
  const comparing = isWanted("peers", request, run) ? gatherPeers(question, names, run) : undefined;
  // A run that fails before it needs its peers aborts them, and never awaits them.
  comparing?.catch(() => {});
  const [priced, { answers, ...company }, benchmark, held, markets, early] = await Promise.all([
    listing,
    gatherCompany(question, request, run, listing),
    gatherIndex(symbol, run),
    gatherHoldings(request.holdings ?? [], run),
    request.extras?.includes("macro")
      ? listing.then(({ history }) => gatherMacro(history.currency, run))
      : undefined,
    gatherRates(likely, run),
  ]);
  // Peers that are found take three requests in a row, so no rate waits for them: they share the listing's.
  const named = (names.length && (await comparing)?.peers.flatMap((peer) => [peer, peer.metrics])) || [];
  const stated = [priced.history, ...company.statements, ...company.metrics, ...held.priced, ...named];
  const currencies = stated.map(({ currency }) => currency).filter((currency) => !likely.includes(currency));
  const [late, compared] = await Promise.all([gatherRates(currencies, run), comparing]);
  const asked = [...answers, ...(compared?.answers ?? [])];
  const needed = answers.filter(({ part }) => !request.unread?.includes(part));
  const series = [benchmark, early, late, markets].filter((part) => part !== undefined);
  const ofHoldings = [
    ...held.notes,
    ...held.unpriced.map(({ reason }) => `A holding could not be priced. ${reason}`),
  ];

  return known({
    symbol,
    asOf: run.asOf,
    origin: run.sources.all.some((source) => source.fictional) ? "demo" : run.live ? "live" : "asOf",
    prices: priced.history,
    index: benchmark.series,
    macro: markets?.macro,
    rates: { ...early.rates, ...late.rates },
    ...company,
    peers: compared?.peers ?? [],
    peerLacks: compared && ifAny(compared.lacks),
    holdings: held.priced,
    holdingLacks: ifAny(held.lacks),
    outages: ifAny(outagesOf(asked)),
    lacks: ifAny([...unserved(needed, run.sources), ...series.flatMap(({ lacks }) => lacks)]),
    gaps: [
      ...priced.notes,
      ...outageGaps([...priced.answers, ...asked], company.statements.length > 0),
      ...[company, compared, ...series].flatMap((part) => part?.gaps ?? []),
      ...ofHoldings.map((reason) => ({ topic: "portfolio", reason, serious: false })),
    ],
  });
}
