import { roundToTick } from "../account/ticks.js";
import { FUNDAMENTALS } from "../catalogue/company.js";
import type { Check } from "../checks.js";
import { agree } from "../company/subject.js";
import type { Dossier } from "../dossier.js";
import { type Catalogue, numberOf } from "../facts.js";
import { formatMoney, formatValue } from "../format.js";

/** A check with figures on both sides. */
export type Measured = Check & { value: number; threshold: number };

/** Ratios with the price on top, which reach a limit at a price that can be named. */
const PRICE_RATIOS = ["pe", "underlyingPe", "midCyclePe", "pb", "ps", "peg"].map(
  (name) => `fundamentals.${name}`,
);
/** As a factor of the close. */
const FARTHEST_PRICE = 3;

export function isMeasured(check: Check): check is Measured {
  return check.value !== null && check.threshold !== null;
}

/** How far a figure is from its threshold, as a share of the larger: 0.5 when one is twice the other. */
export function away({ value, threshold }: Measured): number {
  return Math.abs(value - threshold) / (Math.max(Math.abs(value), Math.abs(threshold)) || 1);
}

/** The checks with this status, from the nearest to its threshold to the farthest, in proportion. */
export function nearestFirst(checks: readonly Check[], status: Check["status"]): Measured[] {
  return checks
    .filter(isMeasured)
    .filter((check) => check.status === status)
    .sort((a, b) => away(a) - away(b));
}

/** The move that would take a check across its threshold: "its P/E falls from 52.1 to under 40 (a price of …)". */
export function crossing(check: Measured, dossier: Dossier): string {
  const { value, threshold, unit } = check;
  const read = factRead(check, dossier);
  // The catalogue's name is without the caveat ("latest quarter only"), which would break the sentence.
  const label = read && ((FUNDAMENTALS as Catalogue)[read]?.[0] ?? dossier.facts[read]?.label);
  const name = `its ${midSentence(label && unit !== "count" && read !== "fundamentals.score" ? label : check.label)}`;
  const [now, limit] = [formatValue({ value, unit }), formatValue({ value: threshold, unit })];
  if (now === limit) return `${name} moves past its limit of ${limit}, where it stands now`;
  const upTo = check.status === "fail" ? "at least" : "above";
  const [verb, past] = value > threshold ? ["falls", "under"] : ["rises", upTo];
  const move = `${name} ${verb} from ${now} to ${past} ${limit}`;
  const [close, price] = [numberOf(dossier.facts, "market.close"), priceAt(check, dossier)];
  const money = (amount: number): string => formatMoney(amount, dossier.instrument.currency);
  // Nobody waits for a price that far off: such a multiple is mended by the profit.
  return close && price && agree(price, close, FARTHEST_PRICE)
    ? `${move} (a price of ${money(price)}, against ${money(close)} now)`
    : move;
}

function factRead({ evidence, value }: Measured, { facts }: Dossier): string | undefined {
  return evidence.find((id) => isClose(numberOf(facts, id), value));
}

/** The price at which a check on a price ratio meets its threshold. */
export function priceAt(check: Measured, dossier: Dossier): number | undefined {
  const [read, close] = [factRead(check, dossier), numberOf(dossier.facts, "market.close")];
  if (!close || !read || !PRICE_RATIOS.includes(read) || check.value <= 0) return undefined;
  return roundToTick((close * check.threshold) / check.value, dossier.instrument, "down");
}

/** A sentence from `crossing` that names a price rests on the close too. */
export function withClose(evidence: readonly string[]): readonly string[] {
  return evidence.some((id) => PRICE_RATIOS.includes(id)) ? [...evidence, "market.close"] : evidence;
}

function isClose(fact: number | undefined, value: number): boolean {
  return fact !== undefined && Math.abs(fact - value) <= Math.abs(value) * 1e-6;
}

/** "Return on equity" loses its capital; "P/E" and "EPS growth" keep theirs. */
export function midSentence(label: string): string {
  return label.replace(/^[A-Z](?=[a-z])/, (initial) => initial.toLowerCase());
}
