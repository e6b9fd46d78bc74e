import { z } from "zod";
import type { Instruction } from "../domain/book/approver.js";
import type { Store } from "../domain/contracts/store.js";
import { CouncilError, parseInput } from "../domain/errors.js";
import { Journal } from "../memory/journal.js";
import { takeLease } from "../memory/lease.js";
import type { BookEvent } from "./events.js";
import { BookState } from "./state.js";

const nameSchema = z
  .string()
  .regex(/^[a-z\d][\w.-]{0,39}$/i, "expected up to 40 letters, digits, dots, dashes or underscores");

type Undated<Event> = Event extends unknown ? Omit<Event, "at"> : never;
export type NewEvent = Undated<BookEvent>;

export const dated = (events: readonly NewEvent[]): BookEvent[] =>
  events.map((event) => ({ ...event, at: new Date().toISOString() }));

export const journalIn = (store: Store, name: string): Journal<BookEvent> =>
  new Journal(store.notes, parseInput(nameSchema, name, "name of a book"));

export function stateOf(name: string, [opened, ...events]: readonly BookEvent[]): BookState {
  if (opened?.type !== "opened")
    throw new CouncilError(
      "NOT_FOUND",
      `There is no book ${name}. \`book list\` names those that there are.`,
    );
  const state = new BookState(name, opened);
  for (const event of events) state.apply(event);
  return state;
}

const busy = (name: string): CouncilError =>
  new CouncilError("BUSY", `Another process is working on the book ${name}. Try again when it has ended.`);

/** A journal, and what it adds up to, kept in step. */
export class Book {
  private queue: Promise<unknown> = Promise.resolve();

  private constructor(
    readonly journal: Journal<BookEvent>,
    readonly state: BookState,
  ) {}

  static async read(store: Store, name: string): Promise<Book> {
    const journal = journalIn(store, name);
    return new Book(journal, stateOf(name, await journal.read()));
  }

  /** Runs `work` as the book's only writer, apart from a person's instructions. A dead process's turn is over at once. */
  static async alone<Result>(
    store: Store,
    name: string,
    work: (book: Book) => Promise<Result>,
  ): Promise<Result> {
    const lease = await takeLease(store.notes, `lease:book:${journalIn(store, name).name}`);
    if (!lease) throw busy(name);
    try {
      return await work(await Book.read(store, name));
    } finally {
      await lease.release();
    }
  }

  /** Takes in what others have written. Anything but an instruction means that this writer has lost its turn. */
  async catchUp(isAlone = true): Promise<void> {
    const events = await this.journal.read();
    for (const event of events) this.state.apply(event);
    if (isAlone && events.some(({ type }) => type !== "instructed")) throw busy(this.state.name);
  }

  /** All of the events are written, or none. They are made again if an instruction came first. */
  write(eventsNow: () => readonly NewEvent[]): Promise<void> {
    const attempt = async (): Promise<void> => {
      const events = eventsNow();
      const written = await this.journal.append(dated(events));
      for (const event of written ?? []) this.state.apply(event);
      if (written) return;
      await this.catchUp(events.some(({ type }) => type !== "instructed"));
      return attempt();
    };
    const done = this.queue.then(attempt);
    this.queue = done.catch(() => {});
    return done;
  }

  obey(instruction: Instruction, by: string, written?: string): Promise<void> {
    return this.write(() => [{ type: "instructed", instruction, by, written }]);
  }
}
