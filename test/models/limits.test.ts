import { beforeEach, describe, expect, it, vi } from "vitest";
import { aCall, after, fakeClock, finish, stage, WIRES } from "./stage.js";

const { env, says, throttled, capOf } = WIRES.gemini;
const together = (models, count) =>
  finish(Promise.allSettled(Array.from({ length: count }, () => models.ask(aCall()))));
const times = (requests) => requests.map(({ at }) => Math.round(at));
const answered = (results) => results.filter((result) => result.value?.value).length;

beforeEach(fakeClock);

describe("the rate limit", () => {
  it("adds no wait by default", async () => {
    const { models, requests } = stage({ env }, () => after(1000, says()));
    expect(answered(await together(models, 200))).toBe(200);
    expect(new Set(times(requests))).toEqual(new Set([0]));
  });

  it.each([
    [{ requestsPerMinute: 30 }, [0, 2000, 4000, 6000]],
    [{ concurrency: 2 }, [0, 0, 1000, 1000]],
  ])("keeps to %j", async (rateLimit, expected) => {
    const { models, requests } = stage({ env, rateLimit }, () => after(1000, says()));
    await together(models, 4);
    expect(times(requests)).toEqual(expected);
  });

  it("is shared through a pacer", async () => {
    let next = 0;
    const pacer = {
      async reserve(_key, intervalMs) {
        const start = Math.max(next, performance.now());
        next = start + intervalMs;
        return start - performance.now();
      },
    };
    const both = [1, 2].map(() => stage({ env, pacer, rateLimit: { requestsPerMinute: 60 } }, () => says()));
    await finish(Promise.all(both.flatMap(({ models }) => [models.ask(aCall()), models.ask(aCall())])));
    expect(both.flatMap(({ requests }) => times(requests)).sort()).toEqual([0, 1000, 2000, 3000]);
  });

  it("gets a batch through a key of five requests a minute, then eases", async () => {
    const used = new Map();
    let allowed = 5;
    const { models, requests } = stage({ env }, (_, { at }) => {
      const minute = Math.floor(at / 60_000);
      used.set(minute, (used.get(minute) ?? 0) + 1);
      return used.get(minute) <= allowed
        ? after(1000, says())
        : throttled(Math.ceil(60 - ((at / 1000) % 60)));
    });
    expect(answered(await together(models, 48))).toBe(48);
    // Ten minutes is the least possible. The opening burst has 43 refusals; there are few after it.
    expect(requests.at(-1).at).toBeLessThan(12 * 60_000);
    expect(requests.length).toBeLessThan(48 + 43 + 12);

    allowed = 1000;
    await vi.advanceTimersByTimeAsync(200_000);
    await together(models, 10);
    expect(new Set(times(requests.slice(-10))).size).toBe(1);
  });

  it("gives up on a whole batch within minutes when every request is refused", async () => {
    const { models } = stage({ env }, () => new Response("Too Many Requests", { status: 429 }));
    const began = performance.now();
    const results = await together(models, 50);
    expect(results.filter(({ value }) => /rate limit/.test(value.failure))).toHaveLength(50);
    expect(performance.now() - began).toBeLessThan(5 * 60_000);
  });
});

describe("the budget", () => {
  const prices = { "gemini-flash-lite-latest": { input: 0, output: 1000 } };

  it("counts calls in flight, and refuses before the call that could pass it", async () => {
    // Each reply costs USD 0.20 and a typical one 0.45, so USD 1 pays for three.
    const { models, requests } = stage({ env, prices, budgetUsd: 1 }, () => after(1000, says()));
    const results = await together(models, 6);
    expect(answered(results)).toBe(3);
    expect(requests.map(({ body }) => Math.round(capOf(body) / 10))).toEqual([100, 80, 60]);
    expect(results.at(-1).reason).toMatchObject({
      code: "BUDGET_SPENT",
      message: expect.stringContaining("USD 1, of which USD 0.60 is spent"),
    });
  });

  it("delays nothing while there is plenty", async () => {
    const { models, requests } = stage({ env, budgetUsd: 1 }, () => after(1000, says()));
    await together(models, 4);
    expect(times(requests)).toEqual([0, 0, 0, 0]);
  });

  it("is not charged for refused requests", async () => {
    const { models } = stage({ env, prices, budgetUsd: 0.5 }, (count) => (count < 4 ? throttled(1) : says()));
    expect(answered(await together(models, 1))).toBe(1);
  });
});
