import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { createMarketData } from "../../../src/tools/market-data.js";
import { yahoo } from "../../../src/tools/yahoo/source.js";
import { aCache } from "../../support/sources.js";

const seconds = (time) => Date.parse(time) / 1000;
const request = { currencies: [], reportingLag: { year: 120, quarter: 60 } };
const notFound = () => Response.json({ finance: { error: { code: "Not Found" } } }, { status: 404 });

const chart = (meta, opens, close) => ({
  chart: {
    result: [
      {
        meta,
        timestamp: opens.map(seconds),
        indicators: {
          quote: [{ open: close, high: close, low: close, close, volume: close.map(() => 500) }],
        },
      },
    ],
  },
});
const london = chart(
  {
    currency: "GBp",
    instrumentType: "EQUITY",
    gmtoffset: 0,
    currentTradingPeriod: {
      regular: { start: seconds("2025-03-14T08:00Z"), end: seconds("2025-03-14T16:30Z") },
    },
  },
  ["2025-03-11T08:00Z", "2025-03-12T08:00Z", "2025-03-13T08:00Z", "2025-03-14T08:00Z"],
  [240, null, Math.fround(243.08), 250],
);
const summary = (price = {}) => ({
  price: {
    longName: "Kestrel Foods plc",
    currency: "GBp",
    quoteType: "EQUITY",
    marketState: "REGULAR",
    ...price,
  },
  assetProfile: { country: "United Kingdom", sector: 7, longBusinessSummary: "x".repeat(60_000) },
  summaryDetail: { bid: 243, ask: 244 },
  financialData: { numberOfAnalystOpinions: 4, targetMeanPrice: 300 },
  defaultKeyStatistics: { heldPercentInstitutions: { raw: 0.6 }, heldPercentInsiders: {} },
  calendarEvents: { earnings: { earningsDate: [seconds("2025-01-30"), seconds("2025-04-30")] } },
  insiderTransactions: {
    transactions: ["Bought at price 2.4 per share.", "Stock Gift at price 0", ""].map((transactionText) => ({
      transactionText,
      filerName: "A. Director",
      shares: { raw: 10 },
      startDate: { raw: seconds("2025-03-03") },
    })),
  },
});

/** A Yahoo that knows one London listing. `routes` replace its replies, by a part of their path. */
function market(routes = {}, options = {}) {
  const replies = {
    "chart/KEST.L": () => Response.json(london),
    "quoteSummary/KEST.L": () => Response.json({ quoteSummary: { result: [summary()] } }),
    "/quote/AAPL": () =>
      new Response("", { headers: { "set-cookie": "A3=x; Domain=.yahoo.com; Path=/; Max-Age=999999" } }),
    getcrumb: () => new Response("crumb"),
    ...routes,
  };
  const paths: string[] = [];
  const fetch = async (input) => {
    const url = new URL(input);
    paths.push(url.pathname);
    return (Object.entries(replies).find(([part]) => url.pathname.includes(part))?.[1] ?? notFound)(url);
  };
  const count = (part) => paths.filter((path) => path.includes(part)).length;
  return { count, data: createMarketData({ sources: [yahoo()], fetch, ...options }) };
}

beforeEach(() => void vi.useFakeTimers({ toFake: ["Date"], now: new Date("2025-03-14T12:00Z") }));
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

describe("a reply that is not Yahoo's own answer", () => {
  const BROKEN = {
    "a 404 in HTML": () => new Response("<html>Not Found</html>", { status: 404 }),
    "a 404 in plain text": () => new Response("Not Found", { status: 404 }),
    "an empty 404": () => new Response("", { status: 404 }),
    "an empty 200": () => new Response(""),
    "a cut body": () => new Response('{"timeseries":{"result":['),
    "another service's JSON": () => Response.json({ message: "Try later" }),
    "an envelope with nothing in it": () =>
      Response.json({
        timeseries: { result: null },
        quoteSummary: { result: [{}] },
        chart: { result: null },
      }),
  };
  const PATHS = {
    timeseries: "statements",
    "quoteSummary/KEST.L": "profile",
    search: "headlines",
    "chart/%5EFTSE": "FTSE 100",
  };

  describe.each(Object.entries(PATHS))("from %s", (path, need) => {
    it.each(Object.entries(BROKEN))(
      "is an outage, and the next run asks again: %s",
      async (_name, broken) => {
        let reply = broken;
        const { data, count } = market({ [path]: () => reply() }, { cache: aCache() });
        expect((await data.snapshot("KEST.L", request)).lacks).toContainEqual(
          expect.objectContaining({ kind: "outage", source: "yahoo", need }),
        );
        const asked = count(path);
        reply = notFound;
        expect((await data.snapshot("KEST.L", request)).lacks).toBeUndefined();
        expect(count(path)).toBeGreaterThan(asked);
      },
    );
  });
});

describe("bars", () => {
  it.each([
    ["005930.KS", 9, "00:00", "06:00", "06:40", "06:55"],
    ["^KS11", 9, "00:00", "06:00", "06:40", "06:55"],
    ["PETR4.SA", -3, "13:00", "20:00", "20:55", "21:25"],
    ["2222.SR", 3, "07:00", "12:00", "12:25", "12:45"],
  ])(
    "of %s are unfinished until its last trade, which is after Yahoo's session",
    async (symbol, hours, ...times) => {
      const [start, end, during, later] = times.map((time) => seconds(`2025-02-13T${time}Z`));
      const meta = {
        currency: "USD",
        gmtoffset: hours * 3600,
        currentTradingPeriod: { regular: { start, end } },
      };
      const reply = chart(meta, [`2025-02-12T${times[0]}Z`, `2025-02-13T${times[0]}Z`], [100, 101]);
      const { data } = market({ "chart/": () => Response.json(reply) });
      const lastBarAt = async (time) => {
        vi.setSystemTime(time * 1000);
        return (await data.prices(symbol)).bars.at(-1).date;
      };
      expect([await lastBarAt(during), await lastBarAt(later)]).toEqual(["2025-02-12", "2025-02-13"]);
    },
  );

  it("that end before the chart's own quote say so, and are not kept", async () => {
    const meta = { currency: "GBP", gmtoffset: 0, regularMarketTime: seconds("2025-03-13T16:30Z") };
    const cache = aCache();
    const { data } = market(
      { "chart/KEST.L": () => Response.json(chart(meta, ["2025-03-10T08:00Z"], [2.4])) },
      { cache },
    );
    expect((await data.prices("KEST.L")).lastSession).toBe("2025-03-13");
    expect((await data.prices("KEST.L", { asOf: "2025-03-10" })).lastSession).toBeUndefined();
    expect(cache.entries.size).toBe(0);
  });

  it("take a null last close from the chart's own price, and are not kept", async () => {
    const meta = { currency: "GBp", gmtoffset: 0, regularMarketTime: seconds("2025-03-13T16:30Z") };
    const days = ["2025-03-12T08:00Z", "2025-03-13T08:00Z"];
    const reply = chart({ ...meta, regularMarketPrice: 243, regularMarketDayLow: 239 }, days, [240, null]);
    const cache = aCache();
    const { data } = market({ "chart/KEST.L": () => Response.json(reply) }, { cache });
    expect((await data.prices("KEST.L")).bars.at(-1)).toMatchObject({
      date: "2025-03-13",
      close: 2.43,
      low: 2.39,
    });
    expect(cache.entries.size).toBe(0);
  });

  it("take their currency from the summary when the chart names none", async () => {
    const reply = chart({ currency: null, gmtoffset: 0 }, ["2025-03-13T08:00Z"], [240]);
    const { data } = market({ "chart/KEST.L": () => Response.json(reply) });
    expect(await data.prices("KEST.L")).toMatchObject({ currency: "GBP", bars: [{ close: 2.4 }] });
  });

  it("are completed sessions in major units, without null ones", async () => {
    const { bars, currency, quotedIn } = await market().data.prices("KEST.L");
    expect([currency, quotedIn]).toEqual(["GBP", "GBp"]);
    expect(bars.map(({ date, close }) => [date, close])).toEqual([
      ["2025-03-11", 2.4],
      ["2025-03-13", 2.4308],
    ]);
  });

  it("are cached until the session has closed", async () => {
    const cache = aCache();
    const lastOn = async (time) => {
      vi.setSystemTime(time);
      const { data, count } = market({}, { cache });
      return [(await data.prices("KEST.L")).bars.at(-1).date, count("chart")];
    };
    expect(await lastOn("2025-03-14T12:00Z")).toEqual(["2025-03-13", 1]);
    expect(await lastOn("2025-03-14T16:00Z")).toEqual(["2025-03-13", 0]);
    expect(await lastOn("2025-03-14T17:00Z")).toEqual(["2025-03-14", 1]);
    expect(await lastOn("2025-03-14T23:00Z")).toEqual(["2025-03-14", 0]);
  });

  it("are dated in the exchange's zone, across summer time", async () => {
    const sydney = chart(
      { currency: "AUD", gmtoffset: 39_600 },
      ["2024-07-01T00:00Z", "2025-03-12T23:00Z"],
      [10, 11],
    );
    const pair = chart(
      { currency: "USD", gmtoffset: 0 },
      ["2024-06-30T23:00Z", "2025-03-13T22:59:10Z"],
      [1.2, 1.3],
    );
    const { data } = market({ "BHP.AX": () => Response.json(sydney), GBPUSD: () => Response.json(pair) });
    for (const symbol of ["BHP.AX", "GBPUSD=X"]) {
      expect((await data.prices(symbol)).bars.map((bar) => bar.date)).toEqual(["2024-07-01", "2025-03-13"]);
    }
  });
});

describe("the summary", () => {
  it("serves every part with one request, field by field, and prints nothing", async () => {
    const printed = ["log", "warn", "error", "info"].map((method) => vi.spyOn(console, method));
    const { data, count } = market();
    const snapshot = await data.snapshot("kest.l", { ...request, extras: ["insiderTrades"], fresh: true });
    expect(snapshot).toMatchObject({
      quote: { bid: 2.43, ask: 2.44 },
      coverage: { analysts: 4, meanTarget: 3 },
      calendar: { nextResults: "2025-04-30" },
      insiderTrades: [{ side: "buy", shares: 10, date: "2025-03-03" }],
    });
    expect(snapshot.ownership).toEqual({ source: "yahoo", institutions: 0.6 });
    expect([snapshot.profile.country, snapshot.profile.sector, snapshot.profile.description.length]).toEqual([
      "United Kingdom",
      undefined,
      1200,
    ]);
    expect(count("quoteSummary")).toBe(1);
    for (const spy of printed) expect(spy).not.toHaveBeenCalled();
  });

  it("has no quote outside the regular session", async () => {
    const reply = () => Response.json({ quoteSummary: { result: [summary({ marketState: "PRE" })] } });
    expect(
      (await market({ "quoteSummary/KEST.L": reply }).data.snapshot("KEST.L", request)).quote,
    ).toBeUndefined();
  });

  it("is asked for again with a new crumb when the old one has expired", async () => {
    await market().data.snapshot("KEST.L", request);
    const { data } = market({
      getcrumb: () => new Response("newer"),
      "quoteSummary/KEST.L": (url) =>
        url.searchParams.get("crumb") === "newer"
          ? Response.json({ quoteSummary: { result: [summary()] } })
          : new Response("", { status: 401 }),
    });
    expect((await data.snapshot("KEST.L", request)).profile.name).toBe("Kestrel Foods plc");
  });

  it("comes after one handshake, which outlasts the run that began it", async () => {
    const [stopping, handshake] = [new AbortController(), []];
    const { data, count } = market({
      getcrumb: () => new Promise((resolve) => handshake.push(resolve)),
      quoteSummary: (url) =>
        url.searchParams.get("crumb") === "shared"
          ? Response.json({ quoteSummary: { result: [summary()] } })
          : new Response("", { status: 401 }),
    });
    const first = data.holdings(["OTHER.L"], [], { signal: stopping.signal }).catch(({ code }) => code);
    const second = data.snapshot("KEST.L", request);
    await vi.waitUntil(() => handshake.length);
    stopping.abort();
    expect(await first).toBe("ABORTED");
    handshake[0](new Response("shared"));
    expect([(await second).profile.name, count("getcrumb")]).toEqual(["Kestrel Foods plc", 1]);
  });

  it("is one named gap when Yahoo sends a web page", async () => {
    const { gaps } = await market({ "quoteSummary/KEST.L": () => new Response("<html>Sorry") }).data.snapshot(
      "KEST.L",
      request,
    );
    expect(gaps.filter(({ reason }) => /Yahoo.*web page/.test(reason))).toHaveLength(1);
  });
});

describe("a run ends", () => {
  it("with an unknown symbol when Yahoo does not know it", async () => {
    await expect(market().data.snapshot("ZZZZ9.L", request)).rejects.toMatchObject({
      code: "UNKNOWN_SYMBOL",
    });
  });

  it("with an unavailable source, never an unknown symbol, when Yahoo throttles", async () => {
    const throttled = () => new Response("", { status: 429, headers: { "retry-after": "0" } });
    await expect(
      market({ "chart/KEST.L": throttled }).data.snapshot("KEST.L", request),
    ).rejects.toMatchObject({
      code: "SOURCE_UNAVAILABLE",
      message: expect.stringContaining("HTTP 429"),
    });
  });

  it("with one line when there is no network", async () => {
    const { data } = market({}, { fetch: async () => Promise.reject(new TypeError("fetch failed")) });
    await expect(data.snapshot("KEST.L", request)).rejects.toThrow(
      /^No prices for KEST.L: Yahoo is unavailable \(no connection\)\. Check the network.*$/,
    );
  });

  it("for a fund that has no chart", async () => {
    const fund = () => Response.json({ quoteSummary: { result: [summary({ quoteType: "ETF" })] } });
    await expect(market({ "quoteSummary/ISF.L": fund }).data.snapshot("ISF.L", request)).rejects.toThrow(
      "ISF.L is an ETF",
    );
  });
});

it("takes the option chain nearest to a month out, and prints nothing of an odd one", async () => {
  const printed = vi.spyOn(console, "log");
  const expirationDates = ["2025-03-21", "2025-04-17", "2025-06-20"].map(seconds);
  const chain = (url) => {
    const options = [
      {
        expirationDate: Number(url.searchParams.get("date") ?? expirationDates[0]),
        calls: [{ strike: 250 }, {}],
        puts: [],
      },
    ];
    return Response.json({
      optionChain: { result: [{ quote: { currency: "GBp" }, expirationDates, options }] },
    });
  };
  const { options } = await market({ "options/KEST.L": chain }).data.snapshot("KEST.L", {
    ...request,
    extras: ["options"],
  });
  expect(options).toEqual({ source: "yahoo", expiry: "2025-04-17", calls: [{ strike: 2.5 }], puts: [] });
  expect(printed).not.toHaveBeenCalled();
});

it("finds listings by name, and skips what is not one", async () => {
  const quotes = [
    { symbol: "7203.T", longname: "Toyota\u001b[31m Motor", exchDisp: "Tokyo", quoteType: "EQUITY" },
    { name: "A start-up" },
  ];
  expect(await market({ search: () => Response.json({ quotes }) }).data.search("Toyota")).toEqual([
    { symbol: "7203.T", name: "Toyota Motor", exchange: "Tokyo", kind: "share" },
  ]);
});

it("pages through a screener, and lists the screeners for a wrong name", async () => {
  const all = Array.from({ length: 280 }, (_, n) => ({ symbol: `S${n}` }));
  const page = ({ searchParams }) => {
    const [start, count] = ["start", "count"].map((name) => Number(searchParams.get(name)));
    return Response.json({ finance: { result: [{ quotes: all.slice(start, start + count) }] } });
  };
  const { data } = market({ screener: page });
  expect(await data.screener("most_actives", 300)).toEqual(all.map((row) => row.symbol));
  await expect(data.screener("best", 5)).rejects.toThrow("undervalued_large_caps");
});

it("reads last month's shares short as a count, not a date", async () => {
  vi.setSystemTime("2025-03-14T12:00Z");
  const defaultKeyStatistics = { sharesShort: 120_000_000, sharesShortPriorMonth: 150_000_000 };
  const result = [{ ...summary(), defaultKeyStatistics }];
  const { data } = market({ "quoteSummary/KEST.L": () => Response.json({ quoteSummary: { result } }) });
  const { shortInterest } = await data.snapshot("KEST.L", { ...request, extras: ["shortInterest"] });
  expect(shortInterest).toMatchObject({ shares: 120_000_000, sharesMonthBefore: 150_000_000 });
});
