import { historyOn, type RepairedHistory } from "../../domain/bars/history.js";
import { addDays, dayOf } from "../../domain/dates.js";
import { CouncilError } from "../../domain/errors.js";
import type { Close, PriceHistory, Split } from "../../domain/snapshot/prices.js";
import { outagesIn } from "./outages.js";
import type { Run } from "./run.js";
import type { SourceRequest, SourceResult, SourceSet } from "./source-set.js";

export const DECADE_DAYS = 3653;
/** After this the sources are asked again, and answer from their own caches until a session has closed. */
const KEPT_MS = 15 * 60_000;

/** A symbol's history on a run's day. */
export interface SourcedHistory extends RepairedHistory {
  /** With those after the day, which vendors' share counts may reflect. */
  allSplits: readonly Split[];
  /** Its closes alone, made once however many runs share the history. */
  closes(): Close[];
}

/** What each source said, up to the one that had the history. */
type Answers = readonly SourceResult[];

interface Window {
  /** How far back from the run's day; the whole history when absent. */
  days?: number;
  /** Many runs share it, as they do an index. */
  aside?: boolean;
}

/** The latest cut of each shared history: every run on one day wants the same. */
const cuts = new WeakMap<PriceHistory, { window: string; sourced: SourcedHistory }>();

async function askInTurn(sources: SourceSet, question: SourceRequest) {
  const able = sources.having("prices");
  const answers: SourceResult[] = [];
  let history: PriceHistory | undefined;
  for (const source of able) {
    const vital = !question.aside && source === able.at(-1) && answers.some((answer) => answer.failure);
    const { value, ...answer } = await sources.ask(source, "prices", { ...question, vital });
    answers.push(answer);
    history = value ?? history;
    if (value?.bars.length) break;
  }
  const size = history?.bars.length ?? 0;
  const failed = !size && answers.some((answer) => answer.failure);
  return { value: { history, answers }, size: size + 50, freshForMs: failed ? 0 : KEPT_MS };
}

/** A history, if any source has one. It is fetched once for all the runs that want it. */
export async function findHistory(
  symbol: string,
  run: Run,
  { days, aside = false }: Window,
): Promise<{ found?: SourcedHistory; answers: Answers }> {
  const { sources, fresh } = run;
  const start = days === undefined ? undefined : addDays(run.asOf, -days);
  // Every past day is cut from one whole history, which also shows the splits since.
  const since = run.live && !sources.histories.has(`${symbol} `, fresh) ? start : undefined;
  const revisited = aside || !since;
  const load = (signal: AbortSignal) =>
    askInTurn(sources, { symbol, asOf: dayOf(Date.now()), since, fresh, signal, revisited, aside });
  const { history, answers } = revisited
    ? await sources.histories.get(`${symbol} ${since ?? ""}`, run, load)
    : (await load(run.signal)).value;
  if (!history) return { answers };
  const [window, cut] = [`${start} ${run.asOf}`, cuts.get(history)];
  if (cut?.window === window) return { found: cut.sourced, answers };
  const repaired = historyOn(history, run.asOf, start);
  let made: Close[] | undefined;
  const closes = (): Close[] => {
    made ??= repaired.history.bars.map(({ date, close }) => ({ date, close }));
    return made;
  };
  const found = { ...repaired, allSplits: history.splits, closes };
  if (aside) cuts.set(history, { window, sourced: found });
  return { found, answers };
}

/** The failures that left a symbol with no history. Once an essential source has answered, that is no outage. */
export function failuresIn(answers: Answers, { sources }: Run): Answers {
  const isDenied = answers.some(({ source, failure }) => !failure && sources.isEssential(source));
  return isDenied ? [] : answers.filter(({ failure }) => failure);
}

/** The error for a symbol that has no history: `UNKNOWN_SYMBOL`, `SOURCE_UNAVAILABLE` or `NO_PRICES`. */
export function noHistory(symbol: string, answers: Answers, run: Run): CouncilError {
  const own = answers.map(({ failure }) => failure?.error).find((error) => error instanceof CouncilError);
  if (own?.code === "UNKNOWN_SYMBOL") return own;
  if (!answers.length)
    return new CouncilError("NO_PRICES", "No source gives prices. Add one that does, such as Yahoo.");
  if (failuresIn(answers, run).length) {
    const message = `No prices for ${symbol}: ${outagesIn(answers)}. Check the network, or try again in a few minutes.`;
    return new CouncilError("SOURCE_UNAVAILABLE", message);
  }
  const message = `No source knows ${symbol}. Check its spelling and exchange suffix, or find it with \`stock-council search NAME\`.`;
  return new CouncilError("UNKNOWN_SYMBOL", message);
}
