import { describe, expect, it } from "vitest";
import { backtest, membersOn, readMembers } from "../../../src/index.js";
import { buy, follow } from "../../book/desk.js";
import { aWorld, councilOn, strategy } from "./desk.js";

const file = (...lines) => new File([lines.join("\n")], "members.csv");
const spells = (...rows) => file("ticker,start_date,end_date", ...rows);
const changes = (...rows) => file("date,add,remove", ...rows);

describe("a file of members", () => {
  it("has a ticker from the day it joins until the day before its removal, with later changes on top", async () => {
    const members = await readMembers([
      changes('2020-02-03,"GONE",""', '2021-06-01,"NEW,BF.B","BRK.B"', "2021-09-01,,"),
      spells("BRK.B,2019-01-02,", "GONE,2019-01-02,2019-05-01", "GONE,2020-02-03,2020-07-01"),
    ]);
    const days = ["2019-04-30", "2019-05-01", "2020-02-03", "2021-05-31", "2021-09-01"];
    expect(days.map((day) => membersOn(members, day).join(" "))).toEqual([
      "BRK-B GONE",
      "BRK-B",
      "BRK-B GONE",
      "BRK-B",
      "BF-B NEW",
    ]);
    expect(membersOn(members, "2021-09-01", ["NEW", "GONE"])).toEqual(["NEW"]);
    for (const day of ["2019-01-01", "2021-09-02"])
      expect(() => membersOn(members, day)).toThrow("known from 2019-01-02 to 2021-09-01");
  });

  it.each([
    ["02/01/2019", "21/12/2020"],
    ["1/2/19", "12/21/20"],
  ])("reads %s by the order that %s settles", async (from, until) => {
    const members = await readMembers(file("Members", "Ticker;Start date;End date", `A;${from};${until}`));
    expect(members.spells).toEqual([{ ticker: "A", from: "2019-01-02", until: "2020-12-21" }]);
  });

  it.each([
    [spells("A,01/02/2019,"), 'line 2: "01/02/2019" could be either'],
    [spells("A,2019-02-30,"), "is not a day"],
    [spells("A,2020-01-02,2019-01-02"), "before it joins"],
    [changes("2020-01-02,A,B,C"), "more cells"],
    [changes("2020-01-02,A,B"), "Changes go on top"],
    [file("AAPL", "MSFT"), "needs the columns"],
  ])("is refused when it is in doubt (%#)", (given, why) => expect(readMembers(given)).rejects.toThrow(why));
});

describe("a backtest among members", () => {
  const span = { from: "2023-03-01", to: "2023-08-15" };
  const listed = () =>
    readMembers(
      spells(
        ...[
          "AAA,2020-01-02,2023-05-01",
          "BBB,2023-06-01,",
          "CCC.L,2020-01-02,2023-04-01",
          "CCC.L,2023-12-01,",
        ],
        ...["DEAD,2020-01-02,2023-04-01"],
      ),
    );

  it("buys only the day's members, in the controls too, and takes a leaver to its exit", async () => {
    follow(({ date }) => ({
      orders: ["AAA", "BBB"].map((symbol) =>
        buy(symbol, 50, { until: date < "2023-05" ? "2023-07-03" : undefined }),
      ),
    }));
    const members = await listed();
    const result = await backtest(councilOn(aWorld()), [], { ...span, members });
    expect(result.trades.map(({ date, side, symbol }) => `${date.slice(5, 7)} ${side} ${symbol}`)).toEqual([
      ...["03 buy AAA", "04 buy AAA", "06 buy BBB", "07 sell AAA", "07 sell AAA", "07 buy BBB", "08 buy BBB"],
    ]);
    expect(result.members).toEqual({
      unpriced: [{ symbol: "DEAD", dates: 1, left: true, outage: false }],
      // Three members in March, one in April, none in May, and one in each later month.
      unpricedShare: 1 / 7,
      reused: ["CCC.L"],
    });
    expect(result.warnings).toEqual([expect.stringMatching(/^1 of 4 members .* DEAD\. .* survivors/)]);
    const firstDays = await backtest(councilOn(aWorld()), ["AAA", "CCC.L"], span);
    expect(strategy(result, "buyAndHold").finalValue).toBe(strategy(firstDays, "buyAndHold").finalValue);
  });

  it.each(["council", "reference", "swing"])(
    "sets the %s beside the index from the first day",
    async (name) => {
      const terms = { ...span, every: "month", strategy: name, priceOnly: true };
      const late = await backtest(councilOn(aWorld()), ["BBB"], { ...terms, members: await listed() });
      const always = await backtest(councilOn(aWorld()), ["BBB"], terms);
      expect(strategy(late, "index")?.finalValue).toBe(strategy(always, "index").finalValue);
    },
  );

  it.each(["council", "reference"])("cuts the named tickers of the %s to them", async (name) => {
    const terms = { ...span, members: await listed(), strategy: name, priceOnly: true };
    const { symbols, decisions, trades } = await backtest(councilOn(aWorld()), ["BBB", "ZZZ"], terms);
    expect(symbols).toEqual(["BBB"]);
    expect([...decisions, ...trades].map(({ date }) => date).sort()[0]).toMatch(/^2023-06/);
  });
});
