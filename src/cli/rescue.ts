import { randomBytes } from "node:crypto";
import { appendFileSync, mkdirSync, rmSync, statSync, truncateSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, resolve } from "node:path";
import type { Store } from "../domain/contracts/store.js";
import { dayOf } from "../domain/dates.js";
import { messageOf } from "../domain/errors.js";
import type { AnalysisRecord } from "../domain/record/record.js";
import { UnsavedError } from "../domain/record/unsaved.js";
import { exportOne } from "../memory/export.js";
import { openStore } from "../memory/store.js";
import { complain } from "./output.js";
import { homeFolder } from "./paths.js";

/**
 * What a run does when its save has failed. With `report` it ends as usual, and stderr has the cause. `throw` is
 * for a caller that reads neither stderr nor the exit code, or that acts on the analysis being stored.
 */
export type Unsaved = "report" | "throw";

/** Adds all of `text` to a file, or none of it. */
function append(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const size = statSync(path, { throwIfNoEntry: false })?.size;
  try {
    appendFileSync(path, text, { mode: 0o600, flush: true });
  } catch (error) {
    if (size) truncateSync(path, size);
    else rmSync(path, { force: true });
    throw error;
  }
}

/** Keeps a record in the first place that takes it, and says where. */
function keep(record: AnalysisRecord, name: string): string {
  let cause = "";
  for (const folder of [homeFolder(), tmpdir(), "."]) {
    try {
      const path = resolve(folder, name);
      append(path, exportOne(record));
      return `It is kept in ${path}: give that file to \`stock-council import\`.`;
    } catch (error) {
      cause ||= messageOf(error);
    }
  }
  return `Nor could it be kept in a file in the home, temporary or working folder: ${cause}.`;
}

/** The store, with each record that it does not take kept in one file for `import`, and the exit code set to 1. */
export function withRescue(store: Store, unsaved: Unsaved): Store {
  // The name cannot be guessed, since the file may be in a folder that others can write to.
  const name = `unsaved-${dayOf(Date.now())}-${randomBytes(8).toString("hex")}.jsonl`;
  return {
    ...store,
    save: (record: AnalysisRecord) =>
      store.save(record).catch((cause: unknown) => {
        const error = new UnsavedError(record, `${messageOf(cause)} ${keep(record, name)}`);
        // In either case, since a run that was stopped has no caller left to tell.
        complain(error.message);
        if (unsaved === "throw") throw error;
      }),
  };
}

/** Stands in for a store that could not be opened: it is empty, and what must last fails for that same cause. */
export async function unopenedStore(cause: unknown): Promise<Store> {
  const empty = await openStore(":memory:");
  const fail = (): Promise<never> => Promise.reject(cause);
  return { ...empty, save: fail, notes: { ...empty.notes, set: fail, claim: fail } };
}
