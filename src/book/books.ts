import type { Store } from "../domain/contracts/store.js";
import { CouncilError } from "../domain/errors.js";
import { plainText } from "../domain/text.js";
import { ENGINE_VERSION } from "../domain/version.js";
import { journalsIn } from "../memory/journal.js";
import { Book, journalIn, stateOf } from "./book.js";
import type { Idea } from "./ideas.js";
import {
  type BookSummary,
  type BookView,
  bookSummaryOf,
  type CycleView,
  cycleViewOf,
  viewOf,
} from "./view.js";

const viewKey = (name: string): string => `book:${ENGINE_VERSION}:${name}`;

/** Years of entries take a while to add up, so the result is cached under the hash of the last. */
export async function keepView({ cache }: Store, { journal, state }: Book): Promise<BookView> {
  const view = viewOf(state);
  await cache.set(viewKey(state.name), JSON.stringify({ length: journal.length, hash: journal.hash, view }));
  return view;
}

/** A book as its journal stands, beside its controls. It makes no request. For a customer's, give `store.scoped(id)`. */
export async function showBook(store: Store, name: string): Promise<BookView> {
  const journal = journalIn(store, name);
  const kept = JSON.parse((await store.cache.get(viewKey(name))) ?? "null");
  return kept && (await journal.endsWith(kept)) ? kept.view : keepView(store, await Book.read(store, name));
}

/** One of a book's cycles, counted from 1, with what has become of its orders. */
export async function showCycle(store: Store, name: string, cycle: number): Promise<CycleView> {
  return cycleViewOf((await Book.read(store, name)).state, cycle);
}

/** One of a book's ideas, by an id such as `AAPL-2025-02-24`. */
export async function showIdea(store: Store, name: string, id: string): Promise<Idea> {
  const idea = (await showBook(store, name)).ideas.find((one) => one.id === id.toUpperCase());
  if (idea) return idea;
  throw new CouncilError(
    "NOT_FOUND",
    `The book ${name} has no idea ${plainText(id, 60)}. \`book show ${name}\` lists them.`,
  );
}

/** Every book, by name. */
export async function listBooks(store: Store): Promise<BookSummary[]> {
  const books: BookSummary[] = [];
  for await (const { name, entries } of journalsIn(store.notes)) {
    const journal = journalIn(store, name);
    const events = entries.flatMap((entry) => journal.take(entry));
    books.push(bookSummaryOf(stateOf(name, events)));
  }
  return books;
}

async function instruct(store: Store, name: string, instruction: "halt" | "resume"): Promise<BookSummary> {
  const book = await Book.read(store, name);
  await book.obey(instruction, "by hand");
  return bookSummaryOf(book.state);
}

/** Stops a book's new orders, those of a cycle that is under way included. Its exits go on, and so do orders already sent. */
export const haltBook = (store: Store, name: string): Promise<BookSummary> => instruct(store, name, "halt");

/** Lifts a halt, a stop on new entries and any instruction. A book that a drawdown held back measures the next from its present value. */
export const resumeBook = (store: Store, name: string): Promise<BookSummary> =>
  instruct(store, name, "resume");
