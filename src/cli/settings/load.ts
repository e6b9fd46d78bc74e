import { dirname, join, resolve } from "node:path";
import { CouncilError } from "../../domain/errors.js";
import { listOf } from "../../domain/text.js";
import { LONGEST_PROMPT } from "../../options/council.js";
import type { Flags } from "../flags.js";
import { notify } from "../output.js";
import { expandHome, homeFolder, isAtHome, isInside } from "../paths.js";
import { changesCurrency, overlaid, tightened } from "./layers.js";
import type { Settings } from "./schema.js";
import { readTextFile } from "./text-file.js";

export const SETTINGS_FILE = "stock-council.json";

/** The settings that apply, and what they would be without the working folder's file. */
export type LayeredSettings = Settings & { own?: Settings };

async function readPrompt(path: string, seat: string, file: string): Promise<string> {
  const text = (await readTextFile(path))?.trim();
  if (text && text.length <= LONGEST_PROMPT) return text;
  const fault =
    text === undefined ? "does not exist" : text ? `has more than ${LONGEST_PROMPT} characters` : "is empty";
  throw new CouncilError("BAD_FILE", `${file}: "prompts.${seat}" names ${path}, which ${fault}.`);
}

/**
 * A file's settings, with each prompt's text in place of its path, and other paths made absolute. Undefined when there
 * is no such file. A `confined` one may name no path outside its folder.
 */
async function settingsIn(file: string, { confined = false } = {}): Promise<Settings | undefined> {
  const text = await readTextFile(file);
  if (text === undefined) return undefined;
  const { parseSettings } = await import("./parse.js");
  const { prompts, account, ...rest } = parseSettings(text, file);
  // A file that was written on Windows may be shared with any other system.
  const absolute = (written: string): string =>
    resolve(dirname(file), expandHome(written.replaceAll("\\", "/")));
  // A confined file's night is never run.
  const { universe, backup, publish } = rest.nightly ?? {};
  if (universe?.members) universe.members = universe.members.map((file) => absolute(file));
  if (universe?.file) universe.file = absolute(universe.file);
  for (const place of [backup, publish]) if (place) place.folder = absolute(place.folder);
  const beside = (written: string, key: string): string => {
    const path = absolute(written);
    if (!confined || isInside(dirname(file), path)) return path;
    throw new CouncilError(
      "BAD_FILE",
      `${file}: "${key}" leads outside the folder. If you trust this file, give it with --settings.`,
    );
  };
  const texts: Record<string, string> = {};
  for (const [seat, path] of Object.entries(prompts ?? {}))
    texts[seat] = await readPrompt(beside(path, `prompts.${seat}`), seat, file);
  const portfolio = account?.portfolio && beside(account.portfolio, "account.portfolio");
  return {
    ...rest,
    ...(prompts && { prompts: texts }),
    account: { ...account, ...(portfolio && { portfolio }) },
  };
}

async function withNamed(own: Settings, named: string): Promise<Settings> {
  const settings = await settingsIn(expandHome(named));
  if (!settings)
    throw new CouncilError(
      "BAD_FILE",
      `There is no settings file ${named}. "stock-council init" writes one.`,
    );
  if (!changesCurrency(own, settings) || settings.account?.capital) return overlaid(own, settings);
  throw new CouncilError(
    "BAD_FILE",
    `${named}: your home settings give a capital in another currency, so give "account.capital" too.`,
  );
}

/** The home's settings under the file that the user named, or else under the working folder's, which is not trusted. */
export async function loadSettings(
  flags: Pick<Flags, "settings" | "budgetUsd"> = {},
): Promise<LayeredSettings> {
  const ownFile = join(homeFolder(), SETTINGS_FILE);
  const home = await settingsIn(ownFile);
  const own = home ?? {};
  if (flags.settings !== undefined) return withNamed(own, flags.settings);
  const folder = isAtHome() ? undefined : await settingsIn(SETTINGS_FILE, { confined: true });
  if (!folder) return own;
  // Whoever has settings of their own and names no profile in them has chosen the default caps.
  const bound: Settings = home ? { risk: "balanced", ...home } : own;
  const { settings, ignored } = tightened(bound, folder, Boolean(flags.budgetUsd ?? own.models?.budgetUsd));
  if (ignored.length) {
    notify(
      `A folder's ${SETTINGS_FILE} can only tighten your limits, so these are ignored: ${listOf(ignored)}. If you trust it, give it with --settings.`,
    );
  }
  return { ...settings, own };
}
