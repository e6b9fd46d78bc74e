import { describe, expect, it } from "vitest";
import { student } from "../../../src/domain/outcomes/intervals.js";
import { lessonsOf } from "../../../src/domain/outcomes/lessons.js";
import { judgeOf } from "../../../src/domain/outcomes/sample.js";
import { scorecardOf } from "../../../src/domain/outcomes/scorecard.js";
import { weightingOf } from "../../../src/domain/outcomes/weighting.js";
import { aHistory, aLineUp, aScored } from "./fixtures.js";
import { noise } from "./noise.js";

const borne = (scored) =>
  lessonsOf(scored).flatMap(({ lessons }) => lessons.filter(({ status }) => status === "on"));
/** This yearly volatility is 10% over 30 days. */
const setting = { volatility: 0.1 * Math.sqrt(365 / 30), held: false };

it.each([
  [3, 0.05, 3.182],
  [3, 0.001, 12.924],
  [4, 0.01, 4.604],
  [11, 0.002, 4.025],
  [120, 0.05, 1.98],
])("Student's t with %i degrees of freedom at %f is that of the tables", (freedom, chance, size) => {
  expect(student(freedom, chance)).toBeCloseTo(size, 3);
});

describe("the rule of evidence", () => {
  const finding = (cases, periods = 12) => ({
    cases,
    estimate: { value: 2, interval: { low: 1, high: 3 }, periods },
  });

  it("asks more of a finding the more were tried, and does not count those too small to try", () => {
    const one = finding(30);
    expect(judgeOf([one, ...Array(50).fill(finding(29))])(one).status).toBe("on");
    // Among five, and as ten looks, the chance is 0.1%: 1 × √1.5 × 4.437 / 2.201 = 2.469.
    expect(judgeOf(Array(5).fill(one))(one)).toMatchObject({
      status: "unclear",
      interval: { low: expect.closeTo(2 - 2.469, 3) },
    });
  });

  it("takes a hundred calls of one day for one period, and daily calls on one listing for one case", () => {
    const [crowd] = lessonsOf(aHistory(100, 1, () => ({ setting, excess: 0.1 })))[0].lessons;
    expect(crowd).toMatchObject({ status: "tooSmall", lacks: { cases: 0, periods: 3 } });
    const [daily] = lessonsOf(Array.from({ length: 30 }, (_, day) => aScored({ day, setting })))[0].lessons;
    expect(daily).toMatchObject({ cases: 1, lacks: { cases: 29, periods: 3 }, knownOn: "2020-01-31" });
  });

  it("weighs a school's members as it does the analysts", () => {
    const card = (periods) =>
      scorecardOf(
        aHistory(10, periods, ({ right }) => ({ seats: { "member.graham": right } })),
        "2021-01-01",
      );
    expect(weightingOf(card(8), aLineUp()).weights).toMatchObject({ "member.graham": 1.5, market: 1 });
    expect(weightingOf(card(3), aLineUp()).weights).toBeUndefined();
  });
});

describe("lessons", () => {
  it.each([
    ["BUY", false, 0.5],
    ["SELL", true, -0.5],
    ["HOLD", false, -0.5],
    ["HOLD", true, 0.5],
  ])("measure a %s (shares held: %s) before a 5%% rise in units of volatility", (action, held, result) => {
    const [{ lessons }] = lessonsOf([aScored({ action, excess: 0.05, setting: { ...setting, held } })]);
    expect(lessons[0].estimate.value).toBeCloseTo(result, 9);
  });

  it("come only from live decisions, of the latest prompts", () => {
    const record = (more) => aHistory(10, 4, () => ({ setting, excess: 0.05, ...more }));
    expect(borne(record({}))).toHaveLength(1);
    for (const origin of ["asOf", "backtest", "demo"]) expect(lessonsOf(record({ origin }))).toEqual([]);
    const versions = { market: { model: "small-01", prompt: "2.1" } };
    expect(borne([...record({}), aScored({ day: 200, setting, versions })])).toEqual([]);
  });

  it("are found in at most 5% of trials on noise", { timeout: 120_000 }, () => {
    const found = Array.from({ length: 100 }, (_, seed) => borne(noise(seed, { months: 8 })));
    expect(found.filter(({ length }) => length).length).toBeLessThanOrEqual(5);
  });

  it("find an effect that was planted in one kind of company", { timeout: 60_000 }, () => {
    const edge = ({ action, kind }) => Number(action === "BUY" && kind === "bank");
    for (const seed of [1, 2, 3]) {
      const planted = borne(noise(seed, { months: 24, edge })).find(({ kind }) => kind === "bank");
      expect(planted.action).toBe("BUY");
      expect([planted.interval.low < 1, planted.interval.high > 1]).toEqual([true, true]);
    }
  });
});
