import { existsSync } from "node:fs";
import { lstat } from "node:fs/promises";
import { join } from "node:path";
import { CouncilError, messageOf } from "../../domain/errors.js";
import { print } from "../output.js";
import { expandHome, homeFolder } from "../paths.js";
import { SETTINGS_FILE } from "../settings/load.js";
import { SCHEMA_COMMENT, settingsJsonSchema } from "../settings/schema.js";
import { readTextFile } from "../settings/text-file.js";
import { writeWhole } from "../write-whole.js";

const SCHEMA_FILE = "stock-council.schema.json";

/** The defaults of what people change first. It has no capital, which a portfolio's value would have to match. */
const STARTER = {
  $schema: `./${SCHEMA_FILE}`,
  risk: "balanced",
  account: { currency: "USD", horizonDays: 90 },
  mode: "quick",
  analysts: [],
  models: {},
  policy: { thesis: { preset: "undiscovered" } },
  nightly: { universe: { tickers: [] }, books: [] },
};

async function write(path: string, content: object, { replace }: { replace: boolean }): Promise<void> {
  if (!replace && (await lstat(path).catch(() => undefined)))
    return print(`Kept ${path}, which is already there.`);
  await writeWhole(path, `${JSON.stringify(content, null, 2)}\n`);
  print(`Wrote ${path}`);
}

export async function action(where: string): Promise<void> {
  const folder = expandHome(where);
  const schemaPath = join(folder, SCHEMA_FILE);
  const ours = (await readTextFile(schemaPath))?.includes(SCHEMA_COMMENT) ?? false;
  // Over the home's settings, the defaults would undo the user's choices.
  const starter = existsSync(join(homeFolder(), SETTINGS_FILE)) ? { $schema: STARTER.$schema } : STARTER;
  try {
    await write(join(folder, SETTINGS_FILE), starter, { replace: false });
    await write(schemaPath, settingsJsonSchema(), { replace: ours });
  } catch (error) {
    throw new CouncilError("BAD_FILE", `Cannot write the settings in ${folder}: ${messageOf(error)}.`);
  }
}
