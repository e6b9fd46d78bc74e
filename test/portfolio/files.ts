import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../support/replay.js";

const folder = scratchFolder();
let count = 0;

/** The path of a new file with this content. */
export function aFile(content: string | Buffer) {
  const path = join(folder, `file-${++count}.csv`);
  writeFileSync(path, content);
  return path;
}
