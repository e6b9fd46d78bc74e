import { randomBytes } from "node:crypto";
import { z } from "zod";
import { type Council, engineOf } from "../council.js";
import { decimalsOf, type Lot, roundMoney, symbolsHeld } from "../domain/account/account.js";
import type { OpeningAccount } from "../domain/book/broker.js";
import { BROKER_NAMES, STRATEGY_NAMES } from "../domain/book/names.js";
import { dayOf } from "../domain/dates.js";
import { CouncilError, parseInput, refuseOption } from "../domain/errors.js";
import { DEFAULT_CAPITAL, type Holding, type Mandate, mandateSchema } from "../domain/mandate.js";
import { lotsOfRows } from "../domain/position/lots.js";
import { daySchema } from "../domain/snapshot/prices.js";
import { listOf } from "../domain/text.js";
import type { Engine } from "../engine.js";
import { pastOrdersIn } from "../memory/past-orders.js";
import { pricePortfolio } from "../portfolio/rebalance/holdings.js";
import { dated, journalIn, stateOf } from "./book.js";
import { brokerFor, connectionOf, refuseIfKilled, storeOf } from "./connections.js";
import { readMarket } from "./market.js";
import { marksOf } from "./settlement.js";
import { type BookView, viewOf } from "./view.js";

const { capital, currency, portfolio, scope } = mandateSchema.shape;
const optionsSchema = z.strictObject({
  /** The cash that it starts with; 100,000 by default. With a portfolio that lists no cash, its whole value. */
  capital,
  currency: currency.unwrap().optional(),
  /** Holdings and cash to start from, as `readPortfolio` gives them. A row's stop and target are kept. */
  portfolio,
  broker: z.enum(BROKER_NAMES).default("local"),
  strategy: z.enum(STRATEGY_NAMES).default("council"),
  /** The day at whose close a portfolio is valued; today by default. */
  asOf: daySchema.optional(),
  scope,
  signal: z.instanceof(AbortSignal).optional(),
});
export type BookOptions = z.input<typeof optionsSchema>;

const unpriced = (why: string): CouncilError =>
  new CouncilError("NO_PRICES", `No book was opened, since ${why}.`);

/** The exits that `analyze` would hold these rows to, their own or our orders'. From then on the book alone keeps them. */
async function lotsOf(
  engine: Engine,
  { symbol, rows }: { symbol: string; rows: readonly Holding[] },
  { asOf, scope, signal }: BookOptions,
): Promise<Lot[]> {
  const prices = await engine.data.prices(symbol, { asOf, signal });
  const today = dayOf(Date.now());
  const seen = { symbol, asOf: asOf ?? today, origin: asOf && asOf < today ? "asOf" : "live" } as const;
  const { judged, gaps } = lotsOfRows(rows, await pastOrdersIn(storeOf(engine, scope), seen), prices);
  if (gaps[0]) refuseOption(`No book was opened, because of ${symbol}. ${gaps[0].reason} ${gaps[0].remedy}`);
  const close = prices.bars.at(-1)?.close ?? 0;
  return judged.flatMap(({ lots, left, conditions }, at) => {
    const { purchasePrice: paid = close, opened: bought } = rows[at] as Holding;
    const row = { symbol, paid, close, bought, ...(conditions.length > 0 && { conditions }) };
    const guarded = lots.map(({ shares, stop, target, until, order, reached }) => ({
      ...{ ...row, shares, analysis: order?.id },
      ...(!reached?.doubt && { stop, target, until, due: reached?.cause }),
    }));
    return left ? [...guarded, { ...row, shares: left }] : guarded;
  });
}

async function startOf(engine: Engine, mandate: Mandate, options: BookOptions): Promise<OpeningAccount> {
  const { currency, capital = DEFAULT_CAPITAL } = mandate;
  if (!mandate.portfolio) return { currency, cash: capital, lots: [] };
  const { asOf, signal } = options;
  const priced = await pricePortfolio(engine.data, mandate, { asOf, signal });
  const lacking = [
    ...priced.unpriced.map(({ ticker }) => ticker),
    ...priced.positions.flatMap(({ symbol, closes }) => (closes.length ? [] : symbol)),
    ...Object.keys(priced.unconverted).map((code) => `cash in ${code}`),
  ];
  if (lacking.length)
    throw unpriced(
      `${listOf(lacking)} cannot be valued. Leave that out of the portfolio, or try again if a source was down`,
    );
  const lots = await Promise.all(priced.positions.map((position) => lotsOf(engine, position, options)));
  return { currency, cash: priced.balance, lots: lots.flat() };
}

/**
 * Starts a book in the council's store: from cash, from a portfolio, or from the account at its broker.
 *
 * @example await openBook(council, "paper", { capital: 50_000, currency: "EUR" });
 */
export async function openBook(council: Council, name: string, options: BookOptions = {}): Promise<BookView> {
  const engine = engineOf(council);
  const { broker, strategy, asOf, signal, ...terms } = parseInput(optionsSchema, options, "option");
  const store = storeOf(engine, terms.scope);
  const journal = journalIn(store, name);
  const taken = `There is already a book ${name}. Give another name.`;
  if ((await journal.read()).length) refuseOption(taken);
  const mandate = mandateSchema.parse(terms);
  const connection = connectionOf(engine, store);
  if (broker !== "local") {
    if (terms.capital || terms.portfolio || asOf || mandate.currency !== "USD")
      refuseOption(
        `A book at ${broker} starts with that account as it stands. Give no capital, currency, portfolio or day.`,
      );
    if (strategy === "reference")
      refuseOption(
        `Every purchase at ${broker} needs a stop, and the reference sets none. Use the local broker.`,
      );
    refuseIfKilled(connection.env);
  }
  const outside = await brokerFor(broker, connection);
  const { currency, ...start } = await (outside ? outside.open(signal) : startOf(engine, mandate, options));

  const date = asOf ?? dayOf(Date.now());
  const symbols = symbolsHeld(start.lots);
  const market = await readMarket(engine.data, { symbols, currency, from: date, dates: [date], signal });
  const marks = marksOf(market, symbols, date);
  const lots = start.lots.map((lot, at) => {
    const mark = marks[lot.symbol];
    if (!mark) throw unpriced(`${lot.symbol} has no recent price or exchange rate`);
    return { ...lot, id: lot.id ?? `start-${at + 1}`, close: mark.close };
  });
  const cash = roundMoney(start.cash, decimalsOf(currency));
  const account = { ...start, currency, cash, lots, marks, date: lots.length ? date : "" };
  const id = randomBytes(6).toString("hex");
  const events = dated([{ type: "opened", version: 1, id, broker, strategy, ...account }]);
  const state = stateOf(name, events);
  if (!(state.own.ledger.value.equity > 0))
    refuseOption("No book was opened, since it would be worth nothing.");
  if (!(await journal.append(events))) refuseOption(taken);
  return viewOf(state);
}
