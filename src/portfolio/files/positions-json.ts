import { z } from "zod";
import { parseInput } from "../../domain/errors.js";
import { majorUnit } from "../../domain/listing/money.js";
import { splitTicker } from "../../domain/listing/symbols.js";
import { portfolioSchema } from "../../domain/mandate.js";
import { type Amount, amountReader, currencyIn } from "./amounts.js";
import { headerOf, keyOf } from "./columns.js";
import { daysIn } from "./days.js";
import { cluesIn, entryOf, otherAsset } from "./entries.js";
import type { Field } from "./layouts.js";
import { type Positions, untilIn, type WrittenLot } from "./lots.js";
import { at, badFile, parseJson, quoted } from "./text.js";

const fields = z.record(z.string(), z.unknown());
const outlineSchema = z.strictObject({
  holdings: z.array(fields).max(100_000).default([]),
  cash: z.record(z.string(), z.unknown(), 'expected amounts by currency, such as {"USD": 5000}').nullish(),
});

const figuresSchema = z.object({
  shares: z.number().positive(),
  purchasePrice: z.number().nonnegative().optional(),
  stop: z.number().nonnegative().optional(),
  target: z.number().nonnegative().optional(),
  value: z.number().optional().catch(undefined),
  price: z.number().positive().optional().catch(undefined),
});

function outlineOf(json: unknown): z.output<typeof outlineSchema> {
  const given = Array.isArray(json) ? { holdings: json } : parseInput(fields, json, "portfolio");
  const named = Object.entries(given).map(([key, one]) => [keyOf(key).replace("positions", "holdings"), one]);
  return parseInput(outlineSchema, Object.fromEntries(named), "portfolio");
}

/** A `Portfolio` as JSON, or its holdings alone. Keys may be spelt as a CSV's titles, and numbers quoted. */
export function parsePositionsJson(text: string): Positions {
  const { holdings, cash } = outlineOf(parseJson(text));
  const values = [...holdings, cash ?? {}].flatMap((record) => Object.values(record));
  const amount = amountReader(values.filter((value) => typeof value === "string"));
  const number = (value: unknown, what: string, currency?: string): unknown => {
    if (typeof value !== "string") return value ?? undefined;
    const read = amount(value, what);
    if (!read?.currency || read.currency === currency) return read?.value;
    throw badFile(`The ${what} ${quoted(value)} has a currency in it. Give the number alone.`);
  };

  const lots = holdings.map((record, index) => {
    const place = `Holding ${index + 1}`;
    const header = headerOf(Object.keys(record));
    const cells = Object.values(record);
    const texts = cells.map((cell) => (typeof cell === "object" ? "" : String(cell)));
    const entry = entryOf(header, texts);
    const given = (field: Field, what: string): unknown => number(cells[header.columns[field] ?? -1], what);
    return at(place, (): WrittenLot => {
      const figures = {
        shares: given("shares", "quantity"),
        purchasePrice: given("purchasePrice", "purchase price"),
        stop: given("stop", "stop"),
        target: entry.target.includes("%") ? undefined : given("target", "target"),
        value: cells[header.columns.value ?? -1],
        price: cells[header.columns.price ?? -1],
      };
      const { shares, purchasePrice, stop, target, value, price } = parseInput(
        figuresSchema,
        figures,
        "holding",
      );
      const currency = currencyIn(entry.currency);
      const money = (figure?: number): Amount | undefined =>
        figure === undefined ? undefined : { value: figure, currency };
      const major = (figure?: number): Amount | undefined =>
        figure === undefined ? undefined : { value: figure / majorUnit(currency ?? "").divisor };
      const clues = cluesIn({ ...entry, price: "" }, place, { amount, days: [] });
      const unlisted = value !== undefined && !splitTicker(entry.ticker).suffixes.length && !entry.isin;
      return {
        ...clues,
        // Beside a value, the currency is that value's, and may be the account's.
        currency: value === undefined ? currency : undefined,
        price: money(price),
        shares,
        paid: major(purchasePrice),
        until: untilIn(entry),
        stop: major(stop || undefined),
        target: major(target || undefined),
        asQuoted: false,
        value: money(value),
        traded: daysIn(entry.traded),
        asset: otherAsset(entry) ?? (unlisted ? "holding" : undefined),
      };
    });
  });
  const balances = new Map<string, unknown>();
  for (const [key, value] of Object.entries(cash ?? {})) {
    const code = currencyIn(key.trim()) ?? key;
    if (balances.has(code)) throw badFile(`Cash in ${quoted(code)} is listed twice. Add the amounts up.`);
    if (majorUnit(code).divisor > 1)
      throw badFile(`Give the cash in ${majorUnit(code).currency}, not ${code}.`);
    balances.set(code, number(value, "cash", code));
  }
  const stated = cash ? { cash: Object.fromEntries(balances) } : {};
  return { lots, cash: parseInput(portfolioSchema, stated, "portfolio").cash, days: [] };
}
