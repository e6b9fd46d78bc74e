// The store and recall at scale: npx tsx bench/store.ts [ANALYSES] [CHROMA_URL]
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { createCouncil } from "../src/council.js";
import type { Store } from "../src/domain/contracts/store.js";
import { addDays } from "../src/domain/dates.js";
import type { AnalysisRecord } from "../src/domain/record/record.js";
import { median, seededRandom } from "../src/domain/statistics.js";
import { seal } from "../src/graph/conclude.js";
import { createMemory } from "../src/memory/recall/memory.js";
import { openStore } from "../src/memory/store.js";
import { demoSource } from "../src/tools/demo.js";

const SESSIONS = 2500;
const COMPANIES = 500;
const FULL_RECORDS = 50;

export async function demoRecord(): Promise<AnalysisRecord> {
  const store = await openStore(":memory:");
  const { id } = await createCouncil({ sources: [demoSource()], env: {}, store }).analyze("KESTREL.L");
  const record = (await store.get(id)) as AnalysisRecord;
  await store.close();
  return record;
}

/** The record with this many bars and index closes, whose prices have seven digits, as adjusted ones do. */
export function withSessions(record: AnalysisRecord, count: number): AnalysisRecord {
  const random = seededRandom(1);
  const { snapshot } = record;
  let level = 50;
  const near = (): number => Number((level * (0.99 + 0.02 * random())).toPrecision(7));
  const bars = Array.from({ length: count }, (_, index) => {
    level = near();
    const date = addDays(snapshot.asOf, Math.round((index - count) * 1.4));
    return {
      date,
      open: near(),
      high: near(),
      low: near(),
      close: level,
      volume: Math.round(3e7 * random()),
    };
  });
  const index = {
    symbol: "^FTSE",
    source: "demo",
    closes: bars.map(({ date, open }) => ({ date, close: open })),
  };
  return { ...record, snapshot: { ...snapshot, prices: { ...snapshot.prices, bars }, index } };
}

/** Saves copies of a record as other companies' on earlier days, with their facts scattered. */
export async function fill(store: Store, record: AnalysisRecord, count: number): Promise<void> {
  const random = seededRandom(2);
  const { analysis } = record;
  for (let index = 0; index < count; index++) {
    const facts = Object.entries(analysis.facts).map(([id, fact]) => [
      id,
      typeof fact.value === "number"
        ? { ...fact, value: Number((fact.value * 3 * random()).toPrecision(12)) }
        : fact,
    ]);
    const asOf = addDays(analysis.asOf, Math.floor((index - count) / COMPANIES));
    const symbol = index % COMPANIES ? `C${index % COMPANIES}.L` : analysis.instrument.symbol;
    const own = {
      id: `id${index}`,
      asOf,
      createdAt: `${asOf}T18:00:00.000Z`,
      facts: Object.fromEntries(facts),
    };
    await store.save(
      seal({
        ...record,
        key: `key${index}`,
        analysis: { ...analysis, ...own, instrument: { ...analysis.instrument, symbol } },
      }),
    );
  }
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function typical(work: () => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  while (times.length < 9) times.push(await timed(work));
  return median(times) as number;
}

/** Figures for a SQLite store of this many analyses, and for Chroma over it if a server is given. */
export async function benchStore(analyses = 10_000, chromaUrl?: string): Promise<Record<string, number>> {
  const folder = mkdtempSync(join(tmpdir(), "stock-council-bench-"));
  try {
    const record = await demoRecord();
    const full = withSessions(record, SESSIONS);
    const sized = join(folder, "sized.db");
    await (await openStore(sized)).close();
    const emptyBytes = statSync(sized).size;
    let store = await openStore(sized);
    const saveMs = (await timed(() => fill(store, full, FULL_RECORDS))) / FULL_RECORDS;
    await store.close();
    const kilobytesEach = (statSync(sized).size - emptyBytes) / FULL_RECORDS / 1000;

    // Short snapshots keep the filling quick.
    const large = join(folder, "large.db");
    store = await openStore(large);
    await fill(store, withSessions(record, 40), analyses);
    await store.close();
    // The filling leaves thousands of statements to be freed, which is no part of a run.
    await sleep(1000);

    const recall = async (memory: ReturnType<typeof createMemory>): Promise<void> => {
      const { facts, gaps } = await memory.recall(record.analysis);
      if (gaps.length || Object.keys(facts).length < 3)
        throw new Error(`Recall failed. ${gaps[0]?.reason ?? ""}`);
    };
    const openMs = await timed(async () => {
      store = await openStore(large);
    });
    const memory = createMemory(store);
    const figures: Record<string, number> = {
      analyses,
      kilobytesEach,
      saveMs,
      openMs,
      firstRecallMs: await timed(() => recall(memory)),
      laterRecallMs: await typical(() => recall(memory)),
      historyMs: await typical(() => store.history({ limit: 21 })),
      tickerHistoryMs: await typical(() => store.history({ symbol: "C7.L", limit: 21 })),
    };
    if (chromaUrl) {
      figures.chromaCatchUpMs = await timed(() => recall(createMemory(store, { chromaUrl })));
      figures.chromaRecallMs = await typical(() => recall(createMemory(store, { chromaUrl })));
    }
    await store.close();
    return Object.fromEntries(
      Object.entries(figures).map(([name, value]) => [name, Number(value.toFixed(1))]),
    );
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

if (import.meta.url === pathToFileURL(process.argv[1] ?? "").href) {
  const [analyses, chromaUrl] = process.argv.slice(2);
  console.log(JSON.stringify(await benchStore(analyses ? Number(analyses) : undefined, chromaUrl), null, 2));
}
