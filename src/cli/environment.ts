import { homedir } from "node:os";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { readTextFile } from "./settings/text-file.js";

/** The variables of a `.env` file. Lines that assign nothing are dropped, or Node would join them to the next name. */
export function parseDotEnv(text: string): Record<string, string | undefined> {
  const assignments = text.matchAll(
    /^[^\S\n]*(?:export[^\S\n]+)?([\w.-]+)[^\S\n]*=[^\S\n]*("[^"]*"|'[^']*'|.*)/gm,
  );
  return parseEnv(
    [...assignments].map(([, name, value = ""]) => `${name}=${value.trim() || '""'}`).join("\n"),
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
