import { z } from "zod";
import { CouncilError, parseInput } from "../../domain/errors.js";
import { type Portfolio, portfolioSchema } from "../../domain/mandate.js";
import { majorUnit } from "../../domain/money.js";
import { parseTicker } from "../../domain/symbols.js";
import { amountReader, currencyIn } from "./amounts.js";
import { columnsOf, keyOf } from "./columns.js";
import { badFile, parseJson, quoted } from "./text.js";

const fields = z.record(z.string(), z.unknown());
const outlineSchema = z.strictObject({
  holdings: z.array(fields).max(100_000).default([]),
  cash: z.record(z.string(), z.unknown(), 'expected amounts by currency, such as {"USD": 5000}').nullish(),
});

function outlineOf(json: unknown): z.output<typeof outlineSchema> {
  const given = Array.isArray(json) ? { holdings: json } : parseInput(fields, json, "portfolio");
  const named = Object.entries(given).map(([key, value]) => [
    keyOf(key).replace("positions", "holdings"),
    value,
  ]);
  return parseInput(outlineSchema, Object.fromEntries(named), "portfolio");
}

/** A `Portfolio` as JSON, or its holdings alone. Keys may be spelt as a CSV's titles, and numbers quoted. */
export function parsePositionsJson(text: string): Portfolio {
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
    const columns = columnsOf(Object.keys(record));
    const [ticker, shares, paid, currency] = [
      columns.ticker,
      columns.shares,
      columns.purchasePrice,
      columns.currency,
    ].map((at) => Object.values(record)[at ?? -1]);
    try {
      const price = number(paid, "purchase price");
      const { divisor } = majorUnit(String(currency));
      return {
        ticker:
          typeof ticker === "string" || typeof ticker === "number" ? parseTicker(String(ticker)) : ticker,
        shares: number(shares, "quantity"),
        ...(price !== undefined && { purchasePrice: typeof price === "number" ? price / divisor : price }),
      };
    } catch (error) {
      throw error instanceof CouncilError ? badFile(`Holding ${index + 1}: ${error.message}`) : error;
    }
  });
  const balances = new Map<string, unknown>();
  for (const [key, value] of Object.entries(cash ?? {})) {
    const code = currencyIn(key.trim()) ?? key;
    if (balances.has(code)) throw badFile(`Cash in ${quoted(code)} is listed twice. Add the amounts up.`);
    if (majorUnit(code).divisor > 1)
      throw badFile(`Give the cash in ${majorUnit(code).currency}, not ${code}.`);
    balances.set(code, number(value, "cash", code));
  }
  return parseInput(
    portfolioSchema,
    { holdings: lots, ...(cash && { cash: Object.fromEntries(balances) }) },
    "portfolio",
  );
}
