/** Codes of the hundredths that some exchanges quote in. Case matters: "GBp" is pence, "GBP" pounds. */
const MINOR_UNITS: ReadonlyMap<string, string> = new Map([
  ["GBp", "GBP"],
  ["GBX", "GBP"],
  ["ZAc", "ZAR"],
  ["ILA", "ILS"],
]);

/** The currencies whose shares may be quoted in hundredths. */
export const QUOTED_IN_HUNDREDTHS: ReadonlySet<string> = new Set(MINOR_UNITS.values());

/** The currency behind a quoting code, and what to divide a quoted price by to get there. */
export function majorUnit(code: string): { currency: string; divisor: number } {
  const currency = MINOR_UNITS.get(code);
  return currency ? { currency, divisor: 100 } : { currency: code, divisor: 1 };
}

/** A price in major units as the exchange quotes it: GBP 7.835 is 783.5 in "GBp". */
export function toQuoted(price: number, quotedIn: string): number {
  return Number((price * majorUnit(quotedIn).divisor).toPrecision(12));
}
