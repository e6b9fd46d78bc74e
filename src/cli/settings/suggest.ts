import { listOf, plainText } from "../../domain/text.js";
import { fieldsOf, settingsJsonSchema } from "./json-schema.js";

/** Flags and library options that the file has under another name. */
const ALIASES = new Map([
  ["model", "models.default"],
  ["fallbackmodel", "models.fallback"],
  ["timeout", "models.timeoutSeconds"],
  ["budget", "models.budgetUsd"],
  ["rpm", "models.rateLimit.requestsPerMinute"],
  ["horizon", "account.horizonDays"],
  ["rounds", "debateRounds"],
  ["thesis", "policy.thesis.preset"],
]);

const folded = (key: string): string => key.toLowerCase().replace(/[\s_-]/g, "");
const lastOf = (path: string): string => path.slice(path.lastIndexOf(".") + 1);

/** Letters to add, drop, change or swap. */
function distance(a: string, b: string): number {
  const cell = new Map<string, number>();
  const at = (i: number, j: number): number => cell.get(`${i},${j}`) ?? Math.max(i, j);
  for (let i = 1; i <= a.length; i++) {
    for (let j = 1; j <= b.length; j++) {
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const changed = swapped ? at(i - 2, j - 2) + 1 : at(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]);
      cell.set(`${i},${j}`, Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, changed));
    }
  }
  return at(a.length, b.length);
}

function nearest(key: string, paths: readonly string[], within: number): string | undefined {
  return paths
    .map((path) => ({ path, edits: distance(key, folded(lastOf(path))) }))
    .filter(({ edits }) => edits <= within)
    .sort((a, b) => a.edits - b.edits)[0]?.path;
}

/** Says that `key` is no setting under `parent`, and which one was probably meant, there or elsewhere. */
export function unknownSetting(parent: readonly string[], key: string): string {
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
  const word = folded(key.slice(0, 60));
  const slack = Math.max(1, Math.floor(word.length / 3));
  const meant =
    (parent.length ? undefined : ALIASES.get(word)) ??
    nearest(word, siblings, slack) ??
    siblings.find((path) => word.length > 3 && folded(lastOf(path)).startsWith(word)) ??
    ALIASES.get(word) ??
    nearest(word, anywhere, 1);
  const advice = meant ? `Did you mean "${meant}"?` : `The keys there are ${listOf(siblings.map(lastOf))}.`;
  return `there is no setting "${shown}". ${advice}`;
}
