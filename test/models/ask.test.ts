import { beforeEach, describe, expect, it, vi } from "vitest";
import { aCache, aCall, failing, fakeClock, finish, GOOD, KEY, never, stage, WIRES } from "./stage.js";

beforeEach(fakeClock);

describe.each(Object.entries(WIRES))("on %s", (vendor, wire) => {
  const seat = (respond, options = {}) => {
    const { models, requests } = stage({ env: wire.env, ...options }, respond);
    return { requests, ask: (more?) => finish(models.ask(aCall(more))) };
  };
  const sent = (request) => JSON.stringify(request.body);

  it("counts thinking as output, and prices the version that answered", async () => {
    const answer = await seat(() => wire.says()).ask();
    expect(answer).toMatchObject({ value: { view: "up" }, replies: [GOOD], cached: false });
    expect(answer.usage).toMatchObject({ calls: 1, inputTokens: 1000, outputTokens: 200 });
    // Gemini: 1,000 × 0.30 + 200 × 2.50 millionths. OpenAI: 1,000 × 0.10 + 200 × 0.50.
    expect(answer.usage.costUsd).toBeCloseTo(vendor === "gemini" ? 0.0008 : 0.0002, 10);
  });

  it("leaves the cost unknown when an unlisted version answers", async () => {
    const answer = await seat(() => wire.says(GOOD, "stop", "new-model")).ask();
    expect(answer).toMatchObject({ model: "new-model", usage: { costUsd: null } });
  });

  it("sends one repair request, which has the problem and not the reply", async () => {
    const { ask, requests } = seat((count) => wire.says(count === 1 ? '{"view":"181.30"}' : GOOD));
    expect(await ask()).toMatchObject({ value: { view: "up" }, usage: { calls: 2, inputTokens: 2000 } });
    expect(sent(requests[1])).toContain("No view.");
    expect(sent(requests[1])).not.toContain("181.30");
  });

  it.each([
    ["cannot say", "not a JSON object"],
    ["", "empty"],
  ])("names the failure after two replies of %j", async (text, words) => {
    const answer = await seat(() => wire.says(text)).ask();
    expect(answer).toMatchObject({ failure: expect.stringContaining(words), replies: [text, text] });
    expect(answer).not.toHaveProperty("value");
  });

  it("keeps the claims struck from refused replies", async () => {
    const struck = [{ field: "findings", text: "x", evidence: [], reason: "It cites no fact." }];
    const answer = await seat(() => wire.says()).ask({ accept: () => ({ problem: "None left.", struck }) });
    expect(answer.struck).toEqual([...struck, ...struck]);
  });

  it("gives a reply that was cut off twice the room", async () => {
    const { ask, requests } = seat((count) => (count === 1 ? wire.cutOff() : wire.says()));
    expect(await ask()).toHaveProperty("value");
    expect(requests.map(({ body }) => wire.capOf(body))).toEqual([4096, 8192]);
  });

  it.each([
    ["a refusal", wire.refusal, "refused to answer"],
    ["a rejected request", () => failing(400, `Bad field for ${KEY}.`), "(HTTP 400: Bad field for [key])"],
    ["an hour's delay", () => wire.throttled(3600), "rate limit"],
  ])("does not ask again after %s", async (_, respond, words) => {
    const { ask, requests } = seat(respond);
    expect((await ask()).failure).toContain(words);
    expect(requests).toHaveLength(1);
  });

  it.each([
    ["BAD_KEY", wire.badKey],
    ["QUOTA_SPENT", wire.noQuota],
    ["QUOTA_SPENT", () => failing(402)],
    ["UNKNOWN_MODEL", () => failing(404)],
  ])("throws %s at once, without the key", async (code, respond) => {
    const { ask, requests } = seat(respond);
    await expect(ask()).rejects.toMatchObject({ code, message: expect.not.stringContaining(KEY) });
    expect(requests).toHaveLength(1);
  });

  it("waits as long as the server asks through three 429s", async () => {
    const { ask, requests } = seat((count) => (count <= 3 ? wire.throttled(7) : wire.says()));
    expect(await ask()).toMatchObject({ value: { view: "up" }, usage: { calls: 4, inputTokens: 1000 } });
    expect(requests.map(({ at }) => at)).toEqual([0, 7000, 14_000, 21_000]);
  });

  it.each([
    ["a 503", () => failing(503)],
    ["a page that is not JSON", () => new Response("<html>")],
    ["no network", () => Promise.reject(new TypeError("fetch failed"))],
  ])("after %s has failed a seat, tries later seats once, until it answers", async (_, down) => {
    const { ask, requests } = seat((count) => (count === 6 || count === 8 ? wire.says() : down()));
    const counts = [];
    for (let seats = 0; seats < 4; seats++) counts.push(["value" in (await ask()), requests.length]);
    expect(counts).toEqual([
      [false, 4],
      [false, 5],
      [true, 6],
      [true, 8],
    ]);
  });

  it("drops a silent request, spares later seats the wait, and tries again later", async () => {
    const { ask, requests } = seat((count) => (count <= 2 ? never() : wire.says()), { timeoutSeconds: 5 });
    expect((await ask()).failure).toContain("did not answer within 5 s");
    expect(requests.map(({ signal }) => signal.aborted)).toEqual([true, true]);
    expect(await ask()).toMatchObject({ failure: expect.any(String), usage: { calls: 0 } });
    await vi.advanceTimersByTimeAsync(30_000);
    expect(await ask()).toHaveProperty("value");
  });

  it.each([
    ["is down", () => failing(503)],
    ["has no quota", wire.noQuota],
    ["writes prose", () => wire.says("cannot say")],
  ])("asks the fallback when the model %s", async (_, fault) => {
    const respond = (_, request) =>
      (request.url + sent(request)).includes("spare") ? wire.says(GOOD, "stop", "spare-1") : fault();
    const answer = await seat(respond, { fallbackModel: `${vendor}:spare` }).ask();
    expect(answer).toMatchObject({ value: { view: "up" }, model: "spare-1" });
  });

  it("is stopped by a signal while it waits to retry", async () => {
    const controller = new AbortController();
    setTimeout(() => controller.abort(), 1000);
    const { ask, requests } = seat(() => wire.throttled(50));
    await expect(ask({ config: { signal: controller.signal } })).rejects.toMatchObject({ code: "ABORTED" });
    expect(requests).toHaveLength(1);
  });

  it("passes callbacks and tags to every request, and shows them no key", async () => {
    const starts = [];
    const ends = [];
    const handler = {
      awaitHandlers: true,
      lc_prefer_streaming: true,
      handleChatModelStart: (...args) => void starts.push(args),
      handleLLMEnd: (output) => void ends.push(output.generations[0][0].message.usage_metadata.output_tokens),
    };
    const { ask } = seat((count) => wire.says(count === 1 ? "no" : GOOD));
    await ask({ config: { callbacks: [handler], tags: ["host"] } });
    expect(starts.map((args) => args[5])).toEqual([["host"], ["host"]]);
    expect(ends).toEqual([200, 200]);
    expect(JSON.stringify(starts)).not.toContain(KEY);
  });

  describe("with a cache", () => {
    it("gives a new council the accepted reply for nothing", async () => {
      const cache = aCache();
      await seat((count) => wire.says(count === 1 ? "no" : GOOD), { cache }).ask();
      const { ask, requests } = seat(never, { cache, budgetUsd: 0 });
      expect(await ask()).toMatchObject({ replies: [GOOD], cached: true, usage: { calls: 0, costUsd: 0 } });
      expect(requests).toEqual([]);
      expect(JSON.stringify([...cache.kept])).not.toContain(KEY);
    });

    it.each([
      ["prompt", { user: "Judge Zenith." }, {}],
      ["vote", { vote: 2 }, {}],
      ["wish for a fresh one", { fresh: true }, {}],
      ["model", {}, { model: `${vendor}:other` }],
      ["thinking", {}, { mode: "deep" }],
      ["audit", { accept: () => ({ problem: "Stricter now." }) }, {}],
    ])("reuses no reply with another %s", async (_, call, options) => {
      const same = { cache: aCache(), model: `${vendor}:one` };
      await seat(() => wire.says(), same).ask();
      expect(await seat(() => wire.says(), { ...same, ...options }).ask(call)).toMatchObject({
        cached: false,
      });
    });
  });
});
