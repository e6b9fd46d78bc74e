import { showBook, showCycle } from "../book/books.js";
import { cycleBook } from "../book/run.js";
import type { CycleView } from "../book/view.js";
import { tradesIn } from "../domain/account/account.js";
import { counted } from "../domain/format.js";
import type { NightCycle } from "../domain/watch/night.js";
import { nightBefore } from "../memory/nights.js";
import type { NightlySettings } from "../options/nightly.js";
import { councilWithin, type Tonight } from "./tonight.js";

type Named = NonNullable<NightlySettings["books"]>[number];

/** These strategies would take any tickers as the lines of their portfolio. */
const KEEP_THEIR_OWN = ["reference"];

/** Whether no session has closed since a cycle that left nothing undone. */
async function hasNothingNew({ store, night }: Tonight, book: string): Promise<boolean> {
  const before = night.isQuiet ? await nightBefore(store.notes, night.night) : undefined;
  const last = before?.cycles.find((one) => one.book === book);
  if (!last || last.halted || last.unchecked.length) return false;
  return last.orders.every(({ status }) => status === "open");
}

async function cycleOnce(tonight: Tonight, { name: book, ...approval }: Named): Promise<NightCycle> {
  const { store, night, run } = tonight;
  const { cycles, strategy } = await showBook(store, book);
  const begun = night.begun.find((one) => one.book === book);
  if (!begun) night.begun.push({ book, cycles });
  await tonight.save();
  const before = begun?.cycles ?? cycles;

  const { capital: _a, currency: _b, portfolio: _c, committedCash: _d, ...terms } = run;
  const judged = night.verdicts.flatMap(({ symbol, action }) => (action ? symbol : []));
  const options = { ...terms, ...approval, tickers: KEEP_THEIR_OWN.includes(strategy) ? [] : judged };
  // Its instructions are read and its stops renewed on any night. A reference's coins trade on every day.
  const exitsOnly = !KEEP_THEIR_OWN.includes(strategy) && (await hasNothingNew(tonight, book));
  const last = await cycleBook(councilWithin(tonight, 1), book, options, { begunAfter: before, exitsOnly });
  const { cycle, halted, findings } = last;
  // What a killed run's cycle settled and had approved is tonight's news too.
  const cutShort: CycleView[] = [];
  for (let number = before + 1; number < cycle; number++) cutShort.push(await showCycle(store, book, number));
  const movements = [...cutShort, last].flatMap((one) => one.movements);
  const orders = [...cutShort.filter((one) => one.approval?.approved), last].flatMap((one) => one.orders);
  return {
    ...{ book, cycle, halted, totalReturn: (await showBook(store, book)).totalReturn },
    exits: tradesIn(movements).flatMap(({ symbol, cause }) =>
      cause === "order" || cause === "hand" ? [] : { symbol, cause },
    ),
    orders: orders.map(({ ticker, side, weight, status }) => ({ symbol: ticker, side, weight, status })),
    unchecked: findings.flatMap(({ symbol, failed }) => (failed ? symbol : [])),
  };
}

/** One book's failure stops the night only after the others have had their cycles. */
export async function cycleBooks(tonight: Tonight): Promise<string> {
  const { settings, night } = tonight;
  const errors: unknown[] = [];
  for (const one of settings.books ?? []) {
    if (night.cycles.some(({ book }) => book === one.name)) continue;
    try {
      night.cycles.push(await cycleOnce(tonight, one));
    } catch (error) {
      errors.push(error);
    }
  }
  if (errors.length) throw errors[0];
  return `${counted(night.cycles.length, "cycle")}.`;
}
