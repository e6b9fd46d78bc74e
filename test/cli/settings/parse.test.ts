import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseJsonWithLines } from "../../../src/cli/settings/json.js";
import { parseSettings } from "../../../src/cli/settings/parse.js";
import { fieldsOf, settingsJsonSchema } from "../../../src/cli/settings/schema.js";

const parse = (settings) => parseSettings(JSON.stringify(settings, null, 2), "s.json");
const nested = (path, value) => path.split(".").reduceRight((inner, key) => ({ [key]: inner }), value);

describe("a key that is no setting", () => {
  it.each([
    ["polcy", "policy"],
    ["models.fallbak", "models.fallback"],
    ["models.seats.baer", "models.seats.bear"],
    ["models.rateLimit.requests_per_minute", "models.rateLimit.requestsPerMinute"],
    ["prompts.PortfolioManager", "prompts.portfolioManager"],
    ["policy.flags.leverage.maxNetDebtToEbidta", "policy.flags.leverage.maxNetDebtToEbitda"],
    ["account.horizon", "account.horizonDays"],
    ["capital", "account.capital"],
    ["model", "models.default"],
    ["policy.maxPosition", "policy.sizing.maxPosition"],
  ])("%s suggests %s, and names its line", (written, meant) => {
    const line = written.split(".").length + 1;
    expect(() => parse(nested(written, 1))).toThrow(
      `s.json, line ${line}: there is no setting "${written}". Did you mean "${meant}"?`,
    );
  });

  it("is found in a list's item and in a table's row", () => {
    expect(() =>
      parse({ policy: { thesis: { criteria: [{ lable: "Cheap", fact: "x", max: 1 }] } } }),
    ).toThrow('Did you mean "policy.thesis.criteria.0.label"?');
    expect(() => parse({ models: { prices: { "gpt-4.1": { input: 1, ouput: 2 } } } })).toThrow(
      'Did you mean "models.prices.gpt-4.1.output"?',
    );
  });

  it("lists its neighbours when none is like it", () => {
    expect(() => parse({ memory: { zebra: 1 } })).toThrow("The keys there are recall and embedder.");
  });

  it.each(["__proto__", "constructor"])("is refused when it is %s", (key) => {
    expect(() => parseSettings(`{ "${key}": {} }`, "s.json")).toThrow(`no setting "${key}"`);
    expect(() => parseSettings(`{ "policy": { "${key}": {} } }`, "s.json")).toThrow(`"policy.${key}"`);
  });
});

describe("a value", () => {
  it("in percent is told to be a fraction", () => {
    expect(() => parse({ policy: { sizing: { maxPosition: 15 } } })).toThrow(/line 4: .*0.15 is 15%/);
  });

  it("at one end of a range is checked against the profile's other end", () => {
    const policy = { sizing: { risky: { max: 0.06 } } };
    expect(parse({ risk: "conservative", policy }).policy).toEqual(policy);
    expect(() => parse({ policy })).toThrow("min is above max");
  });

  it.each([
    [null],
    [[]],
    [3],
    [{ policy: 3 }],
    [{ account: { currency: "GBp" } }],
    [{ prompts: { bear: ".env" } }],
  ])("of the wrong kind, as in %j, is refused", (settings) =>
    expect(() => parse(settings)).toThrow(/^s\.json, line \d: bad /),
  );
});

it.each([
  [{ GOOGLE_API_KEY: "hunter2hunter2" }],
  [{ models: { apiKey: "hunter2hunter2" } }],
  [{ models: { default: "openai:sk-hunter2hunter2hunter2" } }],
  [{ store: "postgres://me:hunter2@localhost/council" }],
])("a secret, as in %j, is sent to .env and not repeated", (settings) => {
  expect(() => parse(settings)).toThrow(/^(?!.*hunter2).*\.env/);
});

describe("broken JSON", () => {
  it.each([
    ['{\n"mode": "deep"\n"votes": 3\n}', "line 3: expected a comma"],
    ['{\n"mode": "deep",\n}', "line 2: remove the comma"],
    ["{\n\n// deep\n}", "line 3: JSON has no comments"],
    ["{\n“mode”: 1}", "line 2: JSON needs straight double quotes"],
    ['{\n"a": "C:\\Users"}', "line 2: a text needs its closing quote, and each \\"],
    ['{\n"a": 15%}', "line 2: write a percentage as a fraction"],
    ['{"a": {\n"b": 1}', "line 2: the file ends too soon"],
    ['{"a": {"b": 1,\n"b": 2}}', 'line 2: "a.b" is given twice'],
    ["{}\n{}", "line 2: expected the end of the file"],
    ["[".repeat(100_000), "line 1: brackets are nested more than 20 deep"],
  ])("case %# is named by its line", (text, message) => {
    expect(() => parseSettings(text, "s.json")).toThrow(message);
  });

  it("is always explained, wherever a valid file is damaged", () => {
    const text = JSON.stringify({ a: [1.5e-7, -2, true, null, 'q"\\é'], b: { c: {}, d: [] } }, null, 1);
    const damage = fc.tuple(fc.nat(text.length), fc.nat(2), fc.constantFrom(...'{}[]",:\\ \n0.-e', ""));
    fc.assert(
      fc.property(damage, ([at, cut, added]) => {
        const damaged = text.slice(0, at) + added + text.slice(at + cut);
        let expected: unknown;
        try {
          expected = JSON.parse(damaged);
        } catch {
          expect(() => parseJsonWithLines(damaged, "f")).toThrow(/^f, line \d+: /);
          return;
        }
        expect(parseJsonWithLines(damaged, "f").value).toEqual(expected);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});

describe("the JSON Schema", () => {
  const fields = new Map(fieldsOf(settingsJsonSchema()));

  it("describes every setting", () => {
    const bare = [...fields].filter(
      ([path, { description }]) => !description && !/\*$|^models\.prices\./.test(path),
    );
    expect(bare.map(([path]) => path)).toEqual([]);
  });

  it("has the note on a field of the policy beside its default", () => {
    expect(fields.get("policy.sizing.maxPosition")).toMatchObject({
      description: "The most in one company, with what is already held.",
      default: 0.15,
      maximum: 1,
    });
  });
});
