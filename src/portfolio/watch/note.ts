import { z } from "zod";
import type { Store } from "../../domain/contracts/store.js";
import { decisionSchema } from "../../domain/decision.js";
import { CouncilError } from "../../domain/errors.js";
import { isAlert, type Trigger } from "../../domain/watch/triggers.js";
import { type Lease, takeLease } from "../../memory/lease.js";
import type { Notice } from "./notice.js";

const stanceSchema = decisionSchema.pick({ action: true, intent: true });
const triggersSchema = z.array(
  z.object({ kind: z.custom<Trigger["kind"]>(), id: z.string(), reason: z.string() }),
);
const noticeSchema = z.custom<Notice>((notice) => typeof Object(notice).text === "string");

const noteSchema = z.object({
  /** The baseline: the last verdict that was delivered. Null when there is none, and absent until that is known. */
  told: stanceSchema.extend({ id: z.string() }).nullable().optional(),
  /** The id of the analysis whose stop and target are watched. */
  purchase: z.string().optional(),
  /** The events that wait for a verdict. */
  due: triggersSchema.default([]),
  /** The ids of the events that have been delivered. A level is, even while it waits for its verdict. */
  fired: z.array(z.string()).default([]),
  /** The first day whose press an outage kept from being read. */
  unreadSince: z.string().optional(),
  /** The day since which it could not be checked, and whether the webhook has a notice of that. */
  failing: z.object({ since: z.string(), noticed: z.boolean() }).optional(),
  /** What the webhook has still to accept, oldest first. */
  unsent: z.array(noticeSchema).default([]),
  /** The analysis that 0.1.0 had begun and not delivered. */
  owed: z.object({ id: z.string(), triggers: triggersSchema }).optional(),
});

/** What `watch` keeps of one listing. It is one note, so that a kill leaves all of a change or none. */
export type Entries = z.infer<typeof noteSchema>;

function parse(key: string, text = "{}"): Entries {
  try {
    const entries = noteSchema.parse(JSON.parse(text));
    // 0.1.0 kept its events under `owed`, and posted changes alone.
    const unsent = entries.unsent.map((notice) =>
      notice.status ? notice : { ...notice, status: "complete" as const, changed: true },
    );
    return { ...entries, due: entries.owed?.triggers ?? entries.due, unsent };
  } catch {
    throw new CouncilError(
      "STORE_FAILED",
      `The note "${key}" is damaged. Delete it from the table council_notes.`,
    );
  }
}

/** A listing's note, which no other watcher reads or writes until it is closed. */
export class WatchNote {
  private constructor(
    private readonly store: Store,
    private readonly key: string,
    private readonly lease: Lease,
    public entries: Entries,
  ) {}

  /** Undefined while another watcher has it open. */
  static async open(store: Store, symbol: string): Promise<WatchNote | undefined> {
    const key = `watch:${symbol}`;
    const lease = await takeLease(store.notes, `${key} lease`);
    try {
      return lease && new WatchNote(store, key, lease, parse(key, await store.notes.get(key)));
    } catch (error) {
      await lease?.release();
      throw error;
    }
  }

  /** The reached stops and targets, and the broken conditions, that have not been delivered. */
  get alerts(): Trigger[] {
    const { due, fired } = this.entries;
    return due.filter((trigger) => isAlert(trigger) && !fired.includes(trigger.id));
  }

  async write(changes: Partial<Entries>): Promise<void> {
    const entries = { ...this.entries, ...changes };
    const text = JSON.stringify(entries);
    if (text === JSON.stringify(this.entries)) return;
    if (!(await this.lease.keep()))
      throw new CouncilError("STORE_FAILED", "Another watcher took it over while this one was held up.");
    await this.store.notes.set(this.key, text);
    this.entries = entries;
  }

  close(): Promise<void> {
    return this.lease.release();
  }
}
