import { CouncilError } from "../errors.js";
import type { AnalysisRecord } from "./record.js";

/**
 * An analysis was made, and its store did not take it. The code is `STORE_FAILED`.
 *
 * @example
 * if (error instanceof UnsavedError) await otherStore.save(error.record);
 */
export class UnsavedError extends CouncilError {
  // Private, so that logging the error does not log the holdings.
  readonly #record: AnalysisRecord;

  constructor(record: AnalysisRecord, cause: string) {
    super("STORE_FAILED", `The analysis of ${record.analysis.instrument.symbol} was not saved. ${cause}`);
    this.#record = record;
  }

  /** Whole and sealed, as `store.save` takes it. */
  get record(): AnalysisRecord {
    return this.#record;
  }
}
