import type { Check } from "../checks.js";
import type { Facts } from "../facts.js";
import { formatValue } from "../format.js";
import type { Books } from "./books.js";
import { compare, verdict } from "./compare.js";
import { latest } from "./periods.js";
import type { Fundamental, Readings } from "./ratios.js";

/** What the score, the flags and the thesis judge. The readings keep their signs even when amounts are withheld. */
export interface Standing {
  books: Books;
  readings: Readings;
  facts: Facts;
}

/** Whether an amount is below zero; `undefined` when it is not known. */
export function isNegative({ readings }: Standing, name: Fundamental): boolean | undefined {
  const value = readings[name]?.value;
  return value === undefined ? undefined : value < 0;
}

/** " of GBP 223.2 million", without its sign; nothing when the amount is withheld. */
export function ofAmount({ facts }: Standing, name: Fundamental): string {
  const fact = facts[`fundamentals.${name}`];
  return typeof fact?.value === "number"
    ? ` of ${formatValue({ ...fact, value: Math.abs(fact.value) })}`
    : "";
}

/** Net debt against EBITDA. Net cash always passes, and net debt with no EBITDA always fails. */
export function debtLoad(standing: Standing, label: string, limit: number): Check {
  const test = {
    id: "netDebtToEbitda",
    label,
    subject: "Net debt to EBITDA",
    fact: "fundamentals.netDebtToEbitda",
  };
  const { netDebt } = standing.readings;
  const amount = ofAmount(standing, "netDebt");
  if (netDebt && netDebt.value <= 0) {
    return verdict(test, "pass", `It has net cash${amount}.`, ["fundamentals.netDebt"]);
  }
  const ebitda = latest(standing.books.current, "debt", "cash", "ebitda")?.figures.ebitda;
  if (netDebt && ebitda !== undefined && ebitda <= 0) {
    return verdict(test, "fail", `It has net debt${amount} and no positive EBITDA to repay it from.`, [
      "fundamentals.netDebt",
    ]);
  }
  return compare(standing.facts, test, "max", limit);
}
