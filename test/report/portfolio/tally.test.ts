import { afterEach, expect, test, vi } from "vitest";
import { createTally } from "../../../src/report/portfolio/tally.js";

afterEach(() => vi.useRealTimers());

const seatEnd = (costUsd, cached = false) => ({
  type: "seatEnd",
  turn: { cached, usage: { calls: 1, inputTokens: 1, outputTokens: 1, costUsd } },
});

test("progress gives the count, the time left and the cost so far", () => {
  vi.useFakeTimers();
  const written = [];
  const tally = createTally({ write: (text) => written.push(text) }, 10);
  for (const event of [seatEnd(0.01), seatEnd(0.02), seatEnd(5, true)]) tally.event(event);
  for (const ticker of ["A", "B", "B"]) tally.done(ticker);
  vi.advanceTimersByTime(5000);
  tally.event(seatEnd(null));
  tally.stop();
  vi.advanceTimersByTime(5000);
  expect(written).toEqual([
    "2 of 10 done · about 20 s left · USD 0.0300 so far\n",
    "3 model calls · cost unknown\n",
  ]);
});
