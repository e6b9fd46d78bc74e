import { expect, it } from "vitest";
import { finnhub } from "../../../src/tools/finnhub/source.js";
import { vendorQuery } from "../vendor-query.js";

const source = finnhub("secret-key");
const ask = (replies: Record<string, unknown>, symbol = "ACME-B") =>
  vendorQuery(symbol, "2024-03-01", replies);
const metric = {
  marketCapitalization: 5000,
  epsTTM: 2.5,
  roeTTM: 25,
  currentDividendYieldTTM: 0.5,
  "totalDebt/totalEquityQuarterly": 1.45,
  peTTM: "n/a",
};

it("makes no request for a listing outside the US", async () => {
  const query = ask({}, "HSBA.L");
  for (const part of ["headlines", "metrics", "peers", "calendar", "insiderTrades"])
    expect(await source[part](query)).toBeUndefined();
  expect(query.requests).toEqual([]);
});

it("keeps only headlines dated by the day, and the key out of the URL", async () => {
  const story = (day: string) => ({
    datetime: Date.parse(day) / 1000,
    headline: `Acme on ${day}`,
    source: "Wire",
    related: "ACME.B",
    summary: "",
  });
  const query = ask({
    "company-news": [story("2024-02-28"), story("2024-03-02"), { headline: "Undated" }, null],
  });
  expect(await source.headlines(query)).toEqual([
    {
      source: "finnhub",
      date: "2024-02-28",
      title: "Acme on 2024-02-28",
      publisher: "Wire",
      symbols: ["ACME-B"],
    },
  ]);
  expect(query.requests[0].url).toBe(
    "https://finnhub.io/api/v1/company-news?symbol=ACME.B&from=2024-01-31&to=2024-03-01",
  );
  expect(query.requests[0].headers).toEqual({ "x-finnhub-token": "secret-key" });
});

it("fails on an error sent as a reply, which is not the same as no news", async () => {
  await expect(source.headlines(ask({ "company-news": { error: "limit" } }))).rejects.toThrow(
    "expected form",
  );
});

it("reads percent as percent, debt to equity as a ratio and market value as millions", async () => {
  const profile2 = { ticker: "ACME.B", currency: "USD", shareOutstanding: 100 };
  expect(await source.metrics(ask({ "stock/metric": { metric }, profile2 }))).toEqual({
    source: "finnhub",
    currency: "USD",
    totals: {},
    marketValue: 5e9,
    price: 50,
    impliedShares: 1e8,
    eps: 2.5,
    ratios: { roe: 0.25, dividendYield: 0.005, debtToEquity: 1.45 },
  });
});

it("gives only ratios when the amounts describe a receipt's home listing", async () => {
  const metrics = await source.metrics(
    ask({ "stock/metric": { metric }, profile2: { ticker: "9999.TW", currency: "TWD" } }),
  );
  expect(metrics).toEqual({ source: "finnhub", totals: {}, ratios: expect.any(Object) });
});

it("does not cover a symbol for which it has nothing", async () => {
  const query = ask({
    "stock/metric": { metric: {}, series: {} },
    peers: [],
    earnings: { earningsCalendar: [] },
  });
  expect([await source.metrics(query), await source.peers(query), await source.calendar(query)]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});

it("names peers in our spelling, without the company itself", async () => {
  expect(await source.peers(ask({ peers: ["ACME.B", "BOLT", "NUT.A", 7] }))).toEqual(["BOLT", "NUT-A"]);
});

it("finds the next results that are still to come", async () => {
  const earningsCalendar = [
    { date: "2024-06-20" },
    { date: "2024-04-25", epsActual: null },
    { date: "2024-03-01", epsActual: 1 },
  ];
  expect(await source.calendar(ask({ earnings: { earningsCalendar } }))).toEqual({
    source: "finnhub",
    nextResults: "2024-04-25",
  });
});

it("keeps insiders' market trades that were filed by the day, sized by the change and not the holding", async () => {
  const sale = {
    name: "Roe Jane",
    share: 9000,
    change: -200,
    transactionCode: "S",
    transactionPrice: 50,
    transactionDate: "2024-02-27",
    filingDate: "2024-02-29",
  };
  const data = [
    sale,
    { ...sale, transactionCode: "G" },
    { ...sale, filingDate: "2024-03-02" },
    { ...sale, transactionCode: "P", change: 10, transactionPrice: 0 },
  ];
  const trade = { source: "finnhub", name: "Roe Jane", date: "2024-02-27", filedOn: "2024-02-29" };
  expect(await source.insiderTrades(ask({ insider: { data } }))).toEqual([
    { ...trade, side: "sell", shares: 200, value: 10_000 },
    { ...trade, side: "buy", shares: 10 },
  ]);
});
