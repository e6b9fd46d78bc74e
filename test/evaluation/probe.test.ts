import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { backtest } from "../../src/evaluation/backtest/backtest.js";
import { probe, rememberedCutoff } from "../../src/evaluation/probe.js";
import { openStore } from "../../src/memory/store.js";
import { scriptedCouncil } from "../support/scripted-council.js";
import { aWorld, councilOn, deskOf, withSplit } from "./backtest/desk.js";

const traded = aWorld();
const world = { ...traded, AAA: withSplit(traded.AAA, "2024-01-02", 10) };
const tickers = ["AAA", "BBB", "^GSPC"];

/** A model that knows closes as they were traded, to within 1%, up to `lastMonth`, and then guesses badly. */
function remembering(lastMonth: string, options = {}) {
  const prompts: string[] = [];
  const fetch = async (_url, init) => {
    const body = JSON.parse(init.body);
    const user = body.messages.at(-1).content;
    prompts.push(user);
    const closes = user.match(/\d{4}-\d\d/g).map((month) => {
      const { close } = traded[user.split(",")[0]].bars.findLast(({ date }) => date.startsWith(month));
      return { month, close: close * (month <= lastMonth ? 1.01 : 1.2) };
    });
    const message = { role: "assistant", content: JSON.stringify({ closes }) };
    return Response.json({
      id: "reply",
      model: body.model,
      choices: [{ index: 0, finish_reason: "stop", message }],
    });
  };
  return {
    prompts,
    council: councilOn(world, { env: { OPENAI_API_KEY: "sk-not-a-real-key" }, fetch, ...options }),
  };
}

describe("a probe", { timeout: 30_000 }, () => {
  beforeEach(
    () => void vi.useFakeTimers({ toFake: ["Date"], now: new Date("2024-01-10"), shouldAdvanceTime: true }),
  );
  afterEach(() => void vi.useRealTimers());

  it("finds the last month remembered, across a split, without showing a price", async () => {
    const { council, prompts } = remembering("2023-02");
    const [found] = await probe(council, { tickers });
    expect(found).toMatchObject({ lastRemembered: "2023-02", cutoff: "2023-05-31", saved: false });
    expect(found.months.find(({ month }) => month === "2023-02")).toMatchObject({ asked: 3, remembered: 3 });
    expect(prompts.join().replace(/\d{4}-\d\d/g, "")).not.toMatch(/\d/);
  });

  it("leaves the cutoff for backtests with the same version of the model", async () => {
    const store = await openStore(":memory:");
    const [{ model }] = await probe(remembering("2023-02", { store }).council, { tickers });
    const { council } = scriptedCouncil({ sources: [deskOf(world)], store });
    const result = await backtest(council, ["BBB"], {
      from: "2023-05-01",
      to: "2023-06-30",
      priceOnly: true,
    });
    expect(result.decisions.map(({ contaminated }) => contaminated)).toEqual([true, false]);
    expect(await rememberedCutoff(store, [model], new Map([[model, "a-newer-one"]]))).toBeNull();
    expect(await rememberedCutoff(store, [model, "gemini:other"], new Map())).toBeNull();
    await store.close();
  });

  it("takes no memory for an unknown cutoff, not an early one", async () => {
    expect(await probe(remembering("2000-01").council, { tickers })).toMatchObject([{ cutoff: null }]);
  });

  it("needs a model", async () => {
    await expect(probe(councilOn(world))).rejects.toMatchObject({ code: "BAD_OPTION" });
  });
});
