import { afterEach, describe, expect, it, vi } from "vitest";
import { createHttp } from "../../src/tools/http.js";
import { Memo } from "../../src/tools/memo.js";
import { aCache } from "../support/sources.js";

const KEY = "s3cret-key-123";
const url = `https://vendor.test/data?token=${KEY}`;
const kept = { url, freshForMs: 60_000 };
const status = (code, retryAfter = "0") =>
  new Response("no", { status: code, headers: { "retry-after": retryAfter } });
const ok = () => vi.fn(async () => Response.json({ n: 1 }));

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

describe("a request", () => {
  it("succeeds after two 429s", async () => {
    const fetch = ok()
      .mockResolvedValueOnce(status(429))
      .mockResolvedValueOnce(new Response("", { status: 429 }));
    expect(await createHttp({ fetch }).for().json({ url })).toEqual({ n: 1 });
  });

  it.each([
    [429, 3],
    [503, 3],
    [400, 1],
    [401, 1],
    [402, 1],
    [403, 1],
    [432, 1],
    [433, 1],
  ])("that always gets %d is sent %d times", async (code, times) => {
    const fetch = vi.fn(async () => status(code));
    await expect(createHttp({ fetch }).for().json({ url })).rejects.toThrow(`HTTP ${code}`);
    expect(fetch).toHaveBeenCalledTimes(times);
  });

  it("leaves a host alone for as long as it asks", async () => {
    const fetch = vi.fn(async () => status(429, "120"));
    const http = createHttp({ fetch }).for();
    await expect(http.json({ url })).rejects.toThrow("too many requests");
    await expect(http.json({ url: "https://vendor.test/other" })).rejects.toThrow("too many requests");
    expect(fetch).toHaveBeenCalledTimes(1);
  });

  it("keeps to a host's rate limit across runs", async () => {
    const fetch = ok();
    const layer = createHttp({ fetch });
    const send = (n) => layer.for({ maxWaitMs: 1000 }).json({ url: `${url}&n=${n}`, perMinute: 3 });
    await Promise.all([1, 2, 3].map(send));
    await expect(send(4)).rejects.toThrow("limit of 3 requests a minute");
    expect(fetch).toHaveBeenCalledTimes(3);
  });

  it("gives undefined for a 404, through the global fetch of the moment", async () => {
    const http = createHttp().for();
    vi.stubGlobal("fetch", async () => status(404));
    expect([await http.json({ url }), await http.text({ url })]).toEqual([undefined, undefined]);
  });

  it("times out even when fetch ignores the signal", async () => {
    vi.useFakeTimers();
    const pending = expect(
      createHttp({ fetch: () => new Promise(() => {}) })
        .for()
        .json({ url }),
    ).rejects.toThrow("no answer in 10 s");
    await vi.advanceTimersByTimeAsync(10_000);
    await pending;
  });

  it("refuses an endless reply", async () => {
    const megabyte = new Uint8Array(1_000_000);
    const fetch = async () =>
      new Response(new ReadableStream({ pull: (stream) => stream.enqueue(megabyte) }));
    await expect(createHttp({ fetch }).for().text({ url })).rejects.toThrow("over 40 MB");
  });

  it("fails without its URL or key", async () => {
    const fetch = async () => Promise.reject(new TypeError(`could not reach ${url}`));
    await expect(createHttp({ fetch }).for().json({ url })).rejects.toThrow(/^no connection$/);
  });
});

describe("callers of one request", () => {
  function held() {
    const calls = [];
    const fetch = (_url, { signal }) => new Promise((resolve) => calls.push({ signal, resolve }));
    const layer = createHttp({ fetch });
    const callers = [new AbortController(), new AbortController()];
    const replies = callers.map(({ signal }, index) =>
      layer
        .for({ signal, revisited: index > 0 })
        .json({ url })
        .catch(() => "aborted"),
    );
    return { calls, callers, replies };
  }

  it("share it, and one's abort does not fail the other", async () => {
    const { calls, callers, replies } = held();
    await vi.waitUntil(() => calls.length);
    callers[0].abort();
    calls[0].resolve(Response.json(7));
    expect([await Promise.all(replies), calls.length]).toEqual([["aborted", 7], 1]);
  });

  it("stop it when the last has left", async () => {
    const { calls, callers, replies } = held();
    await vi.waitUntil(() => calls.length);
    for (const caller of callers) caller.abort();
    await Promise.all(replies);
    expect(calls[0].signal.aborted).toBe(true);
  });
});

describe("the cache", () => {
  it("answers another process until the reply can have changed, unless the run is fresh", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    const [fetch, cache] = [ok(), aCache()];
    const ask = (scope?) => createHttp({ fetch, cache }).for(scope).json(kept);
    await ask();
    expect(await ask()).toEqual({ n: 1 });
    expect(fetch).toHaveBeenCalledTimes(1);
    await ask({ fresh: true });
    vi.advanceTimersByTime(60_001);
    await ask();
    expect(fetch).toHaveBeenCalledTimes(3);
  });

  it("holds no key, even one that the reply echoes", async () => {
    const cache = aCache();
    await createHttp({ fetch: async () => Response.json({ url }), cache, secrets: [KEY] })
      .for()
      .json(kept);
    expect(cache.entries.size).toBe(1);
    expect([...cache.entries].join()).not.toContain(KEY);
  });

  it.each(["json", "text"])("never holds a web page that was sent for %s", async (format) => {
    const cache = aCache();
    const http = createHttp({ fetch: async () => new Response("<!DOCTYPE html><p>Robot?"), cache }).for();
    await expect(http[format](kept)).rejects.toThrow("web page");
    expect(cache.entries.size).toBe(0);
  });

  it("in memory drops what was used longest ago", async () => {
    const memo = new Memo(2);
    for (const key of ["a", "b", "a", "c"])
      await memo.get(key, {}, async () => ({ value: key, size: 1, freshForMs: 60_000 }));
    expect(["a", "b", "c"].map((key) => memo.has(key))).toEqual([true, false, true]);
  });
});
