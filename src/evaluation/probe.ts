import { z } from "zod";
import { type Council, engineOf } from "../council.js";
import type { Models } from "../domain/contracts/models.js";
import type { Store } from "../domain/contracts/store.js";
import { addDays, dayOf } from "../domain/dates.js";
import { CouncilError, parseInput, refuseOption } from "../domain/errors.js";
import { parseTicker } from "../domain/listing/symbols.js";
import { addMonths } from "../domain/simulation/schedule.js";
import type { PriceHistory } from "../domain/snapshot/prices.js";
import { median } from "../domain/statistics.js";
import { jsonIn, plainText } from "../domain/text.js";
import { totalUsage, type Usage } from "../domain/turns.js";
import { readPrompt } from "../nodes/prompts.js";

/** Prices so often quoted that a model knows them if it knows any. */
const FAMOUS = ["^GSPC", "AAPL", "MSFT", "AMZN", "NVDA"];
const MONTHS = 48;
/** An answer this near the close counts as remembered. */
const TOLERANCE = 0.03;
/** A model knows its last months only faintly, so the cutoff is put this much after the last that it shows. */
const MARGIN_MONTHS = 3;

/** What one model remembers. */
export interface Probe {
  /** As `provider:id`, and the version that answered. */
  model: string;
  version: string;
  symbols: string[];
  /** Oldest first. `error` is the median of the answers given, as a fraction of the close. */
  months: { month: string; asked: number; answered: number; remembered: number; error: number | null }[];
  /** The last month of which it remembers more than half the prices; null when there is none. */
  lastRemembered: string | null;
  /** The last day that it should be taken to know of. */
  cutoff: string | null;
  /** Whether the council's store now has the cutoff for its backtests. */
  saved: boolean;
  usage: Usage;
}

interface ProbeOptions {
  /** Listings or indices to ask about, up to ten: the S&P 500 and four of its largest members by default. */
  tickers?: readonly string[];
  /** Ask again, even if the replies are in the cache. */
  fresh?: boolean;
  signal?: AbortSignal;
}

const optionsSchema = z.strictObject({
  tickers: z.array(z.string()).min(1).max(10).default(FAMOUS),
  fresh: z.boolean().default(false),
  signal: z.instanceof(AbortSignal).optional(),
});
const replySchema = z.strictObject({
  closes: z.array(z.strictObject({ month: z.string(), close: z.number().min(0) })),
});
const noteSchema = z.object({ cutoff: z.iso.date(), version: z.string() });
const noteKey = (model: string): string => `cutoff:${model}`;

/** A month's last close on each basis that a model could have read it on: before and after each later split. */
function closesIn(month: string, { bars, splits }: PriceHistory): number[] {
  const last = bars.findLast(({ date }) => date.startsWith(month));
  if (!last) return [];
  const later = splits.filter(({ date }) => date > last.date).sort((a, b) => b.date.localeCompare(a.date));
  const closes = [last.close];
  for (const { ratio } of later) closes.push((closes.at(-1) as number) * ratio);
  return closes;
}

/** The model's error for each month that has a close; null where it gave no answer. */
async function examine(
  models: Models,
  { seat, symbol, history }: { seat: string; symbol: string; history: PriceHistory },
  months: readonly string[],
  { fresh, signal }: z.output<typeof optionsSchema>,
): Promise<{ errors: Map<string, number | null>; version: string; usage: Usage }> {
  const asked = months.filter((month) => closesIn(month, history).length);
  const name = history.name ? ` («${plainText(history.name, 80).replace(/[«»]/g, "")}»)` : "";
  const answer = await models.ask<z.infer<typeof replySchema>>({
    ...{ seat, round: 1, vote: 1, fresh, config: { signal }, schema: replySchema },
    system: readPrompt("probe").text,
    user: `${symbol}${name}, in ${history.currency}. The months: ${asked.join(", ")}.`,
    accept: (reply) => {
      const value = replySchema.safeParse(reply).data;
      return value ? { value } : { problem: "The reply did not fit the schema." };
    },
  });
  if ("failure" in answer) throw new CouncilError("SEAT_FAILED", `${answer.failure} Run the probe again.`);
  const errorIn = (month: string): number | null => {
    const given = answer.value.closes.find((one) => one.month.startsWith(month))?.close;
    return given ? Math.min(...closesIn(month, history).map((close) => Math.abs(given / close - 1))) : null;
  };
  const errors = new Map(asked.map((month) => [month, errorIn(month)]));
  return { errors, version: answer.model, usage: answer.usage };
}

/**
 * Finds how far the knowledge of each of the council's models reaches, by asking for four years of month-end
 * prices with no data. The cutoff is kept in the council's store, where `backtest` looks for it.
 */
export async function probe(council: Council, options: ProbeOptions = {}): Promise<Probe[]> {
  const { models, lineUp, data, store } = engineOf(council);
  const settings = parseInput(optionsSchema, options, "option");
  const symbols = [...new Set(settings.tickers.map((ticker) => parseTicker(ticker)))];
  const seats = new Map(Object.entries(lineUp.models).map(([seat, model]) => [model, seat]));
  seats.delete("rules");
  if (!models || !seats.size)
    refuseOption("No model has a seat, and rules remember nothing. Set a model's key to probe it.");
  const { signal } = settings;
  const subjects = await Promise.all(
    symbols.map(async (symbol) => ({ symbol, history: await data.prices(symbol, { signal }) })),
  );
  const thisMonth = `${dayOf(Date.now()).slice(0, 7)}-01`;
  const calendar = Array.from({ length: MONTHS }, (_, at) => addMonths(thisMonth, at - MONTHS).slice(0, 7));

  const probes: Probe[] = [];
  for (const [model, seat] of seats) {
    const papers = await Promise.all(
      subjects.map((subject) => examine(models, { seat, ...subject }, calendar, settings)),
    );
    const months = calendar.map((month) => {
      const asked = papers.filter(({ errors }) => errors.has(month));
      const errors = asked.flatMap((paper) => paper.errors.get(month) ?? []);
      const remembered = errors.filter((error) => error <= TOLERANCE).length;
      const error = median(errors) ?? null;
      return { month, asked: asked.length, answered: errors.length, remembered, error };
    });
    const lastRemembered = months.findLast(({ asked, remembered }) => remembered * 2 > asked)?.month ?? null;
    const cutoff = lastRemembered && addDays(addMonths(`${lastRemembered}-01`, MARGIN_MONTHS + 1), -1);
    const version = papers[0]?.version ?? model;
    const saved = Boolean(store && cutoff);
    if (saved) await store?.notes.set(noteKey(model), JSON.stringify({ cutoff, version }));
    const usage = totalUsage(papers.map((paper) => paper.usage));
    probes.push({ model, version, symbols, months, lastRemembered, cutoff, saved, usage });
  }
  return probes;
}

/**
 * The latest cutoff that `probe` found among these models. It is unknown if any was never probed, or if an
 * alias now leads to another version than the one that was.
 */
export async function rememberedCutoff(
  store: Store | undefined,
  models: readonly string[],
  versions: ReadonlyMap<string, string>,
): Promise<string | null> {
  let latest = "";
  for (const model of models) {
    const text = await store?.notes.get(noteKey(model)).catch(() => undefined);
    const note = noteSchema.safeParse(jsonIn(text ?? "")).data;
    if (!note || note.version !== (versions.get(model) ?? note.version)) return null;
    if (note.cutoff > latest) latest = note.cutoff;
  }
  return latest;
}
