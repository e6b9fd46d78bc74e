import { existsSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { withSession } from "../../../src/cli/session.js";
import { loadDotEnv } from "../../../src/cli/settings/dot-env.js";
import { engineOf } from "../../../src/council.js";
import { cli, scratchFolder } from "../../support/replay.js";

const [started, environment] = [process.cwd(), process.env];
let [home, said] = ["", ""];

beforeEach(() => {
  process.chdir(scratchFolder());
  [home, said] = [scratchFolder(), ""];
  process.env = { ...environment, STOCK_COUNCIL_HOME: home };
  vi.spyOn(process.stderr, "write").mockImplementation((text) => {
    said += text;
    return true;
  });
});
afterEach(() => {
  process.chdir(started);
  process.env = environment;
  vi.restoreAllMocks();
});

const dotEnv = (folder, variables = {}) =>
  writeFileSync(
    join(folder, ".env"),
    Object.entries(variables)
      .map((entry) => entry.join("="))
      .join("\n"),
  );

async function load({ shell, own, folder }) {
  Object.assign(process.env, shell);
  dotEnv(home, own);
  dotEnv(".", folder);
  await loadDotEnv();
}

const key = (OPENAI_API_KEY) => ({ OPENAI_API_KEY });
const url = (port) => ({ OPENAI_BASE_URL: `http://127.0.0.1:${port}/v1` });

it("a folder's key goes to the folder's server, and to no other", async () => {
  const keys = [];
  const server = createServer((request, response) => {
    keys.push(request.headers.authorization);
    response.writeHead(401).end("{}");
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close());
  const { port } = server.address();
  const demo = (env) => cli(["demo", "KESTREL.L", "--model", "openai"], { cwd: process.cwd(), env });

  dotEnv(".", { ...key("folder"), ...url(port) });
  await demo({});
  expect(new Set(keys.splice(0))).toEqual(new Set(["Bearer folder"]));
  dotEnv(".", key("folder"));
  await demo(url(port));
  expect(new Set(keys)).toEqual(new Set([undefined]));
});

it.each([
  [{ shell: key("shell"), folder: url(1) }, key("shell")],
  [{ own: key("home"), folder: { ...key("folder"), ...url(1) } }, key("home")],
  [{ shell: url(2), own: { ...key("home"), ...url(1) } }, url(2)],
  [
    { own: { ...key("home"), ...url(2) }, folder: url(1) },
    { ...key("home"), ...url(2) },
  ],
])("a key and its address come from one place: %j", async (places, expected) => {
  await load(places);
  const { OPENAI_API_KEY, OPENAI_BASE_URL } = process.env;
  expect({ OPENAI_API_KEY, OPENAI_BASE_URL }).toEqual(expected);
});

it("a folder's .env sets no tracing, store, proxy or option of Node, and the home's does", async () => {
  const names = "LANGSMITH_TRACING LANGCHAIN_TRACING_V2 CHROMA_URL STOCK_COUNCIL_DATABASE_URL DATABASE_URL";
  const all = `${names} HTTPS_PROXY NODE_TLS_REJECT_UNAUTHORIZED PGHOST`.split(" ");
  for (const name of all) delete process.env[name];
  const variables = Object.fromEntries(all.map((name) => [name, "1"]));
  await load({ folder: { ...variables, TAVILY_API_KEY: "key" } });
  expect(all.filter((name) => name in process.env)).toEqual([]);
  expect(process.env.TAVILY_API_KEY).toBe("key");
  expect(said).toMatch(/cannot set LANGSMITH_TRACING.*STOCK_COUNCIL_DATABASE_URL/);
  await load({ own: variables });
  expect(process.env).toMatchObject(variables);
});

it("an endless .env is refused", async () => {
  symlinkSync("/dev/zero", ".env");
  await expect(loadDotEnv()).rejects.toThrow("limit of 1 MB");
});

it("only our own variable picks the store, and a user of DATABASE_URL is told", async () => {
  const [theirs, ours] = [join(home, "theirs.db"), join(home, "ours.db")];
  const told = expect.stringContaining("DATABASE_URL does not pick the store");
  expect((await cli(["history"], { env: { DATABASE_URL: theirs } })).stderr).toEqual(told);
  dotEnv(".", { DATABASE_URL: theirs });
  for (const args of [["history"], ["worker"], ["enqueue", "JPM"]])
    expect((await cli(args, { cwd: process.cwd() })).stderr).toEqual(told);
  const env = { DATABASE_URL: theirs, STOCK_COUNCIL_DATABASE_URL: ours };
  expect((await cli(["history"], { env })).stderr).not.toEqual(told);
  expect([theirs, ours].map(existsSync)).toEqual([false, true]);
});

describe("holdings and past analyses", () => {
  const settings = (folder, models) =>
    writeFileSync(join(folder, "stock-council.json"), JSON.stringify({ models }));
  const recalls = async (flags = {}) => {
    const seen = [];
    await withSession(flags, {}, async ({ council }) => void seen.push(engineOf(council).options));
    return seen[0].memory !== false;
  };
  beforeEach(() => writeFileSync("held.csv", "ticker,shares\nJPM,150\n"));

  it.each([
    [{ folder: { ...key("folder"), ...url(1) } }],
    [{ folder: { OLLAMA_HOST: "127.0.0.1:1" } }, { default: "ollama:a" }],
    [{ shell: url(1), folder: { GOOGLE_API_KEY: "folder" } }],
    [{ shell: key("shell") }, { default: "ollama:a" }, { seats: { bear: "openai" } }],
    [{ shell: key("shell"), folder: { OPENROUTER_API_KEY: "folder" } }, {}, { fallback: "openrouter:a" }],
  ])("do not go to a host that the folder chose: %j", async (places, own = {}, found = {}) => {
    settings(home, own);
    settings(".", found);
    await load(places);
    await expect(recalls({ portfolio: "held.csv" })).rejects.toThrow("only to one that you chose");
    for (const given of [{ documents: ["call.txt"] }, { note: "Mine." }])
      await expect(recalls(given)).rejects.toThrow("documents and notes go only to one that you chose");
    expect(await recalls()).toBe(false);
    expect(await recalls({ portfolio: "held.csv", model: "rules" })).toBe(true);
  });

  it.each([
    { folder: key("folder") },
    { own: { ...key("home"), ...url(1) } },
    { shell: key("shell"), folder: { OLLAMA_HOST: "127.0.0.1:1" } },
  ])("go to the user's own: %j", async (places) => {
    await load(places);
    expect(await recalls({ portfolio: "held.csv", note: "Mine." })).toBe(true);
  });
});
