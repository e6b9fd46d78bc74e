import { readFileSync, statSync } from "node:fs";
import { CouncilError, messageOf } from "../../domain/errors.js";

const MOST_BYTES = 1_000_000;

/** PowerShell's `>` writes UTF-16, and older Windows editors their own code page. */
function decode(bytes: Buffer): string {
  const [first, second] = bytes;
  if (first === 0xfe || first === 0) return new TextDecoder("utf-16be").decode(bytes);
  if (first === 0xff || second === 0) return new TextDecoder("utf-16le").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/** A small file that a person wrote, with `\n` for its line ends. Undefined when no file is there. */
export function readTextFile(path: string): string | undefined {
  try {
    const stats = statSync(path);
    // A Python virtual environment is often a folder named `.env`.
    if (stats.isDirectory()) return undefined;
    if (stats.size > MOST_BYTES) throw new Error("it is over the limit of 1 MB");
    return decode(readFileSync(path)).replace(/\r\n?/g, "\n");
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw new CouncilError("BAD_FILE", `Cannot read ${path}: ${messageOf(error)}.`);
  }
}
