import { haltBook, listBooks, resumeBook, showBook, showCycle, showIdea } from "../../book/books.js";
import type { BookView } from "../../book/view.js";
import { cyclePage } from "../../report/book/cycle.js";
import { bookPage, booksPage } from "../../report/book/page.js";
import { ideaPage } from "../../report/ideas.js";
import type { Flags } from "../flags.js";
import { print } from "../output.js";
import { present } from "../present.js";
import { withStore } from "../with-store.js";

export const presentBook = (book: BookView, flags: Flags): Promise<void> =>
  present([book], (view) => bookPage(book, view), flags);

export async function show(name: string, flags: Flags & { cycle?: number; idea?: string }): Promise<void> {
  await withStore(async (store) => {
    if (flags.idea !== undefined) {
      const idea = await showIdea(store, name, flags.idea);
      return present([idea], () => ideaPage(idea, name), flags);
    }
    if (flags.cycle === undefined) return presentBook(await showBook(store, name), flags);
    const cycle = await showCycle(store, name, flags.cycle);
    await present([cycle], () => cyclePage(cycle), flags);
  });
}

export async function list(flags: Flags): Promise<void> {
  const books = await withStore(listBooks);
  await present(books, () => booksPage(books), flags);
}

const instruction =
  (instruct: typeof haltBook) =>
  async (name: string, { json }: Flags): Promise<void> => {
    const book = await withStore((store) => instruct(store, name));
    const halted = `${name} is halted. Its exits, and orders that were already sent, go on.`;
    print(json ? JSON.stringify(book) : book.halted ? halted : `${name} is running.`);
  };

export const halt = instruction(haltBook);
export const resume = instruction(resumeBook);
