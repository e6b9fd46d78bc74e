import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { CouncilError, messageOf } from "../domain/errors.js";

/** Adds the working folder's `.env` to the environment. Variables that are already set win. */
export function loadDotEnv(): void {
  let bytes: Buffer;
  try {
    bytes = readFileSync(".env");
  } catch (error) {
    // A Python virtual environment is often a folder of that name.
    if (["ENOENT", "EISDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return;
    throw new CouncilError("BAD_FILE", `Cannot read .env: ${messageOf(error)}`);
  }
  // PowerShell's `>` writes UTF-16.
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  const text = new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, "\n");
  for (const [name, value] of Object.entries(parseEnv(text))) process.env[name] ??= value;
}

export function homeFolder(): string {
  const home = process.env.STOCK_COUNCIL_HOME || "~/.stock-council";
  return home.replace(/^~(?=$|[\\/])/, homedir());
}

/** Where the CLI keeps its store. */
export function storeLocation(): string {
  return process.env.DATABASE_URL || join(homeFolder(), "council.db");
}
