import { z } from "zod";
import { currentAnalysisSchema, FORMAT } from "../domain/analysis.js";
import type { Store } from "../domain/contracts/store.js";
import { CouncilError } from "../domain/errors.js";
import { hashOf } from "../domain/hash.js";
import { isNestedTooDeep, TOO_DEEP } from "../domain/nesting.js";
import { recordHash, type StoredRecord } from "../domain/record/record.js";
import { analysisSchema } from "../domain/record/upgrade.js";
import { listOf, plainText } from "../domain/text.js";
import { digestOf, digestOfNotes, isIntact } from "./integrity.js";
import { journalOf, rivalJournals } from "./journal.js";
import { type Chunks, numberedLines } from "./lines.js";

/** What an import did. */
interface ImportResult {
  added: number;
  /** Records that the store already had. */
  present: number;
  /** Notes that were new. One that the store already has keeps its value. */
  notes: number;
  /** Of the records in the file. */
  digest: string;
}

/** After so many bad lines in a row, the file is taken to be something else. */
const MAX_BAD_RUN = 20;
const MAX_NAMED = 3;
/** Exports that are joined may share records. Input that brings the same line more often is going round. */
const MAX_REPEATS = 20;
/** Notes are held in memory until their closing line. */
const MAX_NOTES = 250_000;
const MAX_NOTE_CHARACTERS = 100_000_000;

/** Only what the store reads is checked, since the policy and the snapshot differ between releases. */
const recordLine = z.object({
  analysis: z.pipe(
    analysisSchema.in,
    currentAnalysisSchema.extend({ id: z.string().regex(/^[\w-]{1,100}$/), asOf: z.iso.date() }),
  ),
  key: z.string(),
  snapshot: z.object({}),
});
const laterThan = (format: number) => z.object({ formatVersion: z.number().gt(format) });
const laterLine = laterThan(1).or(z.object({ analysis: laterThan(FORMAT) }));
const noteLine = z.strictObject({ note: z.string(), value: z.string() });
const closingLine = z.object({
  formatVersion: z.literal(1),
  records: z.number(),
  digest: z.string(),
  notes: z.string(),
});

type Line =
  { record: StoredRecord } | z.infer<typeof noteLine> | z.infer<typeof closingLine> | { problem: string };

function parseLine(text: string): Line {
  if (isNestedTooDeep(text)) return { problem: `is not a record: ${TOO_DEEP}` };
  try {
    const value: unknown = JSON.parse(text);
    const other = noteLine.safeParse(value).data ?? closingLine.safeParse(value).data;
    if (other) return other;
    if (laterLine.safeParse(value).success) return { problem: "is in a format that needs a newer release" };
    const issue = recordLine.safeParse(value).error?.issues[0];
    if (issue)
      return {
        problem: `is not a record (${plainText([issue.path.join("."), issue.message].filter(Boolean).join(": "), 120)})`,
      };
    // The value itself goes on, and not the schema's copy of it, which would lack the fields that it does not know.
    const record = value as StoredRecord;
    if (isIntact(record)) return { record };
    return { problem: `has been altered: record ${record.analysis.id} does not match its hash` };
  } catch {
    return { problem: "is not a whole JSON value" };
  }
}

/** Gives the limit that a line passes, with those before it. Only new, sound records can go on without end. */
function limitsOfInput(): (line: Line) => string | undefined {
  const repeats = new Map<string, number>();
  let [notes, characters] = [0, 0];
  return (line) => {
    if ("problem" in line) return undefined;
    if ("note" in line) {
      notes++;
      characters += line.note.length + line.value.length;
      const isPast = notes > MAX_NOTES || characters > MAX_NOTE_CHARACTERS;
      return isPast ? "passes the limit of 250,000 notes or 100 million characters of them" : undefined;
    }
    const key = "record" in line ? line.record.analysis.hash : hashOf(line);
    const count = (repeats.get(key) ?? 0) + 1;
    repeats.set(key, count);
    return count > MAX_REPEATS ? `passes the limit of ${MAX_REPEATS} copies of one line` : undefined;
  };
}

/**
 * Adds an export's records and notes to a store. It changes nothing that is there, so it is safe to repeat.
 *
 * @param chunks The export, as text or bytes in pieces of any size: a file's stream, or `exportStore(other)`.
 * @throws `BAD_FILE`, naming the lines, if any is bad, altered or missing. The sound ones are imported even so.
 */
export async function importStore(into: Store, chunks: Chunks): Promise<ImportResult> {
  const store = into.whole();
  const counts = { added: 0, present: 0, notes: 0 };
  const problems: string[] = [];
  const all = new Set<string>();
  /** The hashes since the last closing line: exports can be joined end to end. */
  let section = new Set<string>();
  /** Notes have no hash of their own, so they wait for the closing line to vouch for them. */
  let notes: [key: string, value: string][] = [];
  let closed = false;
  let badRun = 0;

  async function close(line: z.infer<typeof closingLine>): Promise<string | undefined> {
    const [read, noted] = [section, notes];
    [section, notes] = [new Set(), []];
    if (digestOfNotes(noted) !== line.notes)
      return "shows that a note before it is changed or missing, so the notes were left out";
    const rivals = await rivalJournals(store.notes, noted);
    for (const [key, value] of noted)
      if (!rivals.has(journalOf(key)?.id ?? "") && (await store.notes.claim(key, value))) counts.notes++;
    if (rivals.size)
      return `closes an export with another history of the book ${listOf([...rivals.values()])}, which was left out: import the file into a new store to read it`;
    if (problems.length) return undefined;
    if (read.size !== line.records)
      return `closes an export of ${line.records} records, but ${read.size} came before it`;
    return digestOf(read) === line.digest ? undefined : "has a digest that the records before it do not give";
  }

  async function take(line: Line): Promise<string | undefined> {
    if ("problem" in line) return line.problem;
    closed = "digest" in line;
    if ("note" in line) notes.push([line.note, line.value]);
    else if ("digest" in line) return close(line);
    else {
      const { id, hash } = line.record.analysis;
      const found = await store.inspect(id);
      const stored = found?.analysis.id === id ? found : undefined;
      if (stored && (stored.analysis.hash !== hash || recordHash(stored) !== hash))
        return `differs from the record that the store has under the id ${id}`;
      if (!stored) await store.save(line.record);
      counts[stored ? "present" : "added"]++;
      all.add(hash);
      section.add(hash);
    }
    return undefined;
  }

  const limitPassedBy = limitsOfInput();
  for await (const [number, text] of numberedLines(typeof chunks === "string" ? [chunks] : chunks)) {
    const line = parseLine(text);
    const limit = limitPassedBy(line);
    if (limit) {
      problems.unshift(`Line ${number} ${limit}, so reading stopped.`);
      break;
    }
    const problem = await take(line);
    if (problem) problems.push(`Line ${number} ${problem}.`);
    badRun = problem ? badRun + 1 : 0;
    if (badRun === MAX_BAD_RUN) break;
  }
  if (closed && !problems.length) return { ...counts, digest: digestOf(all) };

  const unnamed = problems.length - MAX_NAMED;
  const sentences = [
    ...problems.slice(0, MAX_NAMED),
    badRun === MAX_BAD_RUN
      ? `Reading stopped after ${MAX_BAD_RUN} bad lines in a row.`
      : unnamed > 0 && `Other bad lines: ${unnamed}.`,
    !problems.length &&
      (all.size ? "The export is cut short: its closing line is missing." : "There is no export in it."),
    all.size
      ? `Records that match their own hashes were added: ${counts.added}; already there: ${counts.present}.`
      : "No record was imported.",
    "Give a file just as export wrote it.",
  ];
  throw new CouncilError("BAD_FILE", sentences.filter(Boolean).join(" "));
}
