import { createReadStream } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { CouncilError, isInputError, messageOf } from "../../domain/errors.js";
import { isNestedTooDeep, TOO_DEEP } from "../../domain/nesting.js";
import { plainText } from "../../domain/text.js";
import { FILE_FAULTS, readText } from "../../tools/read-text.js";

export const MAX_BYTES = 20 * 1024 * 1024;

/** Hears of each row that is left out, or read only in part. */
export type Warn = (message: string) => void;

/** What is wrong with a file's content, as a sentence that does not yet name the file. */
export const badFile = (problem: string): CouncilError => new CouncilError("BAD_FILE", problem);

export const quoted = (text: string): string => `"${plainText(text, 60)}"`;

/** A path, "-" for stdin, or a file that was uploaded. */
export type FileSource = string | File;

export const fileNameOf = (file: FileSource): string =>
  file === "-" ? "standard input" : plainText(file instanceof File ? file.name : String(file), 200);

function bytesOf(file: FileSource): AsyncIterable<Uint8Array> {
  if (file instanceof File) return file.stream();
  return file === "-" ? process.stdin : createReadStream(file);
}

/** Runs `read` for one row, and puts its place, such as "Line 3", on a refusal. */
export function at<Value>(place: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw error instanceof CouncilError ? badFile(`${place}: ${error.message}`) : error;
  }
}

/** Gives `parse` the text of a file, and puts the file's name on its errors and warnings. */
export async function parseFile<Content>(
  file: FileSource,
  warn: Warn | undefined,
  parse: (text: string, warn?: Warn) => Promise<Content>,
): Promise<Content> {
  const name = fileNameOf(file);
  const read = async () => readText(bytesOf(file), MAX_BYTES);
  const content = await read().catch((error: NodeJS.ErrnoException) => {
    throw badFile(
      `Cannot read ${name}: ${FILE_FAULTS[error.code ?? ""] ?? `${messageOf(error)}. Check that it is the right file.`}`,
    );
  });
  const text = stripVTControlCharacters(content)
    .replace(/\r+\n?/g, "\n")
    // The fence round a table that was copied from a chat or a README.
    .replace(/^```\w*$/gm, "")
    .replace(/[\ufeff\u200b-\u200f]/g, "");
  if (text.includes("\0") || text.startsWith("%PDF"))
    throw badFile(`Cannot read ${name}: it is not text. If it is a workbook, save it as CSV.`);
  const named = (message: string): string =>
    `${name}${message.replace(/^(Line )?/, (line) => (line ? ", line " : ": "))}`;
  try {
    return await parse(text, warn && ((message) => warn(named(message))));
  } catch (error) {
    if (!(error instanceof CouncilError)) throw error;
    throw new CouncilError(isInputError(error) ? "BAD_FILE" : error.code, named(error.message));
  }
}

export function parseJson(text: string): unknown {
  if (isNestedTooDeep(text)) throw badFile(`It cannot be read: ${TOO_DEEP}.`);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw badFile(`It is not valid JSON (${plainText(messageOf(error), 120)}).`);
  }
}
