import { CouncilError } from "../../domain/errors.js";
import { inTurns } from "../../domain/in-turns.js";
import { exchangeOf } from "../../domain/listing/exchanges.js";
import { parseTicker } from "../../domain/listing/symbols.js";
import { listOf } from "../../domain/text.js";
import { known } from "../fields.js";
import { unserved } from "./outages.js";
import type { Run } from "./run.js";
import { foundIn, type SourceRequest, type SourceResult } from "./source-set.js";

const MAX_CANDIDATES = 6;
const MAX_NAMED = 20;

/** The peers that a user named, in Yahoo's spelling. */
export function parsePeers(tickers: readonly string[] = []): string[] {
  if (tickers.length > MAX_NAMED)
    throw new CouncilError("BAD_OPTION", `${tickers.length} peers are too many. Name at most ${MAX_NAMED}.`);
  return tickers.map(parseTicker);
}

/** The sources' suggestions that are tickers. */
function candidatesIn(answers: readonly SourceResult<"peers">[]): string[] {
  return inTurns(answers.map(({ value = [] }) => value)).flatMap((ticker) => {
    try {
      return parseTicker(ticker);
    } catch {
      return [];
    }
  });
}

/**
 * Each peer's industry and metrics, all at once. When a source fails there are `lacks` and no peers, since one
 * that is left out would move the median that the P/E is held to.
 */
export async function gatherPeers(question: SourceRequest, names: readonly string[], { sources }: Run) {
  const named = names.length > 0;
  const answers = named ? [] : await sources.atOnce("peers", question);
  const symbols = [...new Set(named ? names : candidatesIn(answers))]
    .filter((symbol) => symbol !== question.symbol)
    .slice(0, named ? MAX_NAMED : MAX_CANDIDATES);
  // A mere suggestion is not worth a paid call to a source that fills in.
  const able = (part: "profile" | "metrics") =>
    sources.having(part).filter((source) => named || sources.isEssential(source.name));

  const found = await Promise.all(
    symbols.map(async (symbol) => {
      const about = { ...question, symbol, profile: undefined, aside: true };
      const [profiles, figures] = await Promise.all([
        sources.inTurn("profile", about, able("profile")),
        sources.inTurn("metrics", about, able("metrics")),
      ]);
      const { name, industry, currency = exchangeOf(symbol)?.currency } = foundIn(profiles) ?? {};
      const metrics = foundIn(figures);
      const peer =
        metrics && currency ? known({ symbol, name, named, industry, currency, metrics }) : undefined;
      const lacks = unserved([...profiles, ...figures], sources)
        .slice(0, 1)
        .map((lack) => ({ ...lack, need: `figures of the peer ${symbol}` }));
      return { symbol, peer, lacks, cause: figures.find((answer) => answer.failure)?.failure?.cause };
    }),
  );
  const lacks = [...unserved(answers, sources), ...found.flatMap((one) => one.lacks)];
  const missing = found.filter(({ peer, cause }) => !peer && (named || cause));
  const cause = missing.find((one) => one.cause)?.cause ?? "no source has figures";
  const reason = `The peer comparison leaves out ${listOf(missing.map((one) => one.symbol))} (${cause}).`;
  return {
    peers: lacks.length ? [] : found.flatMap(({ peer }) => peer ?? []),
    answers,
    lacks,
    gaps: missing.length ? [{ topic: "fundamentals", reason, serious: false }] : [],
  };
}
