import { afterEach, expect, it, vi } from "vitest";
import { createHttp } from "../../../src/tools/http.js";
import { sec } from "../../../src/tools/sec/source.js";
import { vendorQuery } from "../vendor-query.js";

const AGENT = "stock-council tests@example.com";
const profit = { start: "2023-01-01", end: "2023-12-31", val: 5, form: "10-K", filed: "2024-02-15" };
const filer = (business: object) => ({
  name: "Acme Corp",
  addresses: { business },
  filings: {
    recent: {
      form: ["8-K", "8-K", "4", "10-K/A", "10-Q"],
      filingDate: ["2024-05-11", "2024-05-02", "2024-04-20", "2024-04-02", "2023-11-01"],
      items: ["1.03", "2.02,4.01,9.01", "", null, ""],
    },
    files: [{ name: "older-001.json", filingFrom: "2001-01-01", filingTo: "2019-12-31" }],
  },
});
const replies = {
  company_tickers: { 0: { cik_str: 42, ticker: "ACME-B" }, 1: null },
  "companyfacts/CIK0000000042": { facts: { "us-gaap": { NetIncomeLoss: { units: { USD: [profit] } } } } },
  "submissions/CIK0000000042": filer({ stateOrCountry: "CA" }),
  "older-001": { form: ["NT 10-K"], filingDate: ["2019-03-01"] },
};

afterEach(() => vi.useRealTimers());

it.each(["7203.T", "^GSPC", "GBPUSD=X", "JPM-PC"])("makes no request for %s", async (symbol) => {
  const query = vendorQuery(symbol, "2024-05-10", replies);
  const source = sec(AGENT);
  expect([await source.statements(query), await source.filings(query), await source.profile(query)]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
  expect(query.requests).toEqual([]);
});

it("does not cover a ticker that EDGAR does not list", async () => {
  expect(await sec(AGENT).statements(vendorQuery("NOPE", "2024-05-10", replies))).toBeUndefined();
});

it("says what a user agent needs", async () => {
  await expect(sec("Jo").statements(vendorQuery("ACME-B", "2024-05-10", replies))).rejects.toThrow(
    "contact email",
  );
});

it("fetches a company's facts once for all days, and again when they have aged", async () => {
  vi.useFakeTimers();
  const source = sec(AGENT);
  const query = vendorQuery("ACME-B", "2024-05-10", replies);
  const [before, after] = await Promise.all([
    source.statements({ ...query, asOf: "2024-01-10" }),
    source.statements(query),
  ]);
  expect([before, after[0].figures.netIncome]).toEqual([[], 5]);
  expect(query.requests.map(({ headers }) => headers["user-agent"])).toEqual([AGENT, AGENT]);
  vi.advanceTimersByTime(2 * 3_600_000);
  await source.statements(query);
  expect(query.requests).toHaveLength(3);
});

it("fetches a company's facts again for a fresh run", async () => {
  const fetch = vi.fn(async (url) =>
    Response.json(Object.entries(replies).find(([part]) => url.includes(part))[1]),
  );
  const [source, layer] = [sec(AGENT), createHttp({ fetch })];
  for (const fresh of [false, false, true])
    await source.statements({ symbol: "ACME-B", asOf: "2024-05-10", http: layer.for({ fresh }) });
  expect(fetch.mock.calls.filter(([url]) => url.includes("companyfacts"))).toHaveLength(2);
});

it("lets neither a later run nor one beside it inherit a failure", async () => {
  const source = sec(AGENT);
  const failing = vendorQuery("ACME-B", "2024-05-10", { company_tickers: new Error("cancelled") });
  const working = vendorQuery("ACME-B", "2024-05-10", replies);
  const outcomes = await Promise.allSettled([source.statements(failing), source.statements(working)]);
  expect(outcomes.map(({ status }) => status)).toEqual(["rejected", "fulfilled"]);
  expect(await source.statements(working)).toHaveLength(2);
});

it("lists recent material filings up to the day, with what each is about", async () => {
  expect(await sec(AGENT).filings(vendorQuery("ACME-B", "2024-05-10", replies))).toEqual([
    {
      source: "sec",
      date: "2024-05-02",
      form: "8-K",
      title: "Current report on results and a change of auditor",
      results: true,
    },
    { source: "sec", date: "2024-04-02", form: "10-K/A", title: "Annual report (amended)" },
  ]);
});

it("turns to the older pages for a day long past", async () => {
  expect(await sec(AGENT).filings(vendorQuery("ACME-B", "2019-03-15", replies))).toMatchObject([
    { form: "NT 10-K" },
  ]);
});

it.each([
  [{ stateOrCountry: "CA", stateOrCountryDescription: "CA" }, "United States"],
  [{ stateOrCountry: "A6", stateOrCountryDescription: "Ontario, Canada" }, "Canada"],
  [{ stateOrCountry: null, country: "Taiwan, Province of China" }, "Taiwan"],
  [{}, undefined],
])("reads the country from %j", async (address, country) => {
  const query = vendorQuery("ACME-B", "2024-05-10", {
    ...replies,
    "submissions/CIK0000000042": filer(address),
  });
  expect(await sec(AGENT).profile(query)).toEqual({ source: "sec", name: "Acme Corp", country });
});
