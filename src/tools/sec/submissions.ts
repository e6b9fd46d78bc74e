import { z } from "zod";
import type { Profile } from "../../domain/snapshot/company.js";
import type { Filing } from "../../domain/snapshot/press.js";
import { listOf } from "../../domain/text.js";
import { dayField, parseShape, rowsOf, sectionOf, textField } from "../fields.js";

const FORMS: Record<string, string> = {
  "10-K": "Annual report",
  "20-F": "Annual report",
  "40-F": "Annual report",
  "10-Q": "Quarterly report",
  "8-K": "Current report",
  "6-K": "Foreign issuer's report",
  "NT 10-K": "Notice of a late annual report",
  "NT 20-F": "Notice of a late annual report",
  "NT 10-Q": "Notice of a late quarterly report",
  "DEF 14A": "Proxy statement",
  DEFM14A: "Proxy statement for a merger",
  DEFC14A: "Proxy statement for a contested vote",
  "S-1": "Registration of securities",
  "S-3": "Registration of securities",
  "F-1": "Registration of securities",
  "F-3": "Registration of securities",
  "S-4": "Registration of securities for a merger or exchange",
  "424B5": "Prospectus for an offering",
  "SC 13D": "Active stake of more than 5%",
  "SCHEDULE 13D": "Active stake of more than 5%",
  "SC TO-T": "Tender offer",
};

const ITEMS: Record<string, string> = {
  "1.01": "a material agreement",
  "1.02": "the end of a material agreement",
  "1.03": "bankruptcy or receivership",
  "1.05": "a cybersecurity incident",
  "2.01": "an acquisition or disposal",
  "2.02": "results",
  "2.03": "new debt",
  "2.04": "an obligation falling due early",
  "2.05": "restructuring costs",
  "2.06": "an impairment",
  "3.01": "a delisting notice or transfer of listing",
  "3.02": "an unregistered sale of shares",
  "3.03": "a change in holders' rights",
  "4.01": "a change of auditor",
  "4.02": "earlier statements that cannot be relied on",
  "5.01": "a change of control",
  "5.02": "a change of directors, officers or their pay",
  "5.03": "a change of articles or financial year",
  "5.07": "a shareholder vote",
  "7.01": "a disclosure to investors",
  "8.01": "other events",
};

/** Columns run in parallel, so an odd cell keeps its place. */
const column = z.array(z.string().catch("")).catch([]);

const pageSchema = sectionOf({
  form: column,
  filingDate: column,
  items: column,
  accessionNumber: column,
  primaryDocument: column,
});

const submissionsSchema = z.object({
  name: textField(),
  addresses: sectionOf({
    business: sectionOf({
      stateOrCountry: textField(),
      stateOrCountryDescription: textField(),
      country: textField(),
    }),
  }),
  filings: z.object({
    recent: z.unknown(),
    files: rowsOf({
      name: z.string().regex(/^[\w-]+\.json$/),
      filingFrom: z.string(),
      filingTo: z.string(),
    }).catch([]),
  }),
});

/** A filer's profile, its recent filings, and the pages that hold its older ones. */
export function readSubmissions(reply: unknown) {
  const { name, addresses, filings } = parseShape(submissionsSchema, reply);
  const { stateOrCountry, stateOrCountryDescription, country } = addresses.business;
  // EDGAR's codes for states are two letters; those for other places have a digit.
  const inStates = /^[A-Z]{2}$/.test(stateOrCountry ?? "");
  const based = inStates ? "United States" : countryIn(country ?? stateOrCountryDescription);
  const profile: Profile | undefined = name ? { source: "sec", name, country: based } : undefined;
  return { profile, recent: filingsOn(filings.recent), olderPages: filings.files };
}

/** A filing. An annual or quarterly report has its `path` in the filer's folder, but no amendment: most only add Part III. */
export type ListedFiling = Filing & { path?: string };

/** The filings on one page that bear on an investment, each with a title that says what it is about. */
export function filingsOn(page: unknown): ListedFiling[] {
  const columns = pageSchema.parse(page);
  return columns.form.flatMap((form, row) => {
    const original = form.replace(/\/A$/, "");
    const date = Object.hasOwn(FORMS, original) && dayField.parse(columns.filingDate[row]);
    if (!date) return [];
    const items = (columns.items[row]?.match(/\d\.\d\d/g) ?? []).flatMap((item) => ITEMS[item] ?? []);
    const subject = items.length ? ` on ${listOf(items)}` : "";
    const path = `${columns.accessionNumber[row]?.replaceAll("-", "")}/${columns.primaryDocument[row]}`;
    return {
      source: "sec",
      date,
      form,
      title: `${FORMS[original]}${subject}${form === original ? "" : " (amended)"}`,
      ...(form === "8-K" && columns.items[row]?.includes("2.02") && { results: true }),
      ...(/^(?:10-[KQ]|20-F)$/.test(form) && /^\d{18}\/\w[\w.-]*$/.test(path) && { path }),
    };
  });
}

/** EDGAR writes "Ontario, Canada" and "Korea, Republic of". */
function countryIn(place: string | undefined): string | undefined {
  if (!place || place.length < 3) return undefined;
  if (/canada/i.test(place)) return "Canada";
  return /^korea/i.test(place) ? "South Korea" : place.split(",")[0];
}
