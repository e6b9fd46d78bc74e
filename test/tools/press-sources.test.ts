import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { googleNews } from "../../src/tools/google-news.js";
import { createHttp } from "../../src/tools/http.js";
import { stocktwits } from "../../src/tools/stocktwits.js";
import { tavily } from "../../src/tools/tavily.js";
import { wikimedia } from "../../src/tools/wikimedia.js";

/** A query as of 1 March 2025, whose requests `answer` replies to. */
function asking(symbol, name, answer) {
  const requests = [];
  const fetch = async (address, init) => {
    const url = new URL(address);
    requests.push({ url, headers: init.headers, body: init.body && JSON.parse(init.body) });
    const reply = answer(url);
    return reply instanceof Response
      ? reply
      : typeof reply === "string"
        ? new Response(reply)
        : Response.json(reply);
  };
  const profile = async () => (name ? { source: "test", name } : undefined);
  const { signal } = new AbortController();
  return {
    requests,
    query: { symbol, asOf: "2025-03-01", profile, http: createHttp({ fetch }).for(), signal },
  };
}

beforeEach(() => {
  vi.setSystemTime("2025-03-01T12:00Z");
});
afterEach(() => {
  vi.useRealTimers();
});

const BEFORE = "Fri, 28 Feb 2025 09:00:00 GMT";
const AFTER = "Sun, 02 Mar 2025 09:00:00 GMT";

describe("tavily", () => {
  it("keeps only the stories dated by the as-of day, cut to a budget", async () => {
    const results = [
      {
        title: "Before",
        url: "https://www.wire.example/a",
        content: "x".repeat(60_000),
        published_date: BEFORE,
      },
      { title: "After", published_date: AFTER },
      { title: "Undated" },
      null,
    ];
    const { query, requests } = asking("OCDO.L", "Ocado Group plc", () => ({ results }));
    expect(await tavily("key").headlines(query)).toEqual([
      {
        source: "tavily",
        date: "2025-02-28",
        title: "Before",
        publisher: "wire.example",
        summary: `${"x".repeat(299)}…`,
      },
    ]);
    expect(requests[0].headers.authorization).toBe("Bearer key");
    expect(requests[0].body).toMatchObject({
      query: "Ocado (OCDO.L) stock",
      topic: "news",
      start_date: "2025-01-31",
    });
  });

  it("takes posts from Reddit and X alone", async () => {
    const page = (url) => ({ url, title: "Title", content: "Body", published_date: BEFORE });
    const results = ["https://old.reddit.com/r/a", "https://x.com/a", "https://blog.example/a"].map(page);
    const posts = await tavily("key").posts(asking("OCDO.L", "Ocado Group plc", () => ({ results })).query);
    expect(posts).toMatchObject([
      { venue: "Reddit", text: "Title", fromSearch: true },
      { venue: "X", text: "Body", fromSearch: true },
    ]);
  });
});

describe("stocktwits", () => {
  const message = (created_at, sentiment = null) => ({
    body: "P&amp;L up",
    created_at,
    entities: { sentiment },
  });

  it("reads a US stream's posts with their authors' labels", async () => {
    const messages = [
      message("2025-03-02T01:00:00Z"),
      message("2025-02-28T10:00:00Z", { basic: "Bearish" }),
      message(null),
    ];
    const { query, requests } = asking("BRK-B", undefined, () => ({ messages }));
    expect(await stocktwits().posts(query)).toMatchObject([
      { date: "2025-02-28", text: "P&L up", stance: "bearish" },
    ]);
    expect(requests[0].url.pathname).toMatch(/\/BRK\.B\.json$/);
  });

  it("asks nothing about a listing outside the US", async () => {
    const { query, requests } = asking("TCS.NS", undefined, () => ({ messages: [] }));
    expect([await stocktwits().posts(query), requests]).toEqual([undefined, []]);
  });

  it("does not call a past day quiet because the stream has moved on", async () => {
    vi.setSystemTime("2025-06-01T12:00Z");
    const { query } = asking("AAPL", undefined, () => ({ messages: [message("2025-06-01T10:00:00Z")] }));
    expect(await stocktwits().posts(query)).toBeUndefined();
  });
});

describe("google-news", () => {
  const item = (title, date) =>
    `<item><title>${title} - Daily Wire</title>${date ? `<pubDate>${date}</pubDate>` : ""}<source url="https://wire.example">Daily Wire</source></item>`;
  const feed = (...items) =>
    `<?xml version="1.0"?><rss version="2.0"><channel><title>News</title>${items.join("")}</channel></rss>`;

  it("searches the home edition and the English one, up to the as-of day", async () => {
    const { query, requests } = asking("7203.T", "Toyota Motor Corporation", (url) =>
      url.searchParams.get("hl") === "ja"
        ? feed(item("トヨタが増産", BEFORE))
        : feed(item("Toyota&#39;s R&amp;D grows", BEFORE), item("Later", AFTER), item("Undated")),
    );
    expect(await googleNews().headlines(query)).toMatchObject([
      { title: "トヨタが増産", date: "2025-02-28", publisher: "Daily Wire", foundByName: true },
      { title: "Toyota's R&D grows" },
    ]);
    expect(requests.map(({ url }) => url.searchParams.get("ceid"))).toEqual(["JP:ja", "US:en"]);
    expect(requests[0].url.searchParams.get("q")).toBe('"Toyota Motor" after:2025-01-30 before:2025-03-02');
  });

  it("searches once in an English-speaking country, by the full name when the short one is a common word", async () => {
    const { query, requests } = asking("NXT.L", "Next plc", () => feed());
    expect(await googleNews().headlines(query)).toEqual([]);
    expect(requests.map(({ url }) => url.searchParams.get("ceid"))).toEqual(["GB:en"]);
    expect(requests[0].url.searchParams.get("q")).toContain('"Next plc"');
  });
});

describe("wikimedia", () => {
  const items = ["2025022700", "2025022800", "2025030100"].map((timestamp) => ({ timestamp, views: 40 }));
  const leadingTo = (symbol, name, title, description, tofragment) =>
    asking(symbol, name, (url) =>
      url.host === "wikimedia.org"
        ? { items }
        : { query: { redirects: [{ from: name, to: title, tofragment }], pages: [{ title, description }] } },
    );

  it("counts views of the article that the name redirects to, up to the day before", async () => {
    const { query, requests } = leadingTo(
      "7203.T",
      "Toyota Motor Corporation",
      "Toyota",
      "Japanese automotive manufacturer",
    );
    expect((await wikimedia().pageViews(query)).map((day) => day.date)).toEqual(["2025-02-27", "2025-02-28"]);
    expect(requests[1].url.pathname).toMatch(/\/Toyota\/daily\/20250131\/20250228$/);
  });

  it("accepts an article whose title is the company's whole name", async () => {
    const { query } = leadingTo("ORA.PA", "Orange S.A.", "Orange Group", "French telecommunications company");
    expect(await wikimedia().pageViews(query)).toHaveLength(2);
  });

  it.each([
    ["a bird", "KES.L", "Kestrel plc", "Kestrel", "Small bird of prey", undefined],
    ["the parent", "NESTLEIND.NS", "Nestlé India Limited", "Nestlé", "Swiss food company", undefined],
    ["a section", "KES.L", "Kestrel plc", "Kestrel Group", "British company", "Subsidiaries"],
    ["a missing page", "KES.L", "Kestrel plc", "Kestrel plc", undefined, undefined],
  ])("does not count the readers of %s", async (_what, ...lead) => {
    const { query, requests } = leadingTo(...lead);
    expect(await wikimedia().pageViews(query)).toBeUndefined();
    expect(requests).toHaveLength(1);
  });
});

describe.each([
  ["tavily", tavily("key").headlines],
  ["stocktwits", stocktwits().posts],
  ["google-news", googleNews().headlines],
  ["wikimedia", wikimedia().pageViews],
])("%s", (_name, read) => {
  it.each([
    ["a web page", "<html><body>Are you a robot?</body></html>", /web page/],
    ["an error as data", { error: "busy" }, /expected form/],
  ])("fails on %s, rather than finding nothing", async (_what, reply, cause) => {
    await expect(read(asking("AAPL", "Apple Inc.", () => reply).query)).rejects.toThrow(cause);
  });
});
