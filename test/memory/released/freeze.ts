// Freezes what this release stores, for test/memory/released.test.ts. Run it once for each release:
//   node --import tsx test/memory/released/freeze.ts
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { Command, MemorySaver } from "@langchain/langgraph";
import Sqlite from "libsql";
import { addDays, dayOf } from "../../../src/domain/dates.js";
import { ENGINE_VERSION } from "../../../src/domain/version.js";
import { openBook, runBook, showBook } from "../../../src/index.js";
import { exportStore } from "../../../src/memory/export.js";
import { openStore } from "../../../src/memory/store.js";
import { aCouncil } from "../../support/analysis.js";
import { scriptedCouncil } from "../../support/scripted-council.js";

const folder = join(import.meta.dirname, ENGINE_VERSION);
// Fails if the folder is there: what a release has stored is never made again.
mkdirSync(folder);

/** Closes a store as one file with no journal beside it, and no cache, which a release need not keep. */
async function freeze(store, name, exported) {
  const lines = [];
  for await (const line of exportStore(store)) lines.push(line);
  writeFileSync(join(folder, exported), gzipSync(lines.join("")));
  await store.close();
  const file = new Sqlite(join(folder, name));
  file.exec("delete from council_cache; vacuum; pragma wal_checkpoint(truncate)");
  file.close();
}

const store = await openStore(join(folder, "council.db"));

await aCouncil({ store }).analyze("HALCYON.AX", { asOf: "2024-02-01" });

const withFailingBear = (call) => (call.seat === "bear" ? "No JSON here." : undefined);
const { council } = scriptedCouncil({ store, analysts: "all", votes: 3 }, withFailingBear);
const portfolio = { holdings: [{ ticker: "KESTREL.L", shares: 100 }], cash: { USD: 90_000 } };
await council.analyze("KESTREL.L", { asOf: "2024-02-02", portfolio });

const { graph } = aCouncil({ store, checkpointer: new MemorySaver(), review: true });
const thread = { configurable: { thread_id: "1" } };
await graph.invoke({ ticker: "KESTREL.L" }, thread);
await graph.invoke(new Command({ resume: { verdict: "reject" } }), thread);
await store.notes.set("a note", "kept");
await freeze(store, "council.db", "export.jsonl.gz");

// A paper book that has bought, and a customer's analysis with schools.
const books = await openStore(join(folder, "books.db"));
await openBook(aCouncil({ store: books }), "first");
for (const asOf of [-21, -14, -7].map((days) => addDays(dayOf(Date.now()), days)))
  await runBook(aCouncil({ store: books }), "first", { tickers: ["KESTREL.L"], asOf });
await aCouncil({ store: books.scoped("a customer"), schools: "all" }).analyze("KESTREL.L");
const { cash, equity, positions } = await showBook(books, "first");
const held = positions.map(({ ticker, shares, stop }) => ({ ticker, shares, stop }));
writeFileSync(
  join(folder, "book.json"),
  `${JSON.stringify({ cash, equity, positions: held }, null, 2)}
`,
);
await freeze(books, "books.db", "books.jsonl.gz");
