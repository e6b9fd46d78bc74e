import { createHash } from "node:crypto";
import { copyFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { diffAnalyses, diffRecords } from "../../src/domain/record/diff.js";
import { analysisSchema } from "../../src/domain/record/upgrade.js";
import { ENGINE_VERSION, RELEASES } from "../../src/domain/version.js";
import { score } from "../../src/evaluation/score/score.js";
import { verify } from "../../src/evaluation/verify.js";
import { showBook } from "../../src/index.js";
import { exportStore } from "../../src/memory/export.js";
import { importStore } from "../../src/memory/import.js";
import { createMemory } from "../../src/memory/recall/memory.js";
import { toHtml, toMarkdown, toText } from "../../src/report/reports.js";
import { aCouncil } from "../support/analysis.js";
import { collect, scratchFile, storeWith } from "../support/records.js";
import { freshDatabase, postgresUrl } from "../support/services.js";

// Whatever a release stored opens, whole, in every later one. If this fails, mend the code and never the files.
const released = join(import.meta.dirname, "released");
const releases = readdirSync(released).filter((name) => /^\d/.test(name));

/** The first step at which this release computes a release's records otherwise. 0.1.0 had no range of value. */
const FIRST_DIFFERENCE = { "0.1.0": "facts" };

/** The documented hash, written apart from the product's. */
function hashOf(record) {
  const sorted = (_key, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  const text = JSON.stringify({ ...record, analysis: { ...record.analysis, hash: "" } }, sorted);
  return createHash("sha256").update(text).digest("hex");
}

it("has the files of the first release and, unless it is a pre-release, of this one, which released/freeze.ts makes", () => {
  const wanted = ENGINE_VERSION.includes("-") ? ["0.1.0"] : ["0.1.0", ENGINE_VERSION];
  expect(releases).toEqual(expect.arrayContaining(wanted));
  expect(releases.toSorted()).toEqual(RELEASES.toSorted());
});

describe.each(releases)("what %s stored", (release) => {
  const text = gunzipSync(readFileSync(join(released, release, "export.jsonl.gz"))).toString();
  const lines = text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const records = lines.filter((line) => line.analysis);
  const analyses = records.map(({ analysis }) => analysis);
  const upgraded = records.map((one) => ({ ...one, analysis: analysisSchema.parse(one.analysis) }));
  const { digest } = lines.at(-1);

  function copied() {
    const path = scratchFile();
    copyFileSync(join(released, release, "council.db"), path);
    return storeWith([], path);
  }
  async function imported(location) {
    const store = await storeWith([], location);
    expect(await importStore(store, [text])).toMatchObject({ added: 3, digest });
    return store;
  }

  for (const [name, open, skip] of [
    ["as a SQLite file", copied, false],
    ["as an export, into SQLite", () => imported(":memory:"), false],
    ["as an export, into Postgres", async () => imported(await freshDatabase()), !postgresUrl],
  ]) {
    describe.skipIf(skip)(name, () => {
      it("is listed, read and exported whole", async () => {
        const store = await open();
        expect((await store.history()).map(({ id, action }) => [id, action]).reverse()).toEqual(
          analyses.map(({ id, decision }) => [id, decision.action]),
        );
        expect(await collect(store.analyses())).toEqual(upgraded.map(({ analysis }) => analysis));
        expect(await collect(store.records())).toEqual(upgraded);
        expect(await store.get(analyses[0].id)).toEqual(upgraded[0]);
        expect(await store.inspect(analyses[0].id)).toEqual(records[0]);
        expect((await collect(exportStore(store))).map((line) => JSON.parse(line))).toEqual(lines);
        expect(await store.notes.get("a note")).toBe("kept");
        expect(await importStore(await storeWith(), exportStore(store))).toMatchObject({ notes: 1, digest });
      });

      it("keeps its hashes when what was read is saved to another store", async () => {
        const copy = await storeWith(await collect((await open()).records()));
        expect(await verify(copy)).toMatchObject({ ok: true, digest });
      });

      it("matches its hashes and its index, and differs only where it is known to", async () => {
        const result = await verify(await open());
        expect(result.digest).toBe(digest);
        expect(result.records.map(({ hash }) => hash)).toEqual(records.map(hashOf));
        expect(result.ok).toBe(true);
        const step = FIRST_DIFFERENCE[release];
        expect(result.records.map(({ status, step }) => ({ status, step }))).toEqual(
          Array(3).fill({ status: step ? "otherVersion" : "verified", step }),
        );
      });

      it("is recalled and scored", async () => {
        const store = await open();
        const { facts, gaps } = await createMemory(store).recall({ ...analyses[0], asOf: "2024-02-03" });
        expect(gaps).toEqual([]);
        // The other company's analysis of that time is degraded.
        expect(Object.keys(facts)).toEqual(["memory.previous"]);
        const other = await createMemory(store).recall({ ...analyses[1], asOf: "2024-02-03" });
        expect([facts["memory.previous"].asOf, other.facts["memory.case1"].asOf]).toEqual([
          "2024-02-01",
          "2024-02-01",
        ]);
        const { decisions } = await score(aCouncil({ store }));
        expect(decisions).toHaveLength(3);
        // The reviewer made a HOLD of it, but the council's call was BUY.
        expect(analyses[2].decision.action).toBe("HOLD");
        expect(decisions.find(({ id }) => id === analyses[2].id).action).toBe("BUY");
      });
    });
  }

  it("is shown in every format, and compared", () => {
    for (const analysis of analyses) {
      for (const page of [toText(analysis, { verbose: true }), toMarkdown(analysis), toHtml(analysis)]) {
        expect(page).toContain(analysis.hash);
        expect(page).toContain(
          analysis.lacks && !analysis.decision.exit ? "NO VERDICT" : analysis.decision.action,
        );
        expect(page).not.toMatch(/\bundefined\b|\bNaN\b/);
      }
    }
    const { facts, settings } = diffRecords(upgraded[1], upgraded[2]);
    expect(diffAnalyses(analyses[1], analyses[2]).facts).toEqual(facts);
    expect(facts.map(({ id }) => id)).toContain("market.close");
    expect(settings).toContainEqual(expect.objectContaining({ id: "review", from: null, to: "reject" }));
  });
});

const withBooks = releases.filter((release) => existsSync(join(released, release, "books.db")));

describe.each(withBooks)("the book and the customer that %s stored", (release) => {
  const file = (name) => join(released, release, name);
  function copied() {
    const path = scratchFile();
    copyFileSync(file("books.db"), path);
    return storeWith([], path);
  }
  async function imported(location) {
    const store = await storeWith([], location);
    await importStore(store, [gunzipSync(readFileSync(file("books.jsonl.gz"))).toString()]);
    return store;
  }

  for (const [name, open, skip] of [
    ["as a SQLite file", copied, false],
    ["as an export, into SQLite", () => imported(":memory:"), false],
    ["as an export, into Postgres", async () => imported(await freshDatabase()), !postgresUrl],
  ]) {
    it.skipIf(skip)(`open whole ${name}`, async () => {
      const store = await open();
      const book = JSON.parse(readFileSync(file("book.json"), "utf8"));
      expect(book.positions).toHaveLength(1);
      expect(await showBook(store, "first")).toMatchObject(book);
      expect(await verify(store)).toMatchObject({ ok: true, books: [{ differences: [] }] });
      const theirs = await collect(store.scoped("a customer").analyses());
      expect(theirs.map(({ schools }) => schools.length)).toEqual([6]);
      expect(await store.scoped("another").history()).toEqual([]);
    });
  }
});
