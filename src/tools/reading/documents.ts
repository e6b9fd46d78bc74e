import { readFile, stat } from "node:fs/promises";
import { basename } from "node:path";
import type { DocumentInput } from "../../domain/contracts/document.js";
import { CouncilError, messageOf } from "../../domain/errors.js";
import { hashOf } from "../../domain/hash.js";
import { inTurns } from "../../domain/in-turns.js";
import { READERS, type ReadDocument, type Reader } from "../../domain/snapshot/reading.js";
import { plainText } from "../../domain/text.js";
import { FILE_FAULTS } from "../read-text.js";
import { contentOf } from "./formats.js";
import { INTERESTS } from "./interests.js";
import { cutIntoPassages, leastAlike, type PlacedText, searchFor, withinTokens } from "./passages.js";

const MOST_BYTES = 50e6;
/** For each seat that reads, of all the documents together. */
const TOKENS = 2500;

type Whole = Omit<ReadDocument, "passages"> & { passages: PlacedText[] };

interface Terms {
  asOf: string;
  /** The user's note, whose words are searched for too. */
  note?: string;
  signal?: AbortSignal;
}

function checkSize(bytes: number): void {
  if (bytes > MOST_BYTES) throw new Error(`it is over the limit of ${MOST_BYTES / 1e6} MB`);
}

async function bytesAt(path: string): Promise<Uint8Array> {
  const file = await stat(path);
  // A pipe or a device has no size, and may never end.
  if (!file.isFile()) throw new Error(file.isDirectory() ? "it is a folder" : "it is not a file");
  checkSize(file.size);
  return readFile(path);
}

async function load(input: DocumentInput, { asOf, signal }: Terms): Promise<Whole> {
  const given = typeof input === "string" ? { path: input } : input;
  // The folders of a path are no business of a model's, or of a record's.
  const fullName = plainText("path" in given ? basename(given.path) : given.name);
  const name = plainText(fullName, 80);
  try {
    if (given.date && given.date > asOf) throw new Error(`it is dated ${given.date}, which is after ${asOf}`);
    const body = "path" in given ? await bytesAt(given.path) : "text" in given ? given.text : given.bytes;
    checkSize(body.length);
    const { paragraphs, madeOn, pagesWithoutText } = await contentOf(fullName, body, signal);
    const passages = cutIntoPassages(paragraphs).map(({ content, place }, index, { length }) => ({
      content,
      place: plainText(place, 60) || `part ${index + 1} of ${length}`,
    }));
    if (!passages.length) throw new Error("it has no text");
    // A file that was made later may be a copy of an earlier document.
    const date = given.date ?? (madeOn && madeOn <= asOf ? madeOn : undefined);
    const hash = hashOf(passages);
    return { name, hash, ...(date && { date }), ...(pagesWithoutText && { pagesWithoutText }), passages };
  } catch (error) {
    if (signal?.aborted) throw new CouncilError("ABORTED", "The run was stopped while it read a document.");
    const cause = FILE_FAULTS[Object(error).code] ?? `${messageOf(error)}.`;
    throw new CouncilError(
      "BAD_FILE",
      `Cannot read ${"path" in given ? plainText(given.path) : name}: ${cause}`,
    );
  }
}

/** Who is shown what. The documents take turns, so that a long one cannot crowd out a short one. */
function readersOf(documents: readonly Whole[], note: string | undefined): Map<PlacedText, Reader[]> {
  const queries = [...READERS.flatMap((reader) => INTERESTS[reader]), note ?? ""];
  const found = documents.map(({ passages }) => searchFor(passages, queries));
  const unusual = inTurns(documents.map(({ passages }) => leastAlike(passages)));
  const readers = new Map<PlacedText, Reader[]>();
  for (const reader of READERS) {
    const [first = [], ...others] = [note ?? "", ...INTERESTS[reader]].map((query) =>
      inTurns(found.map((matches) => matches[queries.indexOf(query)] ?? [])),
    );
    const matching = inTurns([first, ...others, unusual.slice(0, documents.length)]);
    // What room is left goes first to what no seat has yet.
    const rest = [...unusual.filter((passage) => !readers.has(passage)), ...readers.keys()];
    for (const passage of withinTokens(TOKENS, [...matching, ...rest]))
      readers.set(passage, [...(readers.get(passage) ?? []), reader]);
  }
  return readers;
}

/** Reads the user's documents, and keeps the passages that each seat is shown. Throws `BAD_FILE` with the cause. */
export async function readDocuments(inputs: readonly DocumentInput[], terms: Terms): Promise<ReadDocument[]> {
  const documents: Whole[] = [];
  for (const input of inputs) {
    const document = await load(input, terms);
    if (!documents.some(({ hash }) => hash === document.hash)) documents.push(document);
  }
  const chosen = [...readersOf(documents, terms.note)];
  return documents.map((document) => ({
    ...document,
    passages: chosen
      .filter(([passage]) => document.passages.includes(passage))
      .map(([passage, readers]) => ({ ...passage, readers })),
  }));
}
