import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { hasRecordings, replay, scratchFolder, sharedPath } from "../support/replay.js";

function closeOf(symbol: string, day: string) {
  const rows = gunzipSync(readFileSync(sharedPath("data", "bars", `${symbol}.csv.gz`)))
    .toString()
    .split("\n");
  return Number(rows.find((row) => row.startsWith(day)).split(",")[4]);
}
const change = (symbol, from, to) => closeOf(symbol, to) / closeOf(symbol, from) - 1;

function aHome() {
  const env = { STOCK_COUNCIL_HOME: scratchFolder() };
  return async (day, args, rig = []) => {
    const result = await replay(day, [...args, "--json"], { env, rig });
    return { ...result, json: JSON.parse(result.stdout) };
  };
}

describe.skipIf(!hasRecordings)("scoring recorded prices", { timeout: 180_000 }, () => {
  it("scores a decision across a split, and recalls its outcome only from the day it matured", async () => {
    const on = aHome();
    const recalled = async (...args) =>
      (await on("2024-08-01", ["analyze", "NVDA", ...args])).json.facts["memory.previous"].value;
    // NVDA reported after the close of 22 May, and split ten for one on 10 June.
    await on("2024-05-22", ["analyze", "NVDA", "--horizon", "30"]);
    expect((await on("2024-06-12", ["score"])).json.decisions[0].outcome).toMatchObject({
      status: "inProgress",
      dueOn: "2024-06-22",
    });

    const { json, summary } = await on("2024-08-01", ["score"]);
    const own = change("NVDA", "2024-05-23", "2024-06-24");
    const excess = own - change("^GSPC", "2024-05-23", "2024-06-24");
    expect(json.decisions[0].outcome).toMatchObject({
      entry: { date: "2024-05-23" },
      exit: { date: "2024-06-24" },
      return: expect.closeTo(own, 4),
      excessReturn: expect.closeTo(excess, 4),
    });
    expect(summary).toMatchObject({ modelCalls: 0, dataRequests: 2 });

    // Latest first, so that each run's previous decision is still the one of May.
    expect(await recalled()).toContain(`It then rose ${(own * 100).toFixed(1)}% in 30 days`);
    expect(await recalled("--as-of", "2024-06-24")).toContain("ahead of its index");
    expect(await recalled("--as-of", "2024-06-21")).toContain("Outcome not known.");
  });

  it("names a stale index and a delisting, and exits with 1 in an outage", async () => {
    const on = aHome();
    await on("2025-04-15", ["analyze", "TCS.NS", "--horizon", "30"]);
    await on("2025-04-15", ["analyze", "SIX", "--as-of", "2024-02-01"]);
    const { json, code } = await on("2025-06-20", ["score"]);
    const causes = Object.fromEntries(json.decisions.map(({ symbol, outcome }) => [symbol, outcome.cause]));
    expect([code, causes]).toEqual([0, { "TCS.NS": "staleIndex", SIX: "delisted" }]);
    expect(await on("2025-06-23", ["score", "SIX"], ["--fail", "chart"])).toMatchObject({
      code: 1,
      json: { decisions: [{ outcome: { cause: "unavailable" } }] },
    });
  });
});
