// Freezes what this release stores, for test/memory/released.test.ts. Run it once for each release:
//   node --import tsx test/memory/released/freeze.ts
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { Command, MemorySaver } from "@langchain/langgraph";
import Sqlite from "libsql";
import { ENGINE_VERSION } from "../../../src/domain/version.js";
import { exportStore } from "../../../src/memory/export.js";
import { openStore } from "../../../src/memory/store.js";
import { aCouncil } from "../../support/analysis.js";
import { scriptedCouncil } from "../../support/scripted-council.js";

const folder = join(import.meta.dirname, ENGINE_VERSION);
// Fails if the folder is there: what a release has stored is never made again.
mkdirSync(folder);
const path = join(folder, "council.db");
const store = await openStore(path);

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

const lines = [];
for await (const line of exportStore(store)) lines.push(line);
writeFileSync(join(folder, "export.jsonl.gz"), gzipSync(lines.join("")));
await store.close();

// One file with no journal beside it, and no cache, which a release need not keep.
const file = new Sqlite(path);
file.exec("delete from council_cache; vacuum; pragma wal_checkpoint(truncate)");
file.close();
