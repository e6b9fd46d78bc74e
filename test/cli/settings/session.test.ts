import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { action as init } from "../../../src/cli/commands/init.js";
import { withSession } from "../../../src/cli/session.js";
import { loadDotEnv, parseDotEnv } from "../../../src/cli/settings/dot-env.js";
import { loadSettings } from "../../../src/cli/settings/load.js";
import { engineOf } from "../../../src/council.js";
import { lineUpKey } from "../../../src/domain/outcomes/weighting.js";
import { policySchema } from "../../../src/domain/policy/policy.js";
import { RISK_PROFILES } from "../../../src/domain/policy/profiles.js";
import { demoSource } from "../../../src/tools/demo.js";
import { anAnalysis } from "../../support/analysis.js";
import { scratchFolder } from "../../support/replay.js";

const started = process.cwd();
let said = "";

beforeEach(() => {
  process.chdir(scratchFolder());
  vi.stubEnv("STOCK_COUNCIL_HOME", join(process.cwd(), "home"));
  said = "";
  for (const stream of [process.stdout, process.stderr]) {
    vi.spyOn(stream, "write").mockImplementation((text) => {
      said += text;
      return true;
    });
  }
});
afterEach(() => {
  process.chdir(started);
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

function save(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(
    path,
    typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content),
  );
}

async function sessionOf(flags = {}, fixed = {}) {
  const seen = [];
  await withSession(flags, fixed, async ({ council, run }) => void seen.push({ ...engineOf(council), run }));
  return seen[0];
}

const ENCODINGS = {
  "UTF-8 with a byte-order mark": (text) => Buffer.from(`\ufeff${text}`),
  "UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "UTF-16 with no mark": (text) => Buffer.from(text, "utf16le"),
  "big-endian UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  "Windows-1252": (text) => Buffer.from(text, "latin1"),
};

describe("the settings file", () => {
  it("is the named one, or else the working folder's, over the home folder's", async () => {
    expect(await loadSettings()).toEqual({});
    save("home/stock-council.json", { votes: 3, mode: "deep" });
    expect(await loadSettings()).toMatchObject({ votes: 3 });
    save("stock-council.json", { votes: 5, language: "ja" });
    expect(await loadSettings()).toMatchObject({ votes: 5, mode: "deep" });
    save("other.json", { votes: 7 });
    expect(await loadSettings({ settings: "other.json" })).toEqual({ votes: 7, mode: "deep", account: {} });
    await expect(loadSettings({ settings: "absent.json" })).rejects.toMatchObject({ code: "BAD_FILE" });
  });

  it("keeps the home's budget under a folder's empty file, and under what init writes", async () => {
    save("home/stock-council.json", { mode: "deep", models: { budgetUsd: 2 } });
    await init(".");
    expect((await sessionOf()).options).toMatchObject({ mode: "deep", budgetUsd: 2 });
    save("stock-council.json", {});
    expect((await sessionOf()).options.budgetUsd).toBe(2);
  });

  describe("in a folder", () => {
    const criterion = (max) => ({ label: "Cheap", fact: "fundamentals.pb", max });
    const limits = (scale, rest = {}) => ({
      account: { capital: 1000 * scale },
      models: { budgetUsd: 2 * scale, rateLimit: { requestsPerMinute: 10 * scale } },
      policy: {
        sizing: { maxPosition: 0.05 * scale },
        thesis: { minScore: 4 / scale, criteria: [criterion(scale)] },
      },
      ...rest,
    });
    beforeEach(() => save("home/stock-council.json", limits(1, { risk: "conservative", strict: true })));

    it("cannot loosen the user's limits, which only --settings can", async () => {
      save("stock-council.json", limits(2, { risk: "aggressive", strict: false }));
      const { options, run } = await sessionOf();
      expect(options).toMatchObject({ budgetUsd: 2, strict: true, rateLimit: { requestsPerMinute: 10 } });
      expect(run).toMatchObject({
        capital: 1000,
        policy: {
          sizing: { ...RISK_PROFILES.conservative.sizing, maxPosition: 0.05 },
          thesis: { minScore: 4, criteria: [criterion(1), criterion(2)] },
        },
      });
      expect(said).toMatch(/ignored: .*models\.budgetUsd/);
      expect((await sessionOf({ settings: "stock-council.json" })).options.budgetUsd).toBe(4);
    });

    it("cannot loosen the default caps, where the user's settings leave them be", async () => {
      save("home/stock-council.json", { models: { budgetUsd: 1 } });
      save("stock-council.json", { policy: { sizing: { maxSector: 1, maxPosition: 0.1 } } });
      expect((await sessionOf()).run.policy.sizing).toMatchObject({ maxSector: 0.35, maxPosition: 0.1 });
    });

    it("can tighten them", async () => {
      save("stock-council.json", limits(0.5));
      expect(await loadSettings()).toMatchObject({
        account: { capital: 500 },
        models: { budgetUsd: 1, rateLimit: { requestsPerMinute: 5 } },
        policy: { sizing: { maxPosition: 0.025 }, thesis: { minScore: 8 } },
      });
      expect(said).toBe("");
    });

    it("cannot lift them by way of a price or a currency", async () => {
      const prices = { "gpt-4o": { input: 0, output: 0 } };
      save("stock-council.json", { models: { prices }, account: { currency: "KWD" } });
      const { options, run } = await sessionOf();
      expect([options.prices, run.currency, run.capital]).toEqual([undefined, undefined, 1000]);
    });

    it("cannot name a path outside it, nor a link to one", async () => {
      const outside = join(scratchFolder(), "diary.md");
      save(outside, "Private.");
      symlinkSync(outside, "bear.md");
      symlinkSync(dirname(outside), "linked");
      for (const path of [outside, relative(".", outside), "bear.md", "linked/diary.md", "~/diary.md"]) {
        for (const settings of [{ prompts: { bear: path } }, { account: { portfolio: path } }]) {
          save("stock-council.json", settings);
          await expect(loadSettings()).rejects.toThrow("leads outside the folder");
        }
      }
      save("home/stock-council.json", { prompts: { bear: outside } });
      save("stock-council.json", {});
      expect((await loadSettings()).prompts).toEqual({ bear: "Private." });
    });
  });

  it("is refused when it never ends, or never begins", async () => {
    await expect(loadSettings({ settings: "/dev/zero" })).rejects.toThrow("limit of 1 MB");
    execFileSync("mkfifo", ["stock-council.json"]);
    await expect(loadSettings()).rejects.toThrow("limit of 3 seconds");
  });

  it("can come through a pipe", async () => {
    execFileSync("mkfifo", ["piped"]);
    const [settings] = await Promise.all([
      loadSettings({ settings: "piped" }),
      writeFile("piped", '{"votes": 3}'),
    ]);
    expect(settings.votes).toBe(3);
  });

  it.each(Object.entries(ENCODINGS))("is read in %s with CRLF, and so is .env", async (_, encode) => {
    save("stock-council.json", encode('{\r\n"language": "Français"\r\n}\r\n'));
    save(".env", encode("SEC_USER_AGENT=René\r\nTAVILY_API_KEY=from the file\r\n"));
    vi.stubEnv("SEC_USER_AGENT", undefined);
    vi.stubEnv("TAVILY_API_KEY", "already set");
    await loadDotEnv();
    expect((await loadSettings()).language).toBe("Français");
    expect([process.env.SEC_USER_AGENT, process.env.TAVILY_API_KEY]).toEqual(["René", "already set"]);
  });

  it("is refused above 1 MB", async () => {
    save("stock-council.json", " ".repeat(1_000_001));
    await expect(loadSettings()).rejects.toThrow("limit of 1 MB");
  });

  it("finds its prompts and portfolio beside itself", async () => {
    save("desk/a.json", { prompts: { bear: "prompts\\bear.md" }, account: { portfolio: "held.csv" } });
    await expect(sessionOf({ settings: "desk/a.json" })).rejects.toThrow(/"prompts.bear".*does not exist/);
    save("desk/prompts/bear.md", "Doubt everything.\r\n");
    save("desk/held.csv", "ticker,shares\nHSBA.L,400\n");
    const { options, run } = await sessionOf({ settings: "desk/a.json" });
    expect(options.prompts).toEqual({ bear: "Doubt everything." });
    expect(run.portfolio.holdings).toEqual([{ ticker: "HSBA.L", shares: 400 }]);
  });

  it("is not read by the demo", async () => {
    save("stock-council.json", "broken");
    await expect(sessionOf()).rejects.toThrow("line 1");
    expect((await sessionOf({}, { sources: [demoSource()], store: undefined })).run.policy).toEqual({});
  });
});

it("a .env is read as people write one", () => {
  const text =
    "# note\nstray words\nA = 1\u00a0# mine\nB=\nexport C='x # y'\nD=\u00a0\"u:p#1\"\nE= # none\nF=\u00a0key\u202f";
  expect(parseDotEnv(text)).toEqual({
    A: "1",
    B: "",
    C: "x # y",
    D: "u:p#1",
    E: "",
    F: "key",
  });
});

describe("a session", () => {
  beforeEach(() => {
    vi.stubEnv("OPENAI_API_KEY", "unused");
    save("stock-council.json", {
      risk: "conservative",
      mode: "deep",
      account: { capital: 5_000_000, currency: "JPY", horizonDays: 30 },
      models: {
        default: "openai:one",
        seats: { bear: "openai:two" },
        rateLimit: { requestsPerMinute: 5, concurrency: 2 },
      },
      memory: { embedder: "openai" },
      policy: { sizing: { maxPosition: 0.06 }, thesis: { preset: "open", maxPe: 20 } },
    });
  });

  it("takes the file's settings, with its policy over its profile", async () => {
    const { lineUp, options, run } = await sessionOf();
    expect(lineUp).toMatchObject({
      mode: "deep",
      models: { bull: "openai:one", bear: "openai:two" },
    });
    expect(options.memory.embedder.name).toBe("openai:text-embedding-3-small");
    expect(run).toMatchObject({ capital: 5_000_000, currency: "JPY", horizonDays: 30 });
    expect(run.policy.sizing).toMatchObject({ maxPosition: 0.06, maxLossAtStop: 0.01 });
  });

  it("lets each flag win, and keeps the rest", async () => {
    const flags = {
      mode: "quick",
      model: "rules",
      rpm: 9,
      horizonDays: 10,
      risk: "balanced",
      thesis: "undiscovered",
    };
    const { lineUp, options, run } = await sessionOf(flags);
    expect(new Set(Object.values(lineUp.models))).toEqual(new Set(["rules"]));
    expect(options).toMatchObject({ mode: "quick", rateLimit: { requestsPerMinute: 9, concurrency: 2 } });
    expect(run).toMatchObject({
      horizonDays: 10,
      currency: "JPY",
      policy: {
        sizing: { maxPosition: 0.15, maxLossAtStop: 0.02 },
        thesis: { preset: "undiscovered", maxPe: 20 },
      },
    });
  });

  it("needs none of the file's keys when rules take the seats", async () => {
    vi.stubEnv("OPENAI_API_KEY", undefined);
    await expect(sessionOf()).rejects.toThrow("OPENAI_API_KEY");
    expect((await sessionOf({ model: "rules" })).options.memory).toBeUndefined();
    expect((await sessionOf({}, { model: "rules" })).lineUp.models.bear).toBe("rules");
  });

  it("never reads the file's capital in another currency", async () => {
    await expect(sessionOf({ currency: "EUR" })).rejects.toThrow(
      "JPY 5 million. With --currency EUR, give --capital",
    );
    expect((await sessionOf({ currency: "EUR", capital: 30_000 })).run.capital).toBe(30_000);
  });

  it("with --weighted takes the stored weights, or says that there are none", async () => {
    const { lineUp } = await sessionOf({ weighted: true });
    expect(lineUp.weights).toBeUndefined();
    expect(said).toContain("equal weights");
    const note = JSON.stringify({ weights: { market: 1.4 }, reason: "Earned." });
    await withSession({}, {}, ({ store }) => store.cache.set(`weights:${lineUpKey(lineUp)}`, note));
    expect((await sessionOf({ weighted: true })).lineUp.weights).toEqual({ market: 1.4 });
    expect((await sessionOf({ weighted: true, asOf: "2024-03-01" })).lineUp.weights).toBeUndefined();
    expect((await sessionOf()).lineUp.weights).toBeUndefined();
  });
});

describe("the risk profiles", () => {
  it("have the default policy as balanced", () => {
    expect(policySchema.parse(RISK_PROFILES.balanced)).toEqual(policySchema.parse({}));
  });

  it("size one purchase in their order, each within its limits", async () => {
    const [low, middle, high] = await Promise.all(
      Object.values(RISK_PROFILES).map(
        async (policy) => (await anAnalysis("KESTREL.L", { policy })).decision.order,
      ),
    );
    expect(low.shares).toBeLessThan(middle.shares);
    expect(middle.shares).toBeLessThan(high.shares);
    expect(low.allocation).toBeLessThanOrEqual(0.08);
    expect(low.lossAtStop).toBeLessThanOrEqual(1000);
    expect(high.allocation).toBeLessThanOrEqual(0.25);
  });
});

describe("init", () => {
  it("writes settings that change nothing, and the schema that they name", async () => {
    await init(".");
    const schema = JSON.parse(readFileSync((await loadSettings()).$schema, "utf8"));
    expect(schema.properties.risk.enum).toEqual(["conservative", "balanced", "aggressive"]);
    expect(policySchema.parse((await sessionOf()).run.policy)).toEqual(policySchema.parse({}));
  });

  it("replaces only a schema of its own", async () => {
    save("mine/stock-council.json", "my settings");
    save("mine/stock-council.schema.json", "my schema");
    await init("mine");
    expect(readFileSync("mine/stock-council.json", "utf8")).toBe("my settings");
    expect(readFileSync("mine/stock-council.schema.json", "utf8")).toBe("my schema");

    await init("old");
    const current = readFileSync("old/stock-council.schema.json", "utf8");
    save("old/stock-council.schema.json", current.replaceAll("budgetUsd", "budget"));
    await init("old");
    expect(readFileSync("old/stock-council.schema.json", "utf8")).toBe(current);
    expect(statSync("old/stock-council.json").mode & 0o777).toBe(0o600);
  });
});
