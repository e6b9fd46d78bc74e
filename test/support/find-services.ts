import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const BROWSERS = ["chromium", "chromium-browser", "google-chrome"];

export function findServices() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return {
    postgresUrl: process.env.TEST_DATABASE_URL || undefined,
    chromaUrl: process.env.TEST_CHROMA_URL || undefined,
    chromiumPath: BROWSERS.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync),
  };
}
