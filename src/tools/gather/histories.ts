import { historyOn, type RepairedHistory } from "../../domain/bars/history.js";
import { addDays, dayOf } from "../../domain/dates.js";
import { CouncilError } from "../../domain/errors.js";
import type { Close, PriceHistory, Split } from "../../domain/snapshot/prices.js";
import { Memo } from "../http/memo.js";
import { BATCH_MS } from "../http.js";
import { outagesIn } from "./outages.js";
import type { Run } from "./run.js";
import type { SourceRequest, SourceResult, SourceSet } from "./source-set.js";

export const DECADE_DAYS = 3653;
/** About 80 MB. */
const KEPT_BARS = 500_000;
/** After this the sources are asked again, and answer from their own caches until a session has closed. */
const KEPT_MS = 15 * 60_000;

/** A symbol's history on a run's day. */
export interface SourcedHistory extends RepairedHistory {
  /** With those after the day, which vendors' share counts may reflect. */
  allSplits: readonly Split[];
  /** Its closes alone, made once however many runs share the history. */
  closes(): Close[];
  /** What the sources before the one that had it said. */
  answers: readonly SourceResult[];
}

interface Window {
  /** How far back from the run's day; the whole history when absent. */
  days?: number;
  /** Many runs share it, as they do an index. */
  aside?: boolean;
}

interface Found {
  history?: PriceHistory;
  answers: SourceResult[];
}

/** Price histories, fetched once for all the runs that want them. */
export class Histories {
  private readonly memo = new Memo(KEPT_BARS, BATCH_MS);
  /** The latest cut of each shared history: every run on one day wants the same. */
  private readonly cuts = new WeakMap<PriceHistory, { window: string; sourced: SourcedHistory }>();

  constructor(private readonly sourceSet: SourceSet) {}

  /** @throws `UNKNOWN_SYMBOL` or `SOURCE_UNAVAILABLE`. */
  async read(symbol: string, run: Run, window: Window): Promise<SourcedHistory> {
    const found = await this.look(symbol, run, window);
    if ("history" in found) return found;
    throw this.whyNot(symbol, found.answers);
  }

  /** With no history, it gives what the sources said. */
  async look(
    symbol: string,
    run: Run,
    { days, aside = false }: Window,
  ): Promise<SourcedHistory | { answers: readonly SourceResult[] }> {
    const start = days === undefined ? undefined : addDays(run.asOf, -days);
    // Every past day is cut from one whole history, which also shows the splits since.
    const since = run.live && !this.memo.has(`${symbol} `, run.fresh) ? start : undefined;
    const shared = aside || !since;
    const load = (signal: AbortSignal): Promise<Found> =>
      this.find({
        symbol,
        asOf: dayOf(Date.now()),
        since,
        fresh: run.fresh,
        signal,
        revisited: shared,
        aside,
      });
    const { history, answers } = shared
      ? await this.memo.get(`${symbol} ${since ?? ""}`, run, async (signal) => {
          const value = await load(signal);
          const failed = !value.history?.bars.length && value.answers.some((answer) => answer.failure);
          return { value, size: (value.history?.bars.length ?? 0) + 50, freshForMs: failed ? 0 : KEPT_MS };
        })
      : await load(run.signal);
    if (!history) return { answers };
    const [window, cut] = [`${start} ${run.asOf}`, this.cuts.get(history)];
    if (cut?.window === window) return cut.sourced;
    const repaired = historyOn(history, run.asOf, start);
    let made: Close[] | undefined;
    const closes = (): Close[] => {
      made ??= repaired.history.bars.map(({ date, close }) => ({ date, close }));
      return made;
    };
    const sourced = { ...repaired, allSplits: history.splits, answers, closes };
    if (aside) this.cuts.set(history, { window, sourced });
    return sourced;
  }

  /** True when an essential source answered, so that having no history is no outage. */
  denies(answers: readonly SourceResult[]): boolean {
    return answers.some((answer) => !answer.failure && this.sourceSet.isEssential(answer.source));
  }

  private async find(question: SourceRequest): Promise<Found> {
    const sources = this.sourceSet.having("prices");
    const answers: SourceResult[] = [];
    let history: PriceHistory | undefined;
    for (const source of sources) {
      const vital = !question.aside && source === sources.at(-1) && answers.some((answer) => answer.failure);
      const { value, ...answer } = await this.sourceSet.ask(source, "prices", { ...question, vital });
      answers.push(answer);
      history = value ?? history;
      if (value?.bars.length) break;
    }
    return { history, answers };
  }

  /** The error for a symbol of which `look` found no history. */
  whyNot(symbol: string, answers: readonly SourceResult[]): CouncilError {
    const failed = answers.filter((answer) => answer.failure);
    const own = failed.map((answer) => answer.failure?.error).find((error) => error instanceof CouncilError);
    if (own?.code === "UNKNOWN_SYMBOL") return own;
    if (!answers.length)
      return new CouncilError("NO_PRICES", "No source gives prices. Add one that does, such as Yahoo.");
    if (this.denies(answers) || !failed.length) {
      return new CouncilError(
        "UNKNOWN_SYMBOL",
        `No source knows ${symbol}. Check its spelling and exchange suffix, or find it with \`stock-council search NAME\`.`,
      );
    }
    return new CouncilError(
      "SOURCE_UNAVAILABLE",
      `No prices for ${symbol}: ${outagesIn(answers)}. Check the network, or try again in a few minutes.`,
    );
  }
}
