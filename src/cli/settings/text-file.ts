import { readFileSync, statSync } from "node:fs";
import { CouncilError, messageOf } from "../../domain/errors.js";
import { decodeText } from "../../domain/text.js";

const MOST_BYTES = 1_000_000;

/** A small file that a person wrote, with `\n` for its line ends. Undefined when no file is there. */
export function readTextFile(path: string): string | undefined {
  try {
    const stats = statSync(path);
    // A Python virtual environment is often a folder named `.env`.
    if (stats.isDirectory()) return undefined;
    if (stats.size > MOST_BYTES) throw new Error("it is over the limit of 1 MB");
    return decodeText(readFileSync(path)).replace(/\r\n?/g, "\n");
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw new CouncilError("BAD_FILE", `Cannot read ${path}: ${messageOf(error)}.`);
  }
}
