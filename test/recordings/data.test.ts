import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { historyOn } from "../../src/domain/bars/history.js";
import { hasRecordings, replay, root, sharedPath } from "../support/replay.js";
import { historyOf } from "../support/sources.js";

function readHistory(name: string) {
  const lines = readFileSync(sharedPath("data", "bad-bars", `${name}.csv`), "utf8")
    .trim()
    .split(/\r?\n/);
  const rows = lines
    .slice(1)
    .sort()
    .map((line) => line.split(","))
    .map(([date, ...values]) => [date.slice(0, 10), ...values.map(Number)]);
  const bars = rows.map(([date, open, high, low, close, , volume]) => ({
    date,
    open,
    high,
    low,
    close,
    volume,
  }));
  return historyOf(bars, {
    splits: rows.filter((row) => row[8]).map((row) => ({ date: row[0], ratio: row[8] })),
  });
}

async function snapshots(day: string, tickers: string[], { asOf = "", rig = [], env = {} } = {}) {
  const script = join(root, "test/recordings/print-snapshots.ts");
  const { stdout } = await replay(day, [asOf, ...tickers], { script, rig, env });
  return stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

describe.skipIf(!hasRecordings)("on recorded data", () => {
  it.each([
    "4063-T-1d-bad-stock-split",
    "AET-L-1d-100x-error",
    "CNE-L-1d-bad-stock-split",
    "SPM-MI-1d-bad-stock-split",
  ])("%s is repaired as its fixed twin is", (name) => {
    const { history, notes } = historyOn(readHistory(name), "2030-01-01");
    const fixed = readHistory(`${name}-fixed`).bars;
    expect([history.bars.length, notes.length > 0]).toEqual([fixed.length, true]);
    fixed.forEach((bar, index) => {
      for (const field of ["open", "high", "low", "close", "volume"]) {
        expect(Math.abs(history.bars[index][field] - bar[field]), `${bar.date} ${field}`).toBeLessThanOrEqual(
          bar[field] * 1e-4,
        );
      }
    });
  });

  it("a pence listing is in pounds, and what is no share or unknown is refused", async () => {
    const [hsbc, ...refused] = await snapshots("2025-04-15", ["HSBA.L", "QQQ", "BTC-USD", "ZZZZ9.L"]);
    expect(hsbc.prices.bars.at(-1)).toMatchObject({ date: "2025-04-15", close: 7.835 });
    expect([hsbc.prices.currency, hsbc.index.symbol, Object.keys(hsbc.rates)]).toEqual([
      "GBP",
      "^FTSE",
      ["GBP"],
    ]);
    expect(refused.map((error) => error.code)).toEqual(["NOT_A_SHARE", "NOT_A_SHARE", "UNKNOWN_SYMBOL"]);
  }, 60_000);

  it("a session that is still open has no bar", async () => {
    const [hsbc] = await snapshots("2025-04-15", ["HSBA.L"], { rig: ["--time", "12:00"] });
    expect(hsbc.prices.bars.at(-1).date).toBe("2025-04-14");
  }, 60_000);

  it("an as-of snapshot is the same before and after a 10:1 split", async () => {
    const options = { asOf: "2024-05-10", env: { SEC_USER_AGENT: "stock-council tests@example.com" } };
    const [[before], [after]] = await Promise.all(
      ["2024-05-20", "2025-06-20"].map((day) => snapshots(day, ["NVDA"], options)),
    );
    expect(before.prices.bars.at(-1).close).toBe(898.78);
    expect(after).toEqual(before);
  }, 60_000);
});
