import { createHash } from "node:crypto";
import type { Analysis } from "../../domain/analysis.js";
import type { Cache } from "../../domain/contracts/store.js";
import { CouncilError, hasCode } from "../../domain/errors.js";
import type { AnalysisRecord, StoredRecord } from "../../domain/record/record.js";
import { refuseLaterFormat, upgrade } from "../../domain/record/upgrade.js";
import { plainText } from "../../domain/text.js";
import { isIntact } from "../integrity.js";
import { pack, unpack } from "../packing.js";
import { LISTING_COLUMNS, listingOf } from "../summary.js";
import { type Bytes, bufferOf, type Tables } from "./database.js";

/** A record as its table holds it. */
export type RecordRow = Omit<Tables["council_analyses"], "position">;

function indexOf(record: StoredRecord): Omit<RecordRow, "analysis" | "evidence"> {
  const listing = listingOf(record);
  return { ...listing, book: record.mandate?.book ?? "", situation: JSON.stringify(listing.situation) };
}

export function rowOf(record: StoredRecord): RecordRow {
  const { analysis, ...evidence } = record;
  return { ...indexOf(record), analysis: pack(analysis), evidence: pack(evidence) };
}

/** No schema is applied on the way out: a default added or a field dropped would break the record's hash. */
function decode<Value>(id: string, bytes: Bytes): Value {
  try {
    return unpack(bufferOf(bytes)) as Value;
  } catch (error) {
    if (error instanceof CouncilError) throw error;
    throw new CouncilError(
      "STORE_FAILED",
      `The stored record ${plainText(id)} is damaged and cannot be read. Import your last export into a new store, and then what export still writes to standard output.`,
    );
  }
}

export function analysisIn(row: RecordRow): Analysis {
  return upgrade(decode(row.id, row.analysis));
}

export function storedIn(row: RecordRow): StoredRecord {
  const analysis = decode<StoredRecord["analysis"]>(row.id, row.analysis);
  refuseLaterFormat(analysis);
  // Set last as well, so that the analysis which is hashed is always the one that is scored.
  return Object.assign({ analysis }, decode<Omit<StoredRecord, "analysis">>(row.id, row.evidence), {
    analysis,
  });
}

/** What each upgraded record was stored as. Only that gives its hash, so that is what another store must be given. */
const originals = new WeakMap<StoredRecord, StoredRecord>();

export const asStored = (record: StoredRecord): StoredRecord => originals.get(record) ?? record;

export function upgraded(stored: StoredRecord): AnalysisRecord {
  const record = { ...stored, analysis: upgrade(stored.analysis) };
  if (record.analysis !== stored.analysis) originals.set(record, stored);
  return record;
}

/** Hashing a record's JSON takes a hundred times as long as hashing its row, so a row that passed is remembered by this. */
function soundKey(row: RecordRow): string {
  const hash = createHash("sha256").update(JSON.stringify(LISTING_COLUMNS.map((column) => row[column])));
  if (row.scope) hash.update(JSON.stringify(row.scope));
  for (const bytes of [row.analysis, row.evidence].map(bufferOf))
    hash.update(`${bytes.length}:`).update(bytes);
  return `sound:${hash.digest("hex")}`;
}

/** Whether a row's record gives its hash, and its other columns follow from the record. `source` saves unpacking it. */
export async function isSound(row: RecordRow, cache: Cache, source?: StoredRecord): Promise<boolean> {
  try {
    const key = soundKey(row);
    if (!source && (await cache.get(key))) return true;
    const record = source ?? storedIn(row);
    const index = indexOf(record);
    if (index.scope !== row.scope) return false;
    if (!isIntact(record) || LISTING_COLUMNS.some((column) => index[column] !== row[column])) return false;
    await cache.set(key, "yes");
    return true;
  } catch (error) {
    if (hasCode(error, "STORE_TOO_NEW")) throw error;
    return false;
  }
}
