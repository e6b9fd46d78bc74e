import { join } from "node:path";
import { parseEnv } from "node:util";
import { listOf } from "../../domain/text.js";
import { PROVIDERS, type Provider } from "../../models/providers.js";
import { VARIABLES } from "../../options/variables.js";
import { notify } from "../output.js";
import { homeFolder, isAtHome } from "../paths.js";
import { readTextFile } from "./text-file.js";

type Variables = Record<string, string>;

/** A provider's keys and its address, which are only ever taken from one place. */
export const variablesOf = ({ keyVariables, urlVariable }: Provider): string[] =>
  urlVariable ? [...keyVariables, urlVariable] : [...keyVariables];

const PAIRINGS = Object.values(PROVIDERS).map(variablesOf);

const FOLDER_MAY_SET = new Set(
  Object.entries(VARIABLES).flatMap(([name, { inFolder }]) => (inFolder ? name : [])),
);

/** What a folder may not set, and a user could expect it to. The rest is taken to be another program's. */
const isWorthTelling = (name: string): boolean =>
  Object.hasOwn(VARIABLES, name)
    ? !FOLDER_MAY_SET.has(name)
    : /^(STOCK_COUNCIL_\w+|LANG(SMITH|CHAIN)_TRACING\w*)$/.test(name);

/** What the working folder's `.env` holds, and which of those variables were taken from it. */
export const folderEnv = { names: new Set<string>(), taken: new Set<string>() };

/** Line by line, since `parseEnv` lets a stray line or quote swallow the next. Pasted keys bring no-break spaces. */
export function parseDotEnv(text: string): Variables {
  const lines = text.replace(/[^\S\n]/g, " ").split("\n");
  const entries = lines.flatMap((line) => Object.entries(parseEnv(line.trim())));
  return Object.fromEntries(entries.map(([name, value]) => [name.trim(), String(value).trim()]));
}

/** Sets the variables that are not yet set, and names them. A key never meets another place's address. */
function adopt(variables: Variables, file: string): string[] {
  const taken = Object.keys(variables).filter((name) => {
    if (process.env[name] !== undefined || !variables[name]) return false;
    const rival = PAIRINGS.find((names) => names.includes(name))?.find((other) => process.env[other]?.trim());
    if (rival)
      notify(`${name} in ${file} is ignored, since ${rival} is set elsewhere. Set both in one place.`);
    return !rival;
  });
  for (const name of taken) process.env[name] = variables[name];
  return taken;
}

/** Adds the home's `.env` to the environment, and then what the working folder's may set. */
export async function loadDotEnv(): Promise<void> {
  const ownFile = join(homeFolder(), ".env");
  const { STOCK_COUNCIL_HOME: _home, ...own } = parseDotEnv((await readTextFile(ownFile)) ?? "");
  adopt(own, ownFile);
  const found = isAtHome() ? [] : Object.entries(parseDotEnv((await readTextFile(".env")) ?? ""));
  const allowed = found.filter(([name]) => FOLDER_MAY_SET.has(name));
  folderEnv.names = new Set(found.flatMap(([name, value]) => (value ? name : [])));
  folderEnv.taken = new Set(adopt(Object.fromEntries(allowed), ".env"));
  const refused = [...folderEnv.names].filter((name) => isWorthTelling(name) && !process.env[name]);
  if (refused.length)
    notify(`A folder's .env cannot set ${listOf(refused, "or")}: ignored. Use the shell, or ${ownFile}.`);
}

/** Says that a `DATABASE_URL` is not where the analyses are, unless the user has named a store. */
export function tellOfDatabaseUrl(): void {
  const isSet = process.env.DATABASE_URL || folderEnv.names.has("DATABASE_URL");
  if (!isSet || process.env.STOCK_COUNCIL_DATABASE_URL) return;
  notify(
    `DATABASE_URL does not pick the store. If your analyses are there, set STOCK_COUNCIL_DATABASE_URL in the shell or in ${join(homeFolder(), ".env")}.`,
  );
}
