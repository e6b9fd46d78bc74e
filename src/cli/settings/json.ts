import { CouncilError } from "../../domain/errors.js";

const DEEPEST = 20;
const STRING = /"(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*"/uy;
const SCALAR = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?(?![\w.%])|true\b|false\b|null\b/y;

/** What is most likely wrong, by how the text goes on from where it stopped being JSON. */
const SLIPS: readonly (readonly [RegExp, string])[] = [
  [/^$/, "the file ends too soon, so a closing bracket is missing"],
  [/^(\/[/*]|#)/, "JSON has no comments, so remove this one"],
  [/^['‘’“”]/, "JSON needs straight double quotes"],
  [/^\s/, "there is a special space here, so type an ordinary one"],
  [/^-?[\d.]+%/, "write a percentage as a fraction, such as 0.15 for 15%"],
];

/**
 * Parses JSON, and gives the line of each key by its dotted path. `JSON.parse` alone does not say where it
 * failed, quotes the text in its error, and lets the second of two equal keys win in silence.
 */
export function parseJson(text: string, file: string): { value: unknown; lines: Map<string, number> } {
  const lines = new Map<string, number>();
  let at = 0;
  let line = 1;

  const refuse = (cause: string, where = line): never => {
    throw new CouncilError("BAD_FILE", `${file}, line ${where}: ${cause}.`);
  };
  const expected = (what: string): never =>
    refuse(SLIPS.find(([slip]) => slip.test(text.slice(at, at + 30)))?.[1] ?? `expected ${what}`);
  const take = (token: RegExp): string | undefined => {
    for (; /[ \t\n]/.test(text[at] ?? ""); at++) if (text[at] === "\n") line++;
    token.lastIndex = at;
    const found = token.exec(text)?.[0];
    at += found?.length ?? 0;
    return found;
  };
  const string = (): string | undefined => {
    const found = take(STRING);
    if (!found && text[at] === '"')
      refuse("a text needs its closing quote, and each \\ in it written as \\\\");
    return found;
  };
  const items = (close: RegExp, item: (index: number) => void): void => {
    if (take(close)) return;
    for (let index = 0; ; index++) {
      item(index);
      if (take(close)) return;
      if (!take(/,/y)) expected("a comma before this, or a closing bracket");
      const commaLine = line;
      if (take(close)) refuse("remove the comma after the last item", commaLine);
    }
  };
  const member = (path: readonly string[], seen: Set<string>): void => {
    const key: string = JSON.parse(string() ?? expected("a name in double quotes (numbers take no commas)"));
    if (seen.has(key)) refuse(`"${[...path, key].join(".")}" is given twice, so remove one`);
    seen.add(key);
    lines.set([...path, key].join("."), line);
    if (!take(/:/y)) expected("a colon after the name");
    value([...path, key]);
  };
  const value = (path: readonly string[]): void => {
    if (path.length > DEEPEST) refuse(`brackets are nested more than ${DEEPEST} deep`);
    const seen = new Set<string>();
    if (take(/\{/y)) items(/\}/y, () => member(path, seen));
    else if (take(/\[/y)) items(/\]/y, (index) => value([...path, String(index)]));
    else if (!string() && !take(SCALAR)) expected("a value: text in double quotes, a number, true or false");
  };

  value([]);
  if (take(/$/y) === undefined) expected("the end of the file");
  return { value: JSON.parse(text), lines };
}
