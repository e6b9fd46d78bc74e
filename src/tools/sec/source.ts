import { z } from "zod";
import type { Http, Query, Source } from "../../domain/contracts/source.js";
import { addDays, compareDays, DAY_MS, HOUR_MS } from "../../domain/dates.js";
import { lenient } from "../../domain/lenient.js";
import { isUsShare } from "../../domain/listing/symbols.js";
import { ENGINE_VERSION } from "../../domain/version.js";
import { HttpFailure } from "../../http/failure.js";
import { parseShape } from "../fields.js";
import { indexFacts } from "./company-facts.js";
import type { PeriodicReport } from "./reports.js";
import { statementsOf } from "./statements.js";
import { filingsOn, type ListedFiling, readSubmissions } from "./submissions.js";

/** Half of EDGAR's ten a second: going over blocks the address for ten minutes. */
const PER_MINUTE = 300;
/** A company's facts run to several megabytes. */
const DOWNLOAD_MS = 30_000;
/** Up to three filings of several megabytes each. */
const READING_MS = 60_000;
/** Long enough to hold the last results when the next are late. */
const FILING_DAYS = 120;
const MAX_FILINGS = 20;
/** Two annual reports, with room for one that was late. */
const REPORT_DAYS = 800;

const tickersSchema = z.record(
  z.string(),
  lenient(z.object({ cik_str: z.coerce.number().int(), ticker: z.string() })),
);

const isAnnual = ({ form, path }: ListedFiling): boolean => !!path && form !== "10-Q";

/**
 * SEC EDGAR: US listings' statements as they were filed by the day asked for, their filings and reports, and their names.
 *
 * @param userAgent A name and a contact email, which EDGAR requires: "stock-council tests@example.com".
 */
export function sec(userAgent: string): Source {
  const request = { headers: { "user-agent": userAgent }, perMinute: PER_MINUTE, timeoutMs: DOWNLOAD_MS };
  let directory: { until: number; ciks: Map<string, number> } | undefined;

  /** Caches what was read from a document, in place of its megabytes. */
  const kept = <Value>(http: Http, url: string, freshForMs: number, read: (reply: unknown) => Value) =>
    http.remember(`${ENGINE_VERSION} ${url}`, async (own) => {
      const reply = await own.json({ ...request, url });
      return { value: reply === undefined ? undefined : read(reply), freshForMs };
    });

  async function cikOf({ symbol, http }: Query): Promise<number | undefined> {
    if (!isUsShare(symbol)) return undefined;
    if (!userAgent.includes("@")) throw new Error("SEC_USER_AGENT must hold a name and a contact email");
    if (!directory || directory.until <= Date.now()) {
      const ciks = await kept(http, "https://www.sec.gov/files/company_tickers.json", DAY_MS, (reply) =>
        Object.values(parseShape(tickersSchema, reply)).flatMap((row) =>
          row ? [[row.ticker, row.cik_str] as const] : [],
        ),
      );
      if (!ciks?.length) throw new Error("its list of companies was empty");
      directory = { until: Date.now() + DAY_MS, ciks: new Map(ciks) };
    }
    return directory.ciks.get(symbol);
  }

  async function documentOf<Value>(query: Query, path: string, read: (reply: unknown) => Value) {
    const cik = await cikOf(query);
    const url = `https://data.sec.gov/${path}/CIK${String(cik).padStart(10, "0")}.json`;
    return cik ? kept(query.http, url, HOUR_MS, read) : undefined;
  }

  /** The filings of the last `days`, newest first. With `enough`, older pages are read one by one until there is. */
  async function listed(query: Query, days: number, enough?: (found: ListedFiling[]) => boolean) {
    const filer = await documentOf(query, "submissions", readSubmissions);
    if (!filer) return undefined;
    const from = addDays(query.asOf, -days);
    const isInTime = ({ date }: ListedFiling): boolean => date >= from && date <= query.asOf;
    const found = filer.recent.filter(isInTime);
    const pages = filer.olderPages
      .filter((page) => page.filingFrom <= query.asOf && page.filingTo >= from)
      .sort((a, b) => compareDays(b.filingTo, a.filingTo));
    while (pages.length && !enough?.(found)) {
      const next = pages.splice(0, enough ? 1 : pages.length);
      const urls = next.map(({ name }) => `https://data.sec.gov/submissions/${name}`);
      for (const page of await Promise.all(urls.map((url) => kept(query.http, url, DAY_MS, filingsOn)))) {
        if (!page) throw new Error("its list of older filings is missing");
        found.push(...page.filter(isInTime));
      }
    }
    return found.sort((a, b) => compareDays(b.date, a.date));
  }

  /** A filing never changes, so what was made of it is kept for long. */
  async function read(query: Query, report: ListedFiling): Promise<PeriodicReport> {
    const url = `https://www.sec.gov/Archives/edgar/data/${await cikOf(query)}/${report.path}`;
    const content = await query.http.remember(`${ENGINE_VERSION} content ${url}`, async (own) => {
      const html = await own.text({ ...request, url, headers: { ...request.headers, accept: "text/html" } });
      if (html === undefined) return { value: undefined, freshForMs: HOUR_MS };
      const value = (await import("./reports.js")).contentOfFiling(html, report.form);
      if (!value) throw new HttpFailure("invalid", "its reply is not a filing");
      return { value, freshForMs: 365 * DAY_MS };
    });
    return { ...report, content };
  }

  return {
    name: "sec",

    async statements(query) {
      // The list of companies comes first, within the usual wait, so that a silent EDGAR does not get the longer one.
      if (await cikOf(query)) query.allow?.(DOWNLOAD_MS);
      const companyFacts = await documentOf(query, "api/xbrl/companyfacts", indexFacts);
      return companyFacts && statementsOf(companyFacts, query.asOf);
    },

    filings: async (query) =>
      (await listed(query, FILING_DAYS))?.slice(0, MAX_FILINGS).map(({ path: _, ...filing }) => filing),

    /** The latest annual report, the one before it, and the latest quarterly report if that came after. */
    async reports(query) {
      if (await documentOf(query, "submissions", readSubmissions)) query.allow?.(READING_MS);
      const filings = await listed(query, REPORT_DAYS, (found) => found.filter(isAnnual).length > 1);
      if (!filings) return undefined;
      const latest = filings.find(({ path }) => path);
      const [thisYears, lastYears] = filings.filter(isAnnual);
      const [annual, quarterly, previous] = await Promise.all([
        thisYears && read(query, thisYears),
        latest && latest !== thisYears ? read(query, latest) : undefined,
        // It only shows which risks are new, so the run can go on without it.
        lastYears && read(query, lastYears).catch(() => lastYears),
      ]);
      return (await import("./reports.js")).chooseFrom({ annual, quarterly, previous });
    },

    profile: async (query) => (await documentOf(query, "submissions", readSubmissions))?.profile,
  };
}
