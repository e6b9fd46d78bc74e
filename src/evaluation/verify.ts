import type { Analysis } from "../domain/analysis.js";
import type { AnalysisSummary, Store } from "../domain/contracts/store.js";
import { messageOf } from "../domain/errors.js";
import { type AnalysisRecord, recordHash } from "../domain/record.js";
import { plainText } from "../domain/text.js";
import { ENGINE_VERSION } from "../domain/version.js";
import { digestOf } from "../memory/digest.js";
import { findRecord } from "../memory/lookup.js";
import { summaryOf } from "../memory/summary.js";
import { recompute } from "../recompute.js";

/** What verification found of one record. */
export interface RecordCheck {
  id: string;
  /** The hash of the record as it is now, to compare with a published one. Null if it cannot be read. */
  hash: string | null;
  /**
   * - `verified`: it matches its hash, and computing it again gives the same result.
   * - `otherVersion`: it matches its hash, but another release made it and this one computes it otherwise.
   * - `notReproduced`: it matches its hash, but its result does not follow from its snapshot and replies.
   * - `altered`: it does not match its hash, or cannot be read.
   */
  status: "verified" | "otherVersion" | "notReproduced" | "altered";
  /** One sentence for each. */
  differences: string[];
}

export interface Verification {
  /** False if any record is `altered` or `notReproduced`. */
  ok: boolean;
  /** Of the records that were checked. For a whole store, the same as its export's. */
  digest: string;
  /** Oldest first. */
  records: RecordCheck[];
}

/** Logarithms may differ in their last digits between machines, and facts are kept to twelve. */
const TOLERANCE = 1e-9;

function shown(value: unknown): string {
  return value === undefined ? "absent" : plainText(JSON.stringify(value), 100);
}

function differences(stored: unknown, again: unknown, path = ""): string[] {
  if (stored === again) return [];
  if (typeof stored === "number" && typeof again === "number") {
    if (Math.abs(stored - again) <= TOLERANCE * Math.abs(stored)) return [];
  } else if (stored && again && typeof stored === "object" && typeof again === "object") {
    return Object.keys({ ...stored, ...again }).flatMap((key) =>
      differences(Reflect.get(stored, key), Reflect.get(again, key), path ? `${path}.${key}` : key),
    );
  }
  return [`${plainText(path)} is ${shown(stored)} in the record, and ${shown(again)} when computed again.`];
}

/** What follows from the snapshot and the replies. Times, costs and the wording of prompts do not. */
function resultOf(analysis: Analysis): object {
  const {
    decision,
    facts,
    validation,
    thesis,
    score,
    gaps,
    instrument,
    account,
    twins,
    chart,
    asOf,
    origin,
  } = analysis;
  const turns = analysis.turns.map(({ seat, round, by, report, struck }) => ({
    seat,
    round,
    by,
    report,
    struck,
  }));
  return {
    decision,
    facts,
    validation,
    thesis,
    score,
    gaps,
    instrument,
    account,
    turns,
    twins,
    chart,
    asOf,
    origin,
  };
}

async function check(record: AnalysisRecord, listed: AnalysisSummary | undefined): Promise<RecordCheck> {
  const { analysis } = record;
  const hash = recordHash(record);
  const result = (status: RecordCheck["status"], found: string[]): RecordCheck => ({
    id: listed?.id ?? analysis.id,
    hash,
    status,
    differences: found,
  });
  if (hash !== analysis.hash) {
    return result("altered", [
      `It was sealed with the hash ${shown(analysis.hash)}, and no longer gives it.`,
    ]);
  }
  const misListed = Object.entries(summaryOf(analysis))
    .filter(([field, value]) => listed && Reflect.get(listed, field) !== value)
    .map(([field, value]) => `Its ${field} is ${shown(value)}, but history gives another.`);
  if (misListed.length) return result("altered", misListed);

  const found = await recompute(record).then(
    (again) => differences(resultOf(analysis), resultOf(again)),
    (error) => [`It cannot be computed again: ${plainText(messageOf(error), 200)}`],
  );
  if (!found.length) return result("verified", []);
  return result(analysis.engineVersion === ENGINE_VERSION ? "notReproduced" : "otherVersion", found);
}

/**
 * Checks records against their hashes, then computes their facts and decisions again from the stored
 * snapshots and replies. It makes no request.
 *
 * @param id One record's id, or the start of it. Without it, every record is checked.
 */
export async function verify(store: Store, id?: string): Promise<Verification> {
  const records: RecordCheck[] = [];
  if (id !== undefined) {
    const record = await findRecord(store, id);
    records.push(await check(record, await store.cases.get(record.analysis.id)));
  } else {
    for (const listed of (await store.history()).reverse()) {
      // A damaged record must not keep the others from being checked; a store that has gone away ends the run.
      const record = await findRecord(store, listed.id).catch(async () => void (await store.cases.storeId()));
      const damaged = { id: listed.id, hash: null, differences: ["It is damaged and cannot be read."] };
      records.push(record ? await check(record, listed) : { ...damaged, status: "altered" });
    }
  }
  return {
    ok: records.every(({ status }) => status === "verified" || status === "otherVersion"),
    digest: digestOf(records.flatMap(({ hash }) => hash ?? [])),
    records,
  };
}
