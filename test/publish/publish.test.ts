import { createHash } from "node:crypto";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, it, vi } from "vitest";
import { linkOf } from "../../src/domain/outcomes/published.js";
import { demoSource, exportStore, importStore, openStore, publish, verifySite } from "../../src/index.js";
import { pagesOf, recordJsonOf } from "../../src/publish/folder.js";
import { bar, weekdays } from "../evaluation/backtest/desk.js";
import { aCouncil } from "../support/analysis.js";
import { chromiumPath, pageFaults } from "../support/browser.js";
import { collect, copyOf, storeWith } from "../support/records.js";
import { cli, scratchFolder } from "../support/replay.js";
import { historyOf } from "../support/sources.js";

const on = (day, time = "23:00") => vi.setSystemTime(`${day}T${time}:00Z`);
afterEach(() => vi.useRealTimers());

const real = { ...demoSource(), fictional: false };
const PRIVATE = {
  portfolio: {
    holdings: [{ ticker: "LUMENWERK.DE", shares: 1373, purchasePrice: 3.4567 }],
    cash: { USD: 987_654 },
  },
  note: "My cousin Zebedee sits on the board.",
  horizonDays: 30,
};

// Made on Friday 1 March 2024, after the close. The entry is Monday's close, and the exit that of 3 April.
on("2024-03-01");
const [records, [holding, later, laterHolding]] = await (async () => {
  const store = await openStore(":memory:");
  const council = aCouncil({ store, sources: [real] });
  const recordOf = async (ticker, terms = PRIVATE) => store.get((await council.analyze(ticker, terms)).id);
  const unheld = { ...PRIVATE, portfolio: { cash: PRIVATE.portfolio.cash } };
  const first = [
    await recordOf("KESTREL.L"),
    await recordOf("LUMENWERK.DE", unheld),
    await recordOf("HALCYON.AX"),
  ];
  on("2024-03-01", "23:05");
  const others = [await recordOf("LUMENWERK.DE")];
  on("2024-03-04");
  others.push(await recordOf("LUMENWERK.DE", unheld), await recordOf("LUMENWERK.DE"));
  await store.close();
  return [first, others];
})();
vi.useRealTimers();
const buy = copyOf(records[0], "b0", { decision: { ...records[0].analysis.decision, action: "BUY" } });

/** Every share slides from 100 by 0.25 a session, and every index stays put. */
const sliding = {
  name: "sliding",
  async prices({ symbol }) {
    const days = weekdays("2024-03-04", new Date().toISOString().slice(0, 10));
    const closes = [
      ...weekdays("2024-01-02", "2024-03-01").map((day) => [day, 100]),
      ...days.map((day, at) => [day, symbol.startsWith("^") ? 100 : 100 - at / 4]),
    ];
    return historyOf(closes.map(([day, close]) => bar(day, close, close + 1, close - 1, close)));
  },
};

const read = (folder) => JSON.parse(readFileSync(join(folder, "record.json"), "utf8"));
const everything = (folder) =>
  readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), "utf8"))
    .join("\n");
const publishing = (store, folder, source = sliding) =>
  publish(aCouncil({ store, sources: [source] }), folder);

/** Sealed on the Sunday, and published again once the calls are mature. */
async function aSite(own = [buy, ...records.slice(1)]) {
  const [store, folder] = [await storeWith(own), scratchFolder()];
  on("2024-03-03");
  const first = await publishing(store, folder);
  const sealed = everything(folder);
  on("2024-04-10");
  await publishing(store, folder);
  return { store, folder, first, sealed };
}

describe("a published record", () => {
  it("shows only hashes at first, and later the calls that match them, a wrong one included", async () => {
    const { store, folder, first, sealed } = await aSite();
    const { calls, head } = read(folder);
    expect([first.calls, first.opened, first.head]).toEqual([3, 0, head]);
    const exported = (await collect(exportStore(store))).join("");
    for (const { opened } of calls) {
      for (const secret of [opened.salt, opened.call.symbol, opened.call.record])
        expect(sealed).not.toContain(secret);
      expect(exported).toContain(opened.salt);
    }
    expect(calls.map(({ opened }) => opened.call.symbol)).toEqual([
      "HALCYON.AX",
      "KESTREL.L",
      "LUMENWERK.DE",
    ]);
    const { hash, opensOn, opened } = calls[1];
    const sorted = JSON.stringify(
      { call: opened.call, salt: opened.salt },
      ["call", "salt", "buy", "sell", ...Object.keys(opened.call)].sort(),
    );
    expect([hash, opensOn]).toEqual([createHash("sha256").update(sorted).digest("hex"), "2024-03-10"]);
    // 22 sessions at 0.25.
    expect(opened.outcome).toMatchObject({
      entry: { date: "2024-03-04", close: 100 },
      exit: { date: "2024-04-03", close: 94.5 },
    });
    expect(opened.outcome.return).toBeCloseTo(-0.055, 9);
    expect(readFileSync(join(folder, "index.html"), "utf8")).toMatch(/-5\.5%.*Wrong, -6\./);
    expect(await verifySite(folder, { head })).toEqual({ ok: true, calls: 3, head, differences: [] });
  });

  it("holds no amount, note, headline or prose", async () => {
    const { folder } = await aSite(records);
    const site = everything(folder).replace(/[\da-f]{16,}/g, "");
    for (const { analysis, snapshot } of records) {
      const { account, decision } = analysis;
      const amounts = [account.capital, account.cash, 1373].flatMap((one) => [
        `${Math.floor(one)}`,
        Math.floor(one).toLocaleString("en"),
      ]);
      const prose = [
        ...decision.rationale.map(({ text }) => text),
        ...(snapshot.headlines ?? []).map(({ title }) => title),
      ];
      for (const secret of [...amounts, ...prose, "3.4567", "Zebedee"]) expect(site).not.toContain(secret);
    }
    expect(Object.keys(read(folder).calls[0].opened.call).sort().join(" ")).toBe(
      "action benchmark conviction costs council from horizonDays madeOn record symbol",
    );
  });

  it("leaves out what is not live, what is degraded, and every customer's", async () => {
    const others = [
      ...["asOf", "demo", "backtest"].map((origin) => copyOf(buy, origin, { origin })),
      copyOf(buy, "d0", { status: "degraded" }),
    ];
    const store = await storeWith([buy, ...others]);
    await store.save(copyOf({ ...buy, mandate: { ...buy.mandate, scope: "ann" } }, "c0"));
    on("2024-03-02");
    for (const view of [store.whole(), store])
      expect((await publishing(view, scratchFolder())).calls).toBe(1);
    await expect(publishing(store.scoped("ann"), scratchFolder())).rejects.toThrow(
      "customer's is never published",
    );
  });

  it("has one call for a listing's close, and none that only a holding would bring", async () => {
    const again = copyOf(buy, "b1", { createdAt: "2024-03-02T23:00:00.000Z" });
    const hashes = (...own) => own.map(({ analysis }) => analysis.hash);
    for (const [own, expected, held] of [
      [[buy, again], [buy], 0],
      [[holding], [], 1],
      // The account does not hold it, and a book does.
      [[records[1], holding], [], 1],
      [[holding, later], [later], 0],
      [[records[1], laterHolding], [records[1], laterHolding], 0],
    ]) {
      const { store, folder } = await aSite(own.filter((one) => one.analysis.asOf < "2024-03-04"));
      for (const one of own) if (one.analysis.asOf >= "2024-03-04") await store.save(one);
      await publishing(store, folder);
      on("2024-04-20");
      expect(await publishing(store, folder)).toMatchObject({ held, added: 0 });
      expect(read(folder).calls.map(({ opened }) => opened.call.record)).toEqual(hashes(...expected));
    }
  });

  it("only appends, and never counts a call that was sealed after its first close", async () => {
    const [store, folder] = [await storeWith([records[1]]), scratchFolder()];
    on("2024-03-02");
    const { head } = await publishing(store, folder);
    await store.save(buy);
    on("2024-03-04", "16:31");
    expect(await publishing(store, folder)).toMatchObject({ calls: 2, added: 1 });
    on("2024-04-10");
    expect(await publishing(store, folder)).toMatchObject({ added: 0, opened: 2, late: 1 });
    expect(read(folder).calls[0].link).toBe(head);
    expect(everything(folder)).toContain("Sealed late: not counted");
    expect(everything(folder)).not.toContain("Wrong, ");
    on("2024-03-03");
    await expect(publishing(store, folder)).rejects.toThrow("Set the clock right");
  });

  it("keeps its outcomes through an outage, of which it warns, and through a delisting", async () => {
    const { store, folder } = await aSite();
    const before = read(folder).calls;
    on("2024-04-20");
    const down = { name: "down", essential: true, prices: () => Promise.reject(new Error("no route")) };
    expect((await publishing(store, folder, down)).warnings).toEqual([expect.stringContaining("3 calls")]);
    expect(read(folder).calls).toEqual(before);
    await publishing(store, folder, { name: "forgetful", prices: async () => undefined });
    expect(read(folder).calls).toEqual(before);
  });

  it("goes on from a backup that is older than the site, and mends what a kill left", async () => {
    const [store, folder] = [await storeWith([buy]), scratchFolder()];
    const backup = await collect(exportStore(store));
    on("2024-03-02");
    const { head } = await publishing(store, folder);
    const restored = await storeWith();
    await importStore(
      restored,
      (async function* () {
        yield* backup;
      })(),
    );
    rmSync(join(folder, "index.html"));
    writeFileSync(join(folder, `.stock-council-${2 ** 30}-0a1b.part`), "half");
    on("2024-04-10");
    expect(await publishing(restored, folder)).toMatchObject({ head, late: 0 });
    expect(readdirSync(folder).sort()).toEqual(["2024-03.html", "index.html", "record.json"]);
    expect((await verifySite(folder)).ok).toBe(true);
  });

  it("touches no file of another's, nor another store's site", async () => {
    const { store, folder } = await aSite();
    for (const name of ["index.html", "2024-03.html", "record.json"]) {
      const theirs = scratchFolder();
      writeFileSync(join(theirs, name), "{}");
      await expect(publishing(store, theirs)).rejects.toMatchObject({ code: "BAD_FILE" });
      expect([readdirSync(theirs), everything(theirs)]).toEqual([[name], "{}"]);
    }
    const linked = scratchFolder();
    symlinkSync(join(folder, "index.html"), join(linked, "index.html"));
    await expect(publishing(store, linked)).rejects.toThrow("not a plain file");
    const before = everything(folder);
    await expect(publishing(await storeWith([records[0]]), folder)).rejects.toThrow("is not this store's");
    expect(everything(folder)).toBe(before);
    writeFileSync(join(folder, "2019-01.html"), "mine");
    await publishing(store, folder);
    expect([existsSync(join(folder, "2019-01.html")), (await verifySite(folder)).ok]).toEqual([true, true]);
  });

  it.skipIf(!chromiumPath)("fits a phone, and loads nothing", async () => {
    const { folder } = await aSite();
    vi.useRealTimers();
    const faults = await pageFaults(readFileSync(join(folder, "index.html"), "utf8"));
    expect(faults.filter((fault) => !fault.endsWith("element: a"))).toEqual([]);
  });
});

describe("verifying a site", () => {
  /** A copy with its data changed, and with every page drawn again to match. */
  function forged(folder, change) {
    const [copy, record] = [scratchFolder(), read(folder)];
    change(record);
    for (const [name, text] of [...pagesOf(record), ["record.json", recordJsonOf(record)]])
      writeFileSync(join(copy, name), text);
    return copy;
  }

  it("fails on any call that is changed, removed, moved or withheld", async () => {
    const { folder } = await aSite();
    expect((await verifySite(forged(folder, () => {}))).ok).toBe(true);
    const changes = [
      ({ calls }, at) => Object.assign(calls[at].opened.call, { horizonDays: 31 }),
      ({ calls }, at) => Object.assign(calls[at], { sealedAt: "2024-03-03T01:00:00.000Z" }),
      ({ calls }, at) => calls.splice(at, 1),
      ({ calls }, at) => calls.splice((at + 1) % 3, 0, ...calls.splice(at, 1)),
      ({ calls }, at) => delete calls[at].opened,
    ];
    for (const change of changes)
      for (const at of [0, 1, 2])
        expect(
          (await verifySite(forged(folder, (record) => change(record, at)))).differences,
          `${change} ${at}`,
        ).toEqual(expect.arrayContaining([expect.stringMatching(/^(Call \d|The chain)/)]));
  });

  it("needs a head that was kept to see a chain made anew", async () => {
    const { folder, first } = await aSite();
    for (const at of [0, 2]) {
      const copy = forged(folder, (record) => {
        record.calls.splice(at, 1);
        record.head = record.calls.reduce(
          (link, one) => Object.assign(one, { link: linkOf(link, one) }).link,
          "",
        );
      });
      expect([(await verifySite(copy)).ok, (await verifySite(copy, first)).ok]).toEqual([true, false]);
    }
  });

  it("fails on a page or an outcome that is edited, and on a file that is gone", async () => {
    const { folder } = await aSite();
    const edits = [
      ["index.html", (text) => text.replace("Wrong, -", "Right, +")],
      ["2024-03.html", (text) => text.replace(/<tr>.*KESTREL.*\n/, "")],
      ["record.json", (text) => text.replace("94.5", "104.5")],
      ["record.json", (text) => text.replace('"action"', '"action": "SELL", "action"')],
      ["record.json", (text) => text.slice(0, 200)],
      ["2024-03.html"],
      ["record.json"],
    ];
    for (const [name, edit] of edits) {
      const copy = scratchFolder();
      cpSync(folder, copy, { recursive: true });
      if (edit) writeFileSync(join(copy, name), edit(readFileSync(join(copy, name), "utf8")));
      else rmSync(join(copy, name));
      expect((await verifySite(copy)).ok, `${name} ${edit}`).toBe(false);
    }
    await expect(verifySite(scratchFolder())).rejects.toMatchObject({ code: "NOT_FOUND" });
  });

  it("neither passes nor fails the pages of another release, and still checks its chain", async () => {
    const { folder } = await aSite();
    for (const dropped of [0, 1]) {
      const copy = forged(folder, (record) =>
        Object.assign(record, { engineVersion: "0.0.9" }).calls.splice(0, dropped),
      );
      writeFileSync(join(copy, "index.html"), "<p>Drawn otherwise.</p>");
      const { ok, pagesNeed, differences } = await verifySite(copy);
      expect([ok, pagesNeed, differences.length]).toEqual([false, "0.0.9", dropped]);
    }
  });

  it("opens no store from the command line", async () => {
    const { folder } = await aSite();
    vi.useRealTimers();
    const env = { STOCK_COUNCIL_HOME: join(scratchFolder(), "none") };
    expect(await cli(["verify", folder], { env })).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("3 calls"),
    });
    expect((await cli(["verify", folder, "--head", "0".repeat(64)], { env })).code).toBe(1);
    expect(existsSync(env.STOCK_COUNCIL_HOME)).toBe(false);
  });
});
