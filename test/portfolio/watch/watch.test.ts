import { describe, expect, test, vi } from "vitest";
import { createCouncil } from "../../../src/council.js";
import { recordHash } from "../../../src/domain/record/record.js";
import { inert } from "../../../src/portfolio/watch/notice.js";
import { watch } from "../../../src/portfolio/watch/watch.js";
import { scriptedCouncil } from "../../support/scripted-council.js";
import {
  aHook,
  kindsOf,
  match,
  nextDay,
  noCash,
  pass,
  publish,
  sources,
  store,
  stored,
  TICKER,
  world,
} from "./desk.js";

test("a new ticker is analysed, and after that a check calls no model", async () => {
  const { council, calls } = scriptedCouncil({ sources: sources(), store });
  const first = await pass({}, council);
  expect(kindsOf(first)).toEqual(["first"]);
  expect(first.analysis.hash).toBe(recordHash(await store.get(first.analysis.id)));
  const asked = calls.length;
  expect(asked).toBeGreaterThan(0);
  nextDay();
  expect(await pass({}, council)).toEqual({ ticker: TICKER, status: "quiet", triggers: [] });
  expect(calls).toHaveLength(asked);
});

test("a listing that is new to watch starts from another command's analysis, unless it was of a past day", async () => {
  const real = sources().map((source) => ({ ...source, fictional: false }));
  const council = createCouncil({ sources: real, env: {}, store });
  await council.analyze(TICKER);
  await council.analyze(TICKER, { asOf: "2024-01-10" });
  expect((await pass({}, council)).status).toBe("quiet");
});

test("two watchers at once, and any after them, fire an event once", async () => {
  await pass();
  publish();
  const save = async (record) => {
    expect((await pass()).status).toBe("busy");
    await store.save(record);
  };
  const first = createCouncil({ sources: sources(), env: {}, store: { ...store, save } });
  expect(await pass({}, first)).toMatchObject({ status: "analysed" });
  expect((await pass()).status).toBe("quiet");
  expect(await stored()).toBe(2);
});

test("the stop of the last order is watched after a later HOLD, and fires once", async () => {
  const { order } = (await pass()).analysis.decision;
  publish();
  const held = await pass(noCash);
  expect(held.analysis.decision.action).toBe("HOLD");
  expect(held.changedFrom).toEqual({ action: "BUY", intent: "open" });
  nextDay({ low: order.stop });
  nextDay();
  expect(kindsOf(await pass(noCash))).toEqual(["stop"]);
  nextDay({ low: order.stop });
  expect((await pass(noCash)).status).toBe("quiet");
});

test("an event outlasts a failed analysis, even when its headline has gone", async () => {
  await pass();
  publish();
  const refusing = scriptedCouncil({ sources: sources(), store }, () =>
    Response.json({ error: { code: "invalid_api_key", message: "Incorrect API key" } }, { status: 401 }),
  );
  await expect(pass({}, refusing.council)).rejects.toMatchObject({ code: "BAD_KEY" });
  world.headlines = [];
  expect(kindsOf(await pass())).toEqual(["headline"]);
  expect((await pass()).status).toBe("quiet");
});

test("an analysis that could not be saved is still due", async () => {
  const full = { ...store, save: () => Promise.reject(new Error("The disk is full.")) };
  const failed = await pass({}, createCouncil({ sources: sources(), env: {}, store: full }));
  expect(failed.error.message).toContain("The disk is full.");
  expect(kindsOf(await pass())).toEqual(["first"]);
});

test.each(["before", "after"])(
  "a watcher that dies just %s saving loses and repeats nothing",
  async (when) => {
    await pass();
    publish();
    await new Promise((died) => {
      const save = async (record) => {
        if (when === "after") await store.save(record);
        died();
        await new Promise(() => {});
      };
      pass(noCash, createCouncil({ sources: sources(), env: {}, store: { ...store, save } }));
    });
    expect((await pass()).status).toBe("busy");
    vi.setSystemTime(Date.now() + 61_000);
    const heirs = await Promise.all([pass(noCash), pass(noCash), pass(noCash)]);
    const fired = heirs.filter(({ analysis }) => analysis);
    expect(fired).toMatchObject([{ triggers: [{ kind: "headline" }], changedFrom: { action: "BUY" } }]);
    expect(await stored()).toBe(2);
  },
);

test("one ticker's failure does not end the pass", async () => {
  const results = await pass({}, undefined, ["../x", "NOSUCH.L", "kestrel.l"]);
  expect(results.map(({ error, status }) => error?.code ?? status)).toEqual([
    "BAD_TICKER",
    "UNKNOWN_SYMBOL",
    "analysed",
  ]);
});

test("it repeats until it is stopped", async () => {
  const stopping = new AbortController();
  const council = createCouncil({ sources: sources(), env: {}, store });
  const seen = [];
  for await (const result of watch(council, [TICKER], { match, everySeconds: 1, signal: stopping.signal })) {
    if (seen.push(kindsOf(result)) === 1) publish();
    else setTimeout(() => stopping.abort());
  }
  expect(seen.slice(0, 2)).toEqual([["first"], ["headline"]]);
});

test.each([
  { match: [" "] },
  { everySeconds: 0 },
  { asOf: "2025-01-02" },
  { webhook: "ftp://127.0.0.1/SECRET" },
])("%j is refused", async (options) => {
  const error = await pass(options).catch((thrown) => thrown);
  expect(error.code).toBe("BAD_OPTION");
  expect(error.message).not.toContain("SECRET");
});

describe("the webhook", () => {
  test("hears of a changed decision alone, in text that pings and links nothing", async () => {
    const { posts, options } = await aHook();
    await pass(options);
    publish("Kestrel Valves denies a bid");
    expect((await pass(options)).status).toBe("analysed");
    publish("Kestrel Valves bid <!channel> @everyone [now](https://news.example/a)");
    const { analysis } = await pass({ ...options, ...noCash });
    await pass(options);
    expect(posts).toMatchObject([
      { id: analysis.id, ticker: TICKER, from: { action: "BUY" }, to: { action: "HOLD" } },
    ]);
    expect(posts[0].text).toContain("went from BUY (open) to HOLD");
    expect(JSON.stringify(posts)).not.toMatch(/[<@]|:\/\/|news\.example|\]\(/);
  });

  test("is tried on each pass until it accepts, and its URL is in no message or note", async () => {
    const { posts, warnings, options } = await aHook(500, 307, "hang up", "silence");
    await pass(options);
    publish();
    for (let count = 0; count < 6; count++) await pass({ ...options, ...noCash });
    expect(posts.map(({ path }) => path)).toEqual(Array(5).fill("/SECRET"));
    expect(new Set(posts.map(({ id }) => id)).size).toBe(1);
    expect(warnings).toEqual(
      ["answered 500", "a redirect", "could not be reached", "within 10 seconds"].map((text) =>
        expect.stringContaining(text),
      ),
    );
    const written = [...warnings];
    for await (const entry of store.notes.entries()) written.push(entry);
    for await (const record of store.records()) written.push(record);
    expect(JSON.stringify(written)).not.toContain("SECRET");
  });

  test.each([
    ["fell 8.25% to USD 1,250.50.", "fell 8.25% to USD 1,250.50."],
    ["＠here www．news。example", "here www. news。 example"],
    ["/start mailto:a@b.example 192.0.2.1/x", "start mailto: a b. example 192.0. 2. 1/x"],
    ["news.\u00adexample &lt;", "news. example and lt;"],
  ])("%s is written %s", (text, written) => expect(inert(text)).toBe(written));
});
