import { whyNotTrading } from "../../domain/bars/history.js";
import type { SnapshotRequest } from "../../domain/contracts/market-data.js";
import { CouncilError } from "../../domain/errors.js";
import { exchangeOf } from "../../domain/listing/exchanges.js";
import type { Snapshot } from "../../domain/snapshot/snapshot.js";
import { gatherCompany } from "./company.js";
import { DECADE_DAYS, type Histories, type SourcedHistory } from "./histories.js";
import { gatherHoldings } from "./holdings.js";
import { gatherIndex, gatherMacro, gatherRates } from "./markets.js";
import { outageGaps, outagesOf, unserved } from "./outages.js";
import type { Run } from "./run.js";
import type { SourceSet } from "./source-set.js";

function notAShare(symbol: string, kind: string): CouncilError {
  const article = /^[aeiou]/i.test(kind) ? "an" : "a";
  return new CouncilError(
    "NOT_A_SHARE",
    `${symbol} is ${article} ${kind}, not a company's share. Give a company's ticker, such as AAPL or HSBA.L.`,
  );
}

/** The listing's prices, if it is a share that was trading on the day. */
async function tradedShare(
  histories: Histories,
  symbol: string,
  run: Run,
  { scope }: SnapshotRequest,
): Promise<SourcedHistory> {
  const sourced = await histories.read(symbol, run, { days: DECADE_DAYS });
  const { history } = sourced;
  if (history.kind !== "share" && scope !== "press") throw notAShare(symbol, history.kind);
  const stopped = whyNotTrading(history.bars, run.asOf);
  if (stopped) {
    const advice = history.bars.length
      ? "It may be suspended or delisted: check the ticker, or analyse an earlier day with --as-of"
      : "Check the ticker and the day";
    throw new CouncilError("NO_PRICES", `${symbol} ${stopped}. ${advice}.`);
  }
  return sourced;
}

/** Asks every source at once, and then for the rates of the currencies that their answers are in. */
export async function gatherSnapshot(
  sourceSet: SourceSet,
  histories: Histories,
  symbol: string,
  request: SnapshotRequest,
  run: Run,
): Promise<Snapshot> {
  if (symbol.startsWith("^")) throw notAShare(symbol, "index");
  if (symbol.includes("="))
    throw notAShare(symbol, symbol.endsWith("X") ? "currency pair" : "futures contract");
  const listing = tradedShare(histories, symbol, run, request);
  const likely = [exchangeOf(symbol)?.currency, ...request.currencies];
  const [
    { history: prices, notes, answers: priceAnswers },
    { answers, comparing, ...company },
    benchmark,
    held,
    markets,
    early,
  ] = await Promise.all([
    listing,
    gatherCompany(sourceSet, symbol, request, run, listing),
    gatherIndex(histories, symbol, run),
    gatherHoldings(sourceSet, histories, request.holdings ?? [], run),
    request.extras?.includes("macro")
      ? listing.then(({ history }) => gatherMacro(histories, history.currency, run))
      : undefined,
    gatherRates(histories, likely, run),
  ]);
  // Peers that are found take three requests in a row, so no rate waits for them: they share the listing's.
  const named = request.peers?.length ? (await comparing).peers.flatMap((peer) => [peer, peer.metrics]) : [];
  const stated = [prices, ...company.statements, ...company.metrics, ...held.priced, ...named];
  const currencies = stated.map(({ currency }) => currency).filter((currency) => !likely.includes(currency));
  const [late, compared] = await Promise.all([gatherRates(histories, currencies, run), comparing]);
  const outages = outagesOf([...answers, ...compared.answers]);
  const lacks = [
    ...unserved(
      answers.filter(({ part }) => !request.unread?.includes(part)),
      sourceSet,
    ),
    ...[benchmark, early, late, markets].flatMap((part) => part?.lacks ?? []),
  ];

  return {
    symbol,
    asOf: run.asOf,
    origin: sourceSet.sources.some((source) => source.fictional) ? "demo" : run.live ? "live" : "asOf",
    prices,
    ...(benchmark.series && { index: benchmark.series }),
    ...(markets && { macro: markets.macro }),
    rates: { ...early.rates, ...late.rates },
    ...company,
    peers: compared.peers,
    ...(compared.lacks.length > 0 && { peerLacks: compared.lacks }),
    holdings: held.priced,
    ...(held.lacks.length > 0 && { holdingLacks: held.lacks }),
    ...(outages.length > 0 && { outages }),
    ...(lacks.length > 0 && { lacks }),
    gaps: [
      ...notes,
      ...outageGaps([...priceAnswers, ...answers, ...compared.answers], company.statements.length > 0),
      ...company.gaps,
      ...compared.gaps,
      ...benchmark.gaps,
      ...early.gaps,
      ...late.gaps,
      ...(markets?.gaps ?? []),
      ...held.notes.map((reason) => ({ topic: "portfolio", reason, serious: false })),
      ...held.unpriced.map(({ reason }) => ({
        topic: "portfolio",
        reason: `A holding could not be priced. ${reason}`,
        serious: false,
      })),
    ],
  };
}
