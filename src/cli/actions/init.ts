import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { CouncilError, messageOf } from "../../domain/errors.js";
import { expandHome } from "../environment.js";
import { print } from "../output.js";
import { SCHEMA_COMMENT, settingsJsonSchema } from "../settings/json-schema.js";
import { SETTINGS_FILE } from "../settings/load.js";
import type { Settings } from "../settings/schema.js";
import { readTextFile } from "../settings/text-file.js";

const SCHEMA_FILE = "stock-council.schema.json";

/** The defaults of what people change first. It has no capital, which a portfolio's value would have to match. */
const STARTER: Settings = {
  $schema: `./${SCHEMA_FILE}`,
  risk: "balanced",
  account: { currency: "USD", horizonDays: 90 },
  mode: "quick",
  analysts: [],
  models: {},
  policy: { thesis: { preset: "undiscovered" } },
};

async function write(path: string, content: object, { replace }: { replace: boolean }): Promise<void> {
  try {
    await writeFile(path, `${JSON.stringify(content, null, 2)}\n`, { flag: replace ? "w" : "wx" });
    print(`Wrote ${path}`);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    print(`Kept ${path}, which is already there.`);
  }
}

export async function init(where: string): Promise<void> {
  const folder = expandHome(where);
  const schemaPath = join(folder, SCHEMA_FILE);
  const ours = readTextFile(schemaPath)?.includes(SCHEMA_COMMENT) ?? false;
  try {
    await mkdir(folder, { recursive: true });
    await write(join(folder, SETTINGS_FILE), STARTER, { replace: false });
    await write(schemaPath, settingsJsonSchema(), { replace: ours });
  } catch (error) {
    throw new CouncilError("BAD_FILE", `Cannot write the settings in ${folder}: ${messageOf(error)}.`);
  }
}
