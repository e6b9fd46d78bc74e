import { describe, expect, it } from "vitest";
import { addDays } from "../../../src/domain/dates.js";
import { pressFacts } from "../../../src/domain/press/facts.js";
import { aSnapshot } from "../../support/snapshot.js";

const source = "wire";
const base = aSnapshot({
  asOf: "2025-03-01",
  profile: { source, name: "Kestrel Valves plc", country: "United Kingdom" },
});
const read = (overrides) => pressFacts({ ...base, ...overrides });
const valuesOf = (overrides, prefix) =>
  Object.fromEntries(
    Object.entries(read(overrides).facts)
      .filter(([id]) => id.startsWith(prefix))
      .map(([id, fact]) => [id, fact.value]),
  );
const headline = (title, date = "2025-02-28") => ({ source, date, title });
const newsGap = ({ gaps }) => gaps.find((gap) => gap.topic === "news");

describe("news facts", () => {
  it("drops unrelated headlines, and calls the news unavailable rather than neutral", () => {
    const findings = read({ headlines: [headline("Household incomes fall again")] });
    expect(findings.facts["news.headlines"].value).toBe(0);
    expect(findings.facts["news.headline1"]).toBeUndefined();
    expect(newsGap(findings)).toMatchObject({
      serious: true,
      reason: expect.stringContaining("unavailable, not neutral"),
    });
  });

  it("gives no count when no source answered", () => {
    const findings = read({});
    expect(findings.facts["news.headlines"]).toBeUndefined();
    expect(newsGap(findings).serious).toBe(true);
  });

  it("reads the 30 days up to the as-of day and nothing later", () => {
    const findings = read({
      headlines: [
        headline("Kestrel Valves buys a rival", "2025-03-02"),
        headline("Kestrel Valves wins an order", "2025-02-28"),
        headline("Kestrel Valves opens a plant", "2025-01-31"),
        headline("Kestrel Valves loses its chair", "2025-01-30"),
      ],
    });
    expect(findings.facts["news.headlines"].value).toBe(2);
    expect(findings.facts["news.headline1"]).toEqual({
      label: "Headline",
      value: "Kestrel Valves wins an order",
      unit: "excerpt",
      asOf: "2025-02-28",
      source,
    });
    expect(newsGap(findings)).toBeUndefined();
  });

  it("counts every headline and shows eight", () => {
    const headlines = Array.from({ length: 12 }, (_, index) => headline(`Kestrel Valves story ${index}`));
    const shown = valuesOf({ headlines }, "news.headline");
    expect(shown["news.headlines"]).toBe(12);
    expect(Object.keys(shown)).toHaveLength(9);
  });

  it("cuts oversized text to a budget, as plain text", () => {
    const long = `Kestrel Valves \u001b[31m\n${"makes valves ".repeat(5000)}`;
    const { facts } = read({
      profile: { ...base.profile, description: long },
      headlines: [headline(long)],
      filings: [{ source, date: "2025-02-28", form: "8-K", title: long }],
      posts: [{ source, date: "2025-02-28", venue: "X", text: long }],
    });
    for (const id of ["news.headline1", "news.filing1", "sentiment.post1"])
      expect(facts[id].value).toMatch(/^[ -~]{150,159}…$/);
    expect(facts["company.business"].value).toMatch(/^[ -~]{180,193} (makes|valves)…$/);
  });

  it("reports rating changes, and only the dates that are still ahead", () => {
    const change = (direction, date) => ({ source, date, firm: "Acme", direction, grade: "Buy" });
    const ratingChanges = [change("up", "2025-02-20"), change("down", "2024-12-01")];
    const calendar = { source, nextResults: "2025-03-11", exDividend: "2025-02-10" };
    expect(valuesOf({ ratingChanges, calendar }, "news.")).toEqual({
      "news.upgrades": 1,
      "news.downgrades": 0,
      "news.rating1": "Acme upgrades it to Buy",
      "news.nextResults": "2025-03-11",
      "news.daysToResults": 10,
    });
    expect(valuesOf({ calendar: { source, nextResults: "2025-02-28" } }, "news.")).toEqual({});
  });
});

describe("sentiment facts", () => {
  const close = base.prices.bars.at(-1).close;

  it("sets the mean target against the close, and withholds one in pence", () => {
    const withTarget = (meanTarget) => read({ coverage: { source, meanTarget } });
    expect(withTarget(close * 1.2).facts["sentiment.targetUpside"].value).toBeCloseTo(0.2);
    expect(withTarget(close * 120).facts["sentiment.targetUpside"]).toBeUndefined();
    expect(withTarget(close * 120).gaps.map((gap) => gap.topic)).toContain("sentiment.targetUpside");
  });

  it("does not let midnight or a quiet venue hide a busy stream", () => {
    const stream = Array.from({ length: 30 }, (_, index) => {
      const time = new Date(Date.parse("2025-03-01T00:15Z") - index * 60_000).toISOString();
      const stance = index < 4 ? "bullish" : index < 5 ? "bearish" : undefined;
      return { source, date: time.slice(0, 10), time, venue: "StockTwits", text: `post ${index}`, stance };
    });
    const posts = [...stream, { source, date: "2025-02-20", venue: "Reddit", text: "A slow thread" }];
    expect(valuesOf({ posts }, "sentiment.")).toMatchObject({
      "sentiment.posts": 31,
      "sentiment.postsPerDay": 30.1,
      "sentiment.bullishPosts": 4,
      "sentiment.bearishPosts": 1,
      "sentiment.post2": "A slow thread",
    });
    expect(read({ posts }).facts["sentiment.post6"]).toBeUndefined();
  });

  it("tells no posts from no source of posts", () => {
    expect(read({ posts: [] }).facts["sentiment.posts"].value).toBe(0);
    expect(read({}).facts["sentiment.posts"]).toBeUndefined();
  });

  it("compares the last week's page views with the weeks before, when there are enough", () => {
    const trend = (week, before) => {
      const pageViews = Array.from({ length: 28 }, (_, age) => ({
        source,
        date: addDays("2025-02-28", -age),
        views: age < 7 ? week : before,
      }));
      return read({ pageViews }).facts["sentiment.attentionTrend"]?.value;
    };
    expect(trend(150, 100)).toBe(0.5);
    expect(trend(6, 2)).toBeUndefined();
  });
});

describe("company facts", () => {
  it("ends the business at a sentence, not at an abbreviation", () => {
    const first =
      "Kestrel Valves makes valves and actuators for water utilities and power stations worldwide.";
    const description = `${first} It owns Merlin Inc. And ${"much else ".repeat(30)}`;
    expect(read({ profile: { ...base.profile, description } }).facts["company.business"].value).toBe(first);
  });

  it("labels the profile as today's in an as-of run", () => {
    expect(read({}).facts["company.country"].label).toBe("Based in");
    expect(read({ origin: "asOf" }).facts["company.country"].label).toBe("Based in (today's profile)");
    expect(read({}).facts["company.venue"].value).toBe("London Stock Exchange");
  });
});
