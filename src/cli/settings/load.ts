import { dirname, join, resolve } from "node:path";
import { CouncilError } from "../../domain/errors.js";
import { expandHome, homeFolder } from "../environment.js";
import type { Settings } from "./schema.js";
import { readTextFile } from "./text-file.js";

export const SETTINGS_FILE = "stock-council.json";
const LONGEST_PROMPT = 20_000;

/** Settings with each prompt's text in place of its path, and the portfolio's path made absolute. */
export type LoadedSettings = Omit<Settings, "prompts"> & { prompts?: Record<string, string> };

function readPrompt(path: string, seat: string, file: string): string {
  const text = readTextFile(path)?.trim();
  if (text && text.length <= LONGEST_PROMPT) return text;
  const fault =
    text === undefined ? "does not exist" : text ? `has more than ${LONGEST_PROMPT} characters` : "is empty";
  throw new CouncilError("BAD_FILE", `${file}: "prompts.${seat}" names ${path}, which ${fault}.`);
}

async function settingsIn(file: string, text: string): Promise<LoadedSettings> {
  const { parseSettings } = await import("./parse.js");
  const { prompts, account, ...rest } = parseSettings(text, file);
  // A file that was written on Windows may be shared with any other system.
  const beside = (path: string): string => resolve(dirname(file), expandHome(path.replaceAll("\\", "/")));
  const texts = Object.entries(prompts ?? {}).map(([seat, path = ""]) => [
    seat,
    readPrompt(beside(path), seat, file),
  ]);
  return {
    ...rest,
    ...(prompts && { prompts: Object.fromEntries(texts) }),
    account: { ...account, ...(account?.portfolio && { portfolio: beside(account.portfolio) }) },
  };
}

/** The named file's settings, or those of the working folder, or else of the home folder. Files are never mixed. */
export async function loadSettings(named?: string): Promise<LoadedSettings> {
  const places =
    named === undefined ? [SETTINGS_FILE, join(homeFolder(), SETTINGS_FILE)] : [expandHome(named)];
  for (const file of places) {
    const text = readTextFile(file);
    if (text !== undefined) return settingsIn(file, text);
  }
  if (named === undefined) return {};
  throw new CouncilError("BAD_FILE", `There is no settings file ${named}. "stock-council init" writes one.`);
}
