import { once } from "node:events";
import { FakeListChatModel } from "@langchain/core/utils/testing";
import { ChromaClient } from "chromadb";
import { describe, expect, it, vi } from "vitest";
import { outcomeKey } from "../../src/domain/contracts/store.js";
import { seededRandom } from "../../src/domain/statistics.js";
import { createMemory } from "../../src/memory/recall/memory.js";
import { aCouncil, aRecord } from "../support/analysis.js";
import { copyOf, querySqlite, scratchFile, sealed, storeWith } from "../support/records.js";
import { chromaUrl, freshDatabase, postgresUrl } from "../support/services.js";

const record = { ...(await aRecord()), snapshot: { prices: { bars: [], splits: [] } } };

/** A live analysis that differs from the others only in its P/E. */
const past = (symbol, asOf, pe, changes = {}) =>
  copyOf(record, `${symbol}-${asOf}`, {
    symbol,
    asOf,
    origin: "live",
    facts: { "fundamentals.pe": pe, "market.close": 7.5 },
    ...changes,
  });
const today = (changes = {}) => past("NOW.L", "2025-03-15", 10, changes).analysis;
const similar = ({ facts }) =>
  Object.values(facts).flatMap(({ label }) => label.match(/^Another company.*\((.*)\)/)?.[1] ?? []);

/** Counts the words "low P/E" and "high P/E", in a vector of the given size. */
const anEmbedder = (size, name?) => ({
  name,
  embedQuery: vi.fn(async (text) => [
    1,
    +text.includes("low P/E"),
    +text.includes("high P/E"),
    ...Array(size - 3).fill(0),
  ]),
});

for (const { name, skip, options, locate = () => ":memory:" } of [
  { name: "in the store", skip: false, options: {} },
  { name: "through Chroma", skip: !chromaUrl, options: { chromaUrl } },
  {
    name: "through Chroma, over Postgres",
    skip: !chromaUrl || !postgresUrl,
    options: { chromaUrl },
    locate: freshDatabase,
  },
]) {
  describe.skipIf(skip)(`recall ${name}`, () => {
    const open = async (...records) => storeWith(records, await locate());
    async function recall(store, dossier = today(), more = {}) {
      const findings = await createMemory(store, { ...options, ...more }).recall(dossier);
      expect(findings.gaps).toEqual([]);
      return findings;
    }

    it("has nothing to say of an empty store", async () => {
      expect((await recall(await open())).facts).toEqual({});
    });

    it("shows the listing's last decision and the nearest two other companies, briefly", async () => {
      const found = await recall(
        await open(
          past("NOW.L", "2025-03-10", 10),
          past("NOW.L", "2025-03-01", 10),
          past("FAR.L", "2025-03-01", 40),
          past("NEXT.L", "2025-03-01", 13),
          past("NEAR.L", "2025-03-02", 11),
          past("NEAR.L", "2025-03-03", 12),
        ),
      );
      expect(found.facts["memory.previous"]).toEqual({
        label: "This company on an earlier day (2025-03-10)",
        value: `BUY at GBP 7.50, ${record.analysis.decision.conviction} conviction. Outcome not known.`,
        unit: "text",
        asOf: "2025-03-10",
        source: "memory",
      });
      expect(similar(found)).toEqual(["NEAR.L, 2025-03-02", "NEXT.L, 2025-03-01"]);
      expect(
        Object.values(found.facts)
          .flatMap(({ label, value }) => [label, value])
          .join("").length,
      ).toBeLessThan(500);
    });

    it("recalls the same whatever is saved of that day and later", async () => {
      const store = await open(past("OLD.L", "2025-03-14", 30));
      const before = await recall(store);
      for (const symbol of ["NOW.L", "TWIN.L"]) {
        for (const day of ["2025-03-15", "2025-03-16"]) await store.save(past(symbol, day, 10));
      }
      expect(similar(before)).toEqual(["OLD.L, 2025-03-14"]);
      expect(await recall(store)).toEqual(before);
    });

    it("looks past a crowd of nearer cases that it may not show", async () => {
      const crowd = Array.from({ length: 120 }, (_, index) => [
        past(`C${index}.L`, "2025-03-15", 10),
        copyOf(past("ONE.L", "2025-03-01", 12), `one${index}`),
      ]);
      const store = await open(...crowd.flat(), past("TWO.L", "2025-03-01", 30));
      expect(similar(await recall(store))).toEqual(["ONE.L, 2025-03-01", "TWO.L, 2025-03-01"]);
    });

    it.each([
      ["live", ["asOf", "live"]],
      ["asOf", ["asOf", "live"]],
      ["backtest", ["backtest"]],
      ["demo", ["demo"]],
    ])("shows a %s run only records of %j", async (origin, allowed) => {
      const origins = ["live", "asOf", "backtest", "demo"];
      const store = await open(
        ...origins.map((origin) => past(origin, "2025-03-01", 10, { origin })),
        ...origins.map((origin, index) => past("NOW.L", `2025-03-0${index + 1}`, 10, { origin })),
      );
      const found = await recall(store, today({ origin }));
      expect(similar(found).sort()).toEqual(allowed.map((symbol) => `${symbol}, 2025-03-01`));
      expect(found.facts["memory.previous"].asOf).toBe(`2025-03-0${origins.indexOf(allowed[0]) + 1}`);
    });

    it.each([
      ["since its last close", "2025-03-03", [], "GBP 0.75 (adjusted for a split)"],
      ["on its own day, after its last close", "2025-03-01", [], "GBP 0.75 (adjusted for a split)"],
      ["before its last close", "2025-02-28", [], "GBP 7.50"],
      ["that it knew of", "2025-03-01", [{ date: "2025-03-01", ratio: 10 }], "GBP 7.50"],
    ])("gives the earlier price in today's shares, with a split %s", async (_, date, known, price) => {
      const snapshot = { prices: { bars: [{ date: "2025-02-28" }], splits: known } };
      const store = await open(sealed({ ...past("NOW.L", "2025-03-01", 10), snapshot }));
      const { facts } = await recall(store, { ...today(), splits: [{ date, ratio: 10 }] });
      expect(facts["memory.previous"].value).toContain(`BUY at ${price}, `);
    });

    it("says the same whatever the account and the order's size were", async () => {
      const { account, decision } = record.analysis;
      const recalled = async (capital) => {
        const order = {
          ...decision.order,
          shares: capital / 100,
          value: capital / 10,
          costs: capital / 1000,
        };
        const sized = {
          account: { ...account, capital, cash: capital, heldShares: capital / 50 },
          decision: { ...decision, order },
        };
        return recall(
          await open(...["NOW.L", "PEER.L"].map((symbol) => past(symbol, "2025-03-01", 10, sized))),
        );
      };
      const large = await recalled(777_000);
      expect(Object.keys(large.facts)).toHaveLength(2);
      expect(await recalled(31_000)).toEqual(large);
    });

    it("passes over altered records to the next best, and names them", async () => {
      const altered = (one) => ({ ...one, replies: ["changed"] });
      const store = await open(
        past("NOW.L", "2025-03-01", 10),
        altered(past("NOW.L", "2025-03-02", 10)),
        altered(past("NEAR.L", "2025-03-01", 10)),
        past("NEXT.L", "2025-03-01", 13),
        past("FAR.L", "2025-03-01", 40),
      );
      const found = await createMemory(store, options).recall(today());
      expect(found.facts["memory.previous"].asOf).toBe("2025-03-01");
      expect(similar(found)).toEqual(["NEXT.L, 2025-03-01", "FAR.L, 2025-03-01"]);
      expect(found.gaps).toMatchObject([
        { reason: expect.stringMatching(/NOW.L-2025-03-02 and NEAR.L-2025-03-01/) },
      ]);
    });

    it("tells what followed only once that was known", async () => {
      const store = await open(past("NOW.L", "2025-03-01", 10), past("PEER.L", "2025-03-01", 10));
      const leave = (id, outcome) =>
        store.cache.set(outcomeKey(id), JSON.stringify({ maturedOn: "2025-03-31", ...outcome }));
      await leave("NOW.L-2025-03-01", { return: 0.041, excessReturn: -0.012 });
      await leave("PEER.L-2025-03-01", { return: -0.2, excessReturn: null });
      const endings = async (asOf) =>
        Object.values((await recall(store, today({ asOf }))).facts).map(
          ({ value }) => value.split("conviction. ")[1],
        );
      expect(await endings("2025-03-30")).toEqual(["Outcome not known.", "Outcome not known."]);
      expect(await endings("2025-03-31")).toEqual([
        "It then rose 4.1% in 90 days, 1.2% behind its index.",
        "It then fell 20% in 90 days.",
      ]);
    });

    it("marks a decision that was made in hindsight, and shows none that is degraded", async () => {
      const store = await open(
        past("NOW.L", "2025-03-01", 10, { origin: "asOf" }),
        past("NOW.L", "2025-03-02", 10, { status: "degraded" }),
        past("PEER.L", "2025-03-01", 10, { status: "degraded" }),
      );
      const { facts } = await recall(store);
      expect(Object.values(facts).map(({ value }) => value.split("conviction. ")[1])).toEqual([
        "Made in hindsight. Outcome not known.",
      ]);
    });

    it("sees what was saved after its first recall", async () => {
      const store = await open(past("OLD.L", "2025-03-01", 30));
      const memory = createMemory(store, options);
      await Promise.all([memory.recall(today()), memory.recall(today())]);
      await store.save(past("NEW.L", "2025-03-02", 10));
      expect(similar(await memory.recall(today()))).toEqual(["NEW.L, 2025-03-02", "OLD.L, 2025-03-01"]);
    });

    it("works with embedders of different sizes side by side, and embeds no text twice", async () => {
      const store = await open(past("DEAR.L", "2025-03-02", 60), past("CHEAP.L", "2025-03-01", 5));
      for (const embedder of [anEmbedder(3), anEmbedder(8), anEmbedder(3, "one"), anEmbedder(5, "one")]) {
        expect(similar(await recall(store, today(), { embedder }))).toEqual([
          "CHEAP.L, 2025-03-01",
          "DEAR.L, 2025-03-02",
        ]);
        expect(embedder.embedQuery).toHaveBeenCalledWith(expect.stringContaining("high P/E"));
        embedder.embedQuery.mockClear();
        await recall(store, today(), { embedder });
        expect(embedder.embedQuery.mock.calls).toEqual([["A listed company"]]);
      }
    });

    it("goes by the facts when the embedder fails, and repeats nothing of its error", async () => {
      const embedder = { embedQuery: () => Promise.reject(new Error("401 for key sk-secret")) };
      const found = await createMemory(await open(past("OLD.L", "2025-03-01", 9)), {
        ...options,
        embedder,
      }).recall(today());
      expect(similar(found)).toEqual(["OLD.L, 2025-03-01"]);
      expect(found.gaps).toEqual([
        {
          topic: "memory",
          reason: "Similar cases were sought in the store alone, by their facts: the embedder failed.",
          serious: false,
        },
      ]);
    });

    it("puts a recalled case in a later prompt of the bull, the bear and the managers", async () => {
      const store = await open(past("EARLIER.L", "2020-01-02", 10, { origin: "demo" }));
      const seats = ["bull", "bear", "researchManager", "portfolioManager"];
      const models = seats.map(() => new FakeListChatModel({ responses: ["{}"] }));
      const spies = models.map((model) => vi.spyOn(model, "_generate"));
      await aCouncil({
        store,
        memory: options,
        seats: Object.fromEntries(seats.map((seat, index) => [seat, models[index]])),
      }).analyze("KESTREL.L");
      for (const spy of spies) {
        const prompt = spy.mock.calls[0][0].map((message) => message.content).join("\n");
        expect(prompt).toContain("[memory.case1] Another company on an earlier day (EARLIER.L, 2020-01-02)");
      }
    });
  });
}

describe.skipIf(!chromaUrl)("Chroma as an index", () => {
  /** A memory whose collection the test can reach, and whose server it can take away. */
  function watched(store) {
    const line = { up: true, name: "" };
    const send = async (url, init) => {
      if (!line.up) throw new TypeError("fetch failed");
      if (url.endsWith("/collections")) line.name = JSON.parse(init.body).name;
      return fetch(url, init);
    };
    const { hostname: host, port } = new URL(chromaUrl);
    const client = new ChromaClient({ host, port: Number(port) });
    const collection = () => client.getOrCreateCollection({ name: line.name, embeddingFunction: null });
    const held = async () => (await (await collection()).get()).ids.sort();
    return { line, send, client, collection, held, memory: createMemory(store, { chromaUrl, fetch: send }) };
  }
  const three = () => ["A", "B", "C"].map((symbol, index) => past(symbol, "2025-03-01", 10 + index));
  const THREE = ["A-2025-03-01", "B-2025-03-01", "C-2025-03-01"];

  it("lets an analysis complete while it is down, and indexes it later", async () => {
    const store = await storeWith();
    const { line, send, held } = watched(store);
    const council = aCouncil({ store, memory: { chromaUrl }, fetch: send });
    line.up = false;
    const first = await council.analyze("KESTREL.L");
    expect(first.status).toBe("complete");
    expect(first.gaps).toContainEqual({
      topic: "memory",
      reason: expect.stringContaining("Chroma did not answer"),
      serious: false,
    });
    line.up = true;
    const second = await council.analyze("LUMENWERK.DE");
    expect(await held()).toEqual([first.id, second.id].sort());
  });

  it.each([
    ["wiped", ({ client, line }) => client.deleteCollection({ name: line.name })],
    ["missing an entry", async ({ collection }) => (await collection()).delete({ ids: [THREE[0]] })],
    [
      "ahead of a restored store",
      async ({ collection }) => (await collection()).add({ ids: ["lost"], embeddings: [Array(24).fill(0)] }),
    ],
  ])("mends a collection that is %s", async (_, harm) => {
    const rig = watched(await storeWith(three()));
    const before = await rig.memory.recall(today());
    await harm(rig);
    expect(await rig.memory.recall(today())).toEqual(before);
    expect(await rig.held()).toEqual(THREE);
  });

  it("keeps two stores apart, and prints nothing", async () => {
    const warn = vi.spyOn(console, "warn");
    const [one, other] = [
      watched(await storeWith(three())),
      watched(await storeWith([past("Z", "2025-03-01", 9)])),
    ];
    await Promise.all([one.memory.remember(), other.memory.remember()]);
    expect(warn).not.toHaveBeenCalled();
    expect([await one.held(), await other.held()]).toEqual([THREE, ["Z-2025-03-01"]]);
  });

  it("finds the cases that the exact search finds", async () => {
    const random = seededRandom(5);
    const scattered = (symbol, asOf) =>
      past(symbol, asOf, 0, {
        facts: {
          "fundamentals.pe": 40 * random(),
          "market.rsi14": 100 * random(),
          "fundamentals.roe": 0.3 * random(),
        },
      });
    const store = await storeWith(
      Array.from({ length: 300 }, (_, index) => scattered(`C${index % 40}`, `2025-03-${10 + (index % 9)}`)),
    );
    const own = vi.spyOn(store.cases, "nearest");
    for (let run = 0; run < 10; run++) {
      const { analysis } = scattered("C1", "2025-03-15");
      expect(await createMemory(store, { chromaUrl }).recall(analysis)).toEqual(
        await createMemory(store).recall(analysis),
      );
    }
    // Once for each exact search, so Chroma answered all of its own.
    expect(own).toHaveBeenCalledTimes(10);
  });
});

it("gives a gap when the store cannot be read", async () => {
  const path = scratchFile();
  const memory = createMemory(await storeWith([], path));
  querySqlite(path, "drop table council_analyses");
  expect(await memory.recall(today())).toEqual({
    facts: {},
    gaps: [{ topic: "memory", reason: expect.stringContaining("could not be recalled"), serious: false }],
  });
});

it("embeds a large store over several runs, and says so meanwhile", async () => {
  const sectors = Array.from({ length: 100 }, (_, index) => ({
    ...record.analysis.instrument,
    sector: `Sector ${index}`,
  }));
  const store = await storeWith(
    sectors.map((instrument, index) => past(`C${index}`, "2025-03-01", 10, { instrument })),
  );
  const memory = createMemory(store, { embedder: anEmbedder(3) });
  expect((await memory.recall(today())).gaps[0].reason).toContain("still being embedded");
  expect((await memory.recall(today())).gaps).toEqual([]);
});

it("waits only once for a Chroma server that hangs", async () => {
  const send = vi.fn((_, { signal }) => once(signal, "abort").then(() => Promise.reject(signal.reason)));
  const store = await storeWith([past("OLD.L", "2025-03-01", 9)]);
  const memory = createMemory(store, { chromaUrl: "http://127.0.0.1:8000", fetch: send });
  for (const found of await Promise.all([memory.recall(today()), memory.recall(today())])) {
    expect(similar(found)).toEqual(["OLD.L, 2025-03-01"]);
    expect(found.gaps[0].reason).toContain("Chroma did not answer");
  }
  expect(send).toHaveBeenCalledTimes(1);
});

it("stops waiting when the run is aborted", async () => {
  const stopping = new AbortController();
  const embedder = { embedQuery: () => new Promise(() => stopping.abort()) };
  const { gaps } = await createMemory(await storeWith(), { embedder }).recall(today(), stopping.signal);
  expect(gaps[0].reason).toContain("aborted");
});

it("refuses a Chroma address that is no URL", async () => {
  const store = await storeWith();
  expect(() => createMemory(store, { chromaUrl: "localhost:8000" })).toThrow("http://localhost:8000");
});

it("returns the stored analysis for the same question, with its recalled cases", async () => {
  const store = await storeWith([past("EARLIER.L", "2020-01-02", 10, { origin: "demo" })]);
  const first = await aCouncil({ store }).analyze("KESTREL.L");
  await aCouncil({ store }).analyze("LUMENWERK.DE");
  expect(similar(first)).toEqual(["EARLIER.L, 2020-01-02"]);
  expect(await aCouncil({ store }).analyze("KESTREL.L")).toEqual(first);
  expect((await aCouncil({ store }).analyze("KESTREL.L", { fresh: true })).id).not.toBe(first.id);
});

it.skipIf(!chromaUrl)("shows no case of a later day, whatever day Chroma has for it", async () => {
  const path = scratchFile();
  const store = await storeWith([past("A.L", "2025-03-01", 10), past("B.L", "2025-03-01", 11)], path);
  const memory = createMemory(store, { chromaUrl });
  expect(similar(await memory.recall(today()))).toHaveLength(2);
  querySqlite(path, `update council_analyses set "asOf" = '2025-04-01' where symbol = 'A.L'`);
  expect(similar(await memory.recall(today()))).toEqual(["B.L, 2025-03-01"]);
});
