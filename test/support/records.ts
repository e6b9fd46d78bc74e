import { join } from "node:path";
import Sqlite from "libsql";
import { onTestFinished } from "vitest";
import { recordHash } from "../../src/domain/record/record.js";
import { openStore } from "../../src/memory/store.js";
import { scratchFolder } from "./replay.js";

export const sealed = (record) => ({ ...record, analysis: { ...record.analysis, hash: recordHash(record) } });

/** A sealed copy of a record under another id, with some of its analysis changed. `facts` gives new values. */
export function copyOf(record, id: string, { symbol, key = record.key, facts = {}, ...changes } = {}) {
  const analysis = { ...structuredClone(record.analysis), id, ...changes };
  if (symbol) analysis.instrument.symbol = symbol;
  for (const [fact, value] of Object.entries(facts))
    analysis.facts[fact] = { ...analysis.facts[fact], value };
  return sealed({ ...record, key, analysis });
}

export const scratchFile = () => join(scratchFolder(), "council.db");

/** A store that holds these records, and is closed when the test ends. */
export async function storeWith(records = [], location = ":memory:") {
  const store = await openStore(location);
  onTestFinished(() => store.close());
  for (const record of records) await store.save(record);
  return store;
}

/** Runs SQL on a store's file behind its back. */
export function querySqlite(path: string, text: string, values = []) {
  const file = new Sqlite(path);
  const statement = file.prepare(text);
  const result = statement.reader ? statement.all(values) : statement.run(values);
  file.close();
  return result;
}

export async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

/** As `collect`, with the error that ended them, if one did. */
export async function drain(results) {
  const all = [];
  try {
    for await (const result of results) all.push(result);
    return { all };
  } catch (error) {
    return { all, error };
  }
}
