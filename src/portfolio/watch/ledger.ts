import type { Store } from "../../domain/contracts/store.js";
import { CouncilError } from "../../domain/errors.js";
import type { AnalysisRecord } from "../../domain/record.js";
import type { Snapshot } from "../../domain/snapshot/snapshot.js";
import type { Precedent, Trigger } from "../../domain/triggers.js";
import type { Notice, Stance } from "./webhook.js";

/** An analysis that is owed. It is written down before it starts, and struck out after it is saved. */
export interface Owed {
  id: string;
  triggers: Trigger[];
  previous?: Stance;
}

/** What `watch` keeps of one listing. It is one note, so that a kill leaves all of a change or none. */
export interface Ledger {
  fired: string[];
  owed?: Owed;
  /** Oldest first. */
  unsent: Notice[];
}

export const ledgerKey = (symbol: string): string => `watch:${symbol}`;

export async function readLedger({ notes }: Store, symbol: string): Promise<Ledger> {
  const text = await notes.get(ledgerKey(symbol));
  try {
    return { fired: [], unsent: [], ...JSON.parse(text ?? "{}") };
  } catch {
    throw new CouncilError(
      "STORE_FAILED",
      `The note "${ledgerKey(symbol)}" is damaged. Delete it from the table council_notes.`,
    );
  }
}

function precedentOf(record: AnalysisRecord | undefined): Precedent | undefined {
  if (!record) return undefined;
  const { id, decision } = record.analysis;
  return { id, snapshot: record.snapshot, horizonDays: decision.horizonDays, order: decision.order };
}

/** The listing's last analysis and last open purchase, whichever command made them. Those of past days do not count. */
export async function precedentsOf(
  store: Store,
  { symbol, origin }: Snapshot,
): Promise<{ last?: Precedent; purchase?: Precedent; previous?: Stance }> {
  const history = await store.history({ symbol, origins: [origin] });
  const [latest] = history;
  if (!latest) return {};
  const last = precedentOf(await store.get(latest.id));
  const previous = { action: latest.action, intent: latest.intent };
  for (const { id, action, intent } of history) {
    if (intent === "close") break;
    if (action !== "BUY") continue;
    const purchase = id === latest.id ? last : precedentOf(await store.get(id));
    if (purchase?.order) return { last, purchase, previous };
  }
  return { last, previous };
}
