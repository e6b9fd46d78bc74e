import type { z } from "zod";
import { CouncilError } from "../../domain/errors.js";
import { mergePolicies } from "../../domain/policy/policy.js";
import { RISK_PROFILES } from "../../domain/policy/profiles.js";
import { nameMeant, nearestName, spellingOf } from "../../domain/spelling.js";
import { listOf, plainText } from "../../domain/text.js";
import { COMMAND_OPTIONS, OPTIONS } from "../../options/command.js";
import { parseJsonWithLines } from "./json.js";
import { fieldsOf, type Settings, settingsJsonSchema, settingsSchemaFor } from "./schema.js";

/** Flags and library options that the file has under another name. */
const ALIASES = new Map([
  ...Object.entries(OPTIONS).flatMap(([name, { flag = name, setting }]) =>
    setting ? [name, flag.replace(/ .*/, "")].map((alias) => [spellingOf(alias), setting] as const) : [],
  ),
  ["rpm", "models.rateLimit.requestsPerMinute"],
  ["thesis", "policy.thesis.preset"],
]);

const lastOf = (path: string): string => path.slice(path.lastIndexOf(".") + 1);

/** Says that `key` is no setting under `parent`, and which one was probably meant, there or elsewhere. */
function unknownSetting(parent: readonly string[], key: string): string {
  const shown = [...parent, plainText(key, 60)].join(".");
  if (/(key|secret|token|password|url)s?$/i.test(key)) {
    return `"${shown}" does not belong in a settings file. Keys and addresses go in the environment or in .env.`;
  }
  const all = fieldsOf(settingsJsonSchema()).map(([path]) => path.split("."));
  const siblings = all
    .filter((path) => path.length === parent.length + 1)
    .filter((path) => parent.every((step, index) => path[index] === step || path[index] === "*"))
    .map((path) => [...parent, path.at(-1)].join("."));
  const anywhere = all.filter((path) => !path.includes("*")).map((path) => path.join("."));
  const alias = ALIASES.get(spellingOf(key));
  const sibling = nameMeant(key, siblings.map(lastOf));
  const elsewhere = nearestName(key, anywhere.map(lastOf), 1);
  const meant =
    (parent.length ? undefined : alias) ??
    siblings.find((path) => lastOf(path) === sibling) ??
    alias ??
    anywhere.find((path) => lastOf(path) === elsewhere);
  const advice = meant ? `Did you mean "${meant}"?` : `The keys there are ${listOf(siblings.map(lastOf))}.`;
  return `there is no setting "${shown}". ${advice}`;
}

/** How the keys of OpenAI, OpenRouter, Google and Tavily begin, and an address with a password. */
const SECRET = /\b(sk-[\w-]{16}|AIza[\w-]{20}|tvly-[\w-]{10})|:\/\/[^\s"/:@]{1,99}:[^\s"/@]{1,99}@/;

function explain(issue: z.core.$ZodIssue): { path: string[]; cause: string } {
  const path = issue.path.map(String);
  if (issue.code === "unrecognized_keys") {
    const [key = ""] = issue.keys;
    return { path: [...path, key], cause: unknownSetting(path, key) };
  }
  const message = issue.message.replace(/^(Invalid \w+|Too \w+): /, "");
  const hint = issue.code === "too_big" && issue.maximum === 1 ? " It is a fraction: 0.15 is 15%." : "";
  return { path, cause: `bad ${path.length ? `"${path.join(".")}"` : "settings"}: ${message}.${hint}` };
}

/** Checks the text of a settings file. Throws `BAD_FILE` with the line of the first mistake. */
export function parseSettings(text: string, file: string): Settings {
  const refusal = (line: number, cause: string): CouncilError =>
    new CouncilError("BAD_FILE", `${file}, line ${line}: ${cause}`);
  const secretLine = text.split("\n").findIndex((line) => SECRET.test(line)) + 1;
  if (secretLine)
    throw refusal(secretLine, "this looks like a secret. Move it to the environment or to .env.");
  if (!text.trim()) return {};

  const { value, lines } = parseJsonWithLines(text, file);
  const written = value as Settings;
  // A range with one end given takes the other from the profile, so the two are checked together.
  const profile =
    RISK_PROFILES[COMMAND_OPTIONS.risk.value.choices?.find((name) => name === written?.risk) ?? "balanced"];
  const whole = written?.policy ? { ...written, policy: mergePolicies(profile, written.policy) } : written;
  const issues = settingsSchemaFor(written?.personas).safeParse(whole).error?.issues ?? [];
  // A misspelt key often causes the other issues.
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  if (!issue) return written;
  const { path, cause } = explain(issue);
  const line = path.map((_, index) => lines.get(path.slice(0, index + 1).join("."))).findLast(Boolean);
  throw refusal(line ?? 1, cause);
}
