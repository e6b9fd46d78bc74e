import { z } from "zod";
import { compareDays, daysBetween } from "../../domain/dates.js";
import { lenient } from "../../domain/lenient.js";
import { latestOf, parseShape, rowsOf } from "../fields.js";
import { TAGS, type TaggedItem } from "./tags.js";

export const QUARTER_DAYS = 91.3;

/** Proxy statements and prospectuses repeat figures, often in the wrong scale, so only reports count. */
const REPORT = /^(10-[KQ]T?|20-F|40-F|6-K)(\/A)?$/;
const ANNUAL_REPORT = /^(10-K|20-F|40-F)/;

/** The `quarters` to `end`. With 0 quarters, the balance on that day. */
export interface FiscalPeriod {
  end: string;
  quarters: number;
}

/** One filing's copy of one figure. */
export interface FiledValue extends FiscalPeriod {
  value: number;
  /** "USD", "USD/shares" or "shares". */
  unit: string;
  form: string;
  filed: string;
}

/** A company's figures by tag and then by `periodKey`, with each period's copies in order of filing. */
export type CompanyFacts = Record<string, Record<string, FiledValue[]>>;

const periodKey = ({ end, quarters }: FiscalPeriod): string => `${end}/${quarters}`;

const day = z.iso.date();
const factsSchema = rowsOf({
  start: day.optional(),
  end: day,
  val: z.number(),
  form: z.string(),
  filed: day,
});
const tagSchema = lenient(z.object({ units: z.record(z.string(), factsSchema.catch([])) }));
const replySchema = z.object({ facts: z.record(z.string(), lenient(z.record(z.string(), z.unknown()))) });

/** Indexes the tags that we read. A fact's `fy`, `fp` and `frame` describe its filing, so dates alone place it. */
export function indexFacts(reply: unknown): CompanyFacts {
  const { facts } = parseShape(replySchema, reply);
  const companyFacts: CompanyFacts = {};
  for (const tag of Object.values(TAGS).flat()) {
    const entries = ["us-gaap", "ifrs-full", "dei"].flatMap((taxonomy) => entriesOf(facts[taxonomy]?.[tag]));
    const periods: CompanyFacts[string] = {};
    for (const entry of entries.sort((a, b) => compareDays(a.filed, b.filed)))
      periods[periodKey(entry)] = [...(periods[periodKey(entry)] ?? []), entry];
    companyFacts[tag] = periods;
  }
  return companyFacts;
}

function entriesOf(tag: unknown): FiledValue[] {
  return Object.entries(tagSchema.parse(tag)?.units ?? {}).flatMap(([unit, facts]) =>
    facts.flatMap(({ start, end, val, form, filed }) => {
      const length = start ? daysBetween(start, end) / QUARTER_DAYS : 0;
      const quarters = Math.round(length);
      // Retailers' quarters run from 12 to 17 weeks; anything further off is a stub period.
      const regular = !start || (quarters > 0 && Math.abs(length - quarters) < 0.3);
      return regular && end <= filed && REPORT.test(form)
        ? { end, quarters, value: val, unit, form, filed }
        : [];
    }),
  );
}

/** A company's facts as a reader saw them on one day, in the currency that the company then reported in. */
export interface FiledFacts {
  currency: string;
  /** The ends of its financial years, and of all its periods, newest first. */
  yearEnds: string[];
  periodEnds: string[];
  /** Every copy of a tag's figure for a period, in order of filing. */
  copies(tag: string, period: FiscalPeriod, unit?: string): FiledValue[];
  /** The cover page's share counts in the filing of that day. */
  coverShares(filed: string): FiledValue[];
}

/** `undefined` when nothing had been filed by `asOf`. */
export function factsFiledBy(companyFacts: CompanyFacts, asOf: string): FiledFacts | undefined {
  const allOf = (line: TaggedItem) =>
    TAGS[line]
      .flatMap((tag) => Object.values(companyFacts[tag] ?? {}).flat())
      .filter(({ filed }) => filed <= asOf);
  const profits = allOf("netIncome").filter(({ quarters, unit }) => quarters > 0 && /^[A-Z]{3}$/.test(unit));
  const currency = reportingCurrency(profits);
  if (!currency) return undefined;
  const reported = profits.filter(({ unit }) => unit === currency);
  const covers = allOf("coverShares");
  return {
    currency,
    // Some quarterly reports show twelve months too, which does not make them a financial year.
    yearEnds: endsOf(reported.filter(({ quarters, form }) => quarters === 4 && ANNUAL_REPORT.test(form))),
    periodEnds: endsOf(reported),
    copies: (tag, period, unit = currency) =>
      (companyFacts[tag]?.[periodKey(period)] ?? []).filter(
        (copy) => copy.filed <= asOf && copy.unit === unit,
      ),
    coverShares: (filed) => covers.filter((cover) => cover.filed === filed),
  };
}

/** The period end that lies some quarters before another. */
export function endBefore(facts: FiledFacts, end: string, quarters: number): string | undefined {
  return facts.periodEnds.find(
    (earlier) => Math.abs(daysBetween(earlier, end) - quarters * QUARTER_DAYS) < 28,
  );
}

/** The commonest in the latest filing: a convenience translation covers only its last period. */
function reportingCurrency(profits: FiledValue[]): string | undefined {
  const lastFiled = latestOf(profits.map(({ filed }) => filed));
  const units = profits.filter(({ filed }) => filed === lastFiled).map(({ unit }) => unit);
  const count = (unit: string) => units.filter((other) => other === unit).length;
  return [...new Set(units)].sort((a, b) => count(b) - count(a))[0];
}

/** Filers sometimes tag one period with ends a few days apart; the one used most stands for it. */
function endsOf(entries: FiledValue[]): string[] {
  const uses = new Map<string, number>();
  for (const { end } of entries) uses.set(end, (uses.get(end) ?? 0) + 1);
  const ends: string[] = [];
  for (const [end] of [...uses].sort((a, b) => b[1] - a[1])) {
    if (!ends.some((other) => Math.abs(daysBetween(other, end)) < 10)) ends.push(end);
  }
  return ends.sort().reverse();
}
