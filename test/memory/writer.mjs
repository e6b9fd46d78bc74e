// Saves copies of a record once told to go, and prints each id when its save has returned.
import { once } from "node:events";
import { readFileSync, writeSync } from "node:fs";

const [build, location, recordFile, prefix, count] = process.argv.slice(2);
const { recordHash } = await import(`${build}/domain/record/record.js`);
const { openStore } = await import(`${build}/memory/store.js`);

const record = JSON.parse(readFileSync(recordFile, "utf8"));
const copies = Array.from({ length: Number(count) }, (_, index) => {
  const copy = { ...record, analysis: { ...record.analysis, id: `${prefix}-${index}` } };
  copy.analysis.hash = recordHash(copy);
  return copy;
});
// Loading takes far longer than writing, and it is the writing that must overlap or be cut short.
await (await openStore(":memory:")).close();
writeSync(1, "ready\n");
await once(process.stdin, "data");

const store = await openStore(location);
if (await store.notes.claim("first", prefix)) writeSync(1, "first\n");
for (const copy of copies) {
  await store.save(copy);
  writeSync(1, `${copy.analysis.id}\n`);
  await store.cache.set("last", JSON.stringify(copy.analysis), 60_000);
}
await store.close();
