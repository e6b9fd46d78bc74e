import { describe, expect, it } from "vitest";
import { backtest } from "../../src/evaluation/backtest/backtest.js";
import { backtestPage } from "../../src/report/backtest/page.js";
import { renderHtml } from "../../src/report/render/html.js";
import { renderText } from "../../src/report/render/text.js";
import { aWorld, deskOf, TICKERS } from "../evaluation/backtest/desk.js";
import { chromiumPath, DESKTOP, pageFaults, withPage } from "../support/browser.js";
import { scriptedCouncil } from "../support/scripted-council.js";

const { council } = scriptedCouncil({ sources: [deskOf(aWorld())] });
const result = await backtest(council, [...TICKERS, "NOPE"], {
  from: "2023-03-01",
  to: "2023-04-30",
  priceOnly: true,
});

it("puts the warnings and caveats before any figure", () => {
  const text = renderText(backtestPage(result, { brief: true }));
  const places = ["Contaminated", "survivorship", "NOPE (2 dates)", "Dividends", "%"].map((words) =>
    text.indexOf(words),
  );
  expect(places).not.toContain(-1);
  expect(places).toEqual(places.toSorted((a, b) => a - b));
  for (const { label, totalReturn } of result.strategies)
    expect(text).toMatch(
      new RegExp(`^${label} +${(totalReturn * 100).toFixed(1).replace("-0.0", "0.0")}%`, "m"),
    );
});

it("keeps the trailing zeros of a trade's price", () => {
  const trade = {
    date: "2023-03-02",
    symbol: "AAA",
    side: "buy",
    cause: "order",
    shares: 7,
    value: 1,
    costs: 0,
  };
  const trades = [5.3, 1200].map((price) => ({ ...trade, price }));
  expect(renderText(backtestPage({ ...result, trades }))).toMatch(/ 5\.3000 .*\n.* 1,200\.00 /);
});

describe.skipIf(!chromiumPath)("the backtest's page", { timeout: 60_000 }, () => {
  it("draws a curve for each strategy, fits a phone and loads nothing", async () => {
    const html = renderHtml(backtestPage(result));
    expect(await pageFaults(html)).toEqual([]);
    expect(await withPage(html, DESKTOP, (page) => page.locator("path.series").count())).toBe(6);
  });
});
