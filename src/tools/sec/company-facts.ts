import { z } from "zod";
import { daysBetween } from "../../domain/dates.js";
import { lenient } from "../../domain/lenient.js";
import { parseShape, rowsOf } from "../fields.js";
import { TAGS } from "./tags.js";

export const QUARTER_DAYS = 91.3;

/** Proxy statements and prospectuses repeat figures, often in the wrong scale, so only reports count. */
const REPORT = /^(10-[KQ]T?|20-F|40-F|6-K)(\/A)?$/;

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
export type CompanyFacts = Map<string, Map<string, FiledValue[]>>;

export const periodKey = ({ end, quarters }: FiscalPeriod): string => `${end}/${quarters}`;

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
  const companyFacts: CompanyFacts = new Map();
  for (const tag of Object.values(TAGS).flat()) {
    const entries = ["us-gaap", "ifrs-full", "dei"].flatMap((taxonomy) => entriesOf(facts[taxonomy]?.[tag]));
    const periods = new Map<string, FiledValue[]>();
    for (const entry of entries.sort((a, b) => Date.parse(a.filed) - Date.parse(b.filed))) {
      const key = periodKey(entry);
      periods.set(key, [...(periods.get(key) ?? []), entry]);
    }
    companyFacts.set(tag, periods);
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
        ? [{ end, quarters, value: val, unit, form, filed }]
        : [];
    }),
  );
}
