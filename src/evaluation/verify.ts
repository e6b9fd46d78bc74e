import { isDeepStrictEqual } from "node:util";
import { type BookCheck, verifyBooks } from "../book/verify.js";
import { brokenInvariants } from "../domain/audit/invariants/invariants.js";
import type { Store } from "../domain/contracts/store.js";
import { messageOf } from "../domain/errors.js";
import { type AnalysisRecord, recordHash, type StoredRecord } from "../domain/record/record.js";
import { upgrade } from "../domain/record/upgrade.js";
import { plainText } from "../domain/text.js";
import { ENGINE_VERSION, RELEASES } from "../domain/version.js";
import { digestOf, unlessDamaged } from "../memory/integrity.js";
import { findId } from "../memory/lookup.js";
import { listingOf } from "../memory/summary.js";
import { type RecordedStep, stepsOf } from "./recompute.js";

/** What verification found of one record. */
export interface RecordCheck {
  id: string;
  /** The hash of the record as it is now, to compare with a published one. Null if it cannot be read. */
  hash: string | null;
  /**
   * - `verified`: it matches its hash, and computing it again gives the same result.
   * - `otherVersion`: its hash, caps, sums and citations hold, but an earlier release made it and this one computes it otherwise.
   * - `notReproduced`: it matches its hash, but breaks a cap, a sum or a citation, or does not follow from its snapshot and replies.
   * - `altered`: it does not match its hash or the store's index, or cannot be read.
   */
  status: "verified" | "otherVersion" | "notReproduced" | "altered";
  /** The first step that gives another result when it is computed again, if one does. */
  step?: RecordedStep["step"];
  /** The seat and round, when that step is a turn. */
  turn?: RecordedStep["turn"];
  /** One sentence for each: the rules that it breaks, and then what differs, step by step. */
  differences: string[];
}

export interface Verification {
  /** False if any record is `altered` or `notReproduced`, or a book does not add up. */
  ok: boolean;
  /** Of the records that were checked. For a whole store, the same as its export's. */
  digest: string;
  /** Oldest first. */
  records: RecordCheck[];
  /** When the whole store is checked, and has any. */
  books?: BookCheck[];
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

type Found = Pick<RecordCheck, "step" | "turn" | "differences">;

/** The rules that a record breaks, and what this release computes otherwise. */
async function examine(stored: StoredRecord): Promise<Found & { broken: string[] }> {
  const found: Found & { broken: string[] } = { broken: [], differences: [] };
  const failure = (error: unknown) => [`It cannot be computed again: ${plainText(messageOf(error), 200)}`];
  let record: AnalysisRecord;
  try {
    record = { ...stored, analysis: upgrade(stored.analysis) };
  } catch (error) {
    return { broken: failure(error), differences: [] };
  }
  found.broken = brokenInvariants(record);
  let at: Omit<Found, "differences"> = { step: "facts" };
  const note = (sentences: string[]): void => {
    if (sentences.length && !found.step) Object.assign(found, at);
    found.differences.push(...sentences);
  };
  try {
    for (const { step, turn, recorded, again } of stepsOf(record)) {
      at = { step, ...(turn && { turn }) };
      note(differences(recorded, JSON.parse(JSON.stringify(await again()))));
    }
  } catch (error) {
    note(failure(error));
  }
  return found;
}

async function check(store: Store, id: string): Promise<RecordCheck> {
  const record = await unlessDamaged(store, store.inspect(id));
  if (!record)
    return { id, hash: null, status: "altered", differences: ["It is damaged and cannot be read."] };
  const { analysis } = record;
  const hash = recordHash(record);
  const altered = (...differences: string[]): RecordCheck => ({ id, hash, status: "altered", differences });
  if (hash !== analysis.hash)
    return altered(`It was sealed with the hash ${shown(analysis.hash)}, and no longer gives it.`);
  const listed = await unlessDamaged(store, store.cases.get(id));
  if (!listed) return altered("Its entry in the store's index cannot be read.");
  const misListed = Object.entries(listingOf(record))
    .filter(([field, value]) => field in listed && !isDeepStrictEqual(Reflect.get(listed, field), value))
    .map(
      ([field, value]) =>
        `Its ${field} is ${shown(value)}, but the store's index has ${shown(Reflect.get(listed, field))}.`,
    );
  if (misListed.length) return altered(...misListed);

  const { broken, differences: found, ...first } = await examine(record);
  const { engineVersion } = analysis;
  const result = (status: RecordCheck["status"], before: string[] = []): RecordCheck => {
    return { id, hash, status, differences: [...before, ...found], ...first };
  };
  if (broken.length) return result("notReproduced", broken);
  if (!found.length) return result("verified");
  if (engineVersion === ENGINE_VERSION) return result("notReproduced");
  if (RELEASES.includes(engineVersion)) return result("otherVersion");
  return result("notReproduced", [
    `It claims the version ${shown(engineVersion)}, which is no release up to this one, ${ENGINE_VERSION}. If a later release made it, verify it with that.`,
  ]);
}

/**
 * Checks records against their hashes, caps, sums and citations, then computes each step again: the facts, the
 * agenda, each turn, the decision and the twins. It makes no request.
 *
 * @param id One record's id, or the start of it. Without it, every record is checked, in every scope unless
 * the store is one customer's view.
 */
export async function verify(of: Store, id?: string): Promise<Verification> {
  const store = id === undefined ? of.whole() : of;
  const records: RecordCheck[] = [];
  const ids = id === undefined ? await store.ids() : [await findId(store, id)];
  for (const one of ids) records.push(await check(store, one));
  const books = id === undefined ? await verifyBooks(store) : [];
  return {
    ok:
      records.every(({ status }) => status === "verified" || status === "otherVersion") &&
      books.every(({ differences }) => !differences.length),
    digest: digestOf(records.flatMap(({ hash }) => hash ?? [])),
    records,
    ...(books.length > 0 && { books }),
  };
}
