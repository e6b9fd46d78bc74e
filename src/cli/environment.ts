import { homedir } from "node:os";
import { join } from "node:path";
import { readTextFile } from "./settings/text-file.js";

const ASSIGNMENT = /^[^\S\n]*(?:export[^\S\n]+)?([\w.-]+)[^\S\n]*=[^\S\n]*(?:"([^"]*)"|'([^']*)'|(.*))/gm;

/** The variables of a `.env` file. Node's own parser keeps the no-break space that comes with a pasted key. */
export function parseDotEnv(text: string): Record<string, string> {
  return Object.fromEntries(
    [...text.matchAll(ASSIGNMENT)].map(([, name, double, single, bare = ""]) => [
      name,
      double ?? single ?? bare.replace(/(^|\s)#.*/, "").trim(),
    ]),
  );
}

/** Adds the working folder's `.env` to the environment. Variables that are already set win. */
export function loadDotEnv(): void {
  for (const [name, value] of Object.entries(parseDotEnv(readTextFile(".env") ?? "")))
    process.env[name] ??= value;
}

/** A leading `~` as the user's home folder. */
export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, homedir);
}

export function homeFolder(): string {
  return expandHome(process.env.STOCK_COUNCIL_HOME || "~/.stock-council");
}

/** Where the CLI keeps its store. */
export function storeLocation(): string {
  return process.env.DATABASE_URL || join(homeFolder(), "council.db");
}
