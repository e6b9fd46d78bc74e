import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { generateIdentity, identityToRecipient } from "age-encryption";
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { nightlyIn } from "../../src/cli/settings/nightly.js";
import { engineOf } from "../../src/council.js";
import { nightOf } from "../../src/domain/watch/night.js";
import { openBook, showBook, verify, verifySite } from "../../src/index.js";
import { readNight } from "../../src/memory/nights.js";
import { heartbeat } from "../../src/nightly/messengers.js";
import { runNight } from "../../src/nightly/run.js";
import { fictionalCompany } from "../../src/testing/index.js";
import { ALPACA_KEYS, mockAlpaca } from "../support/alpaca.js";
import { aCouncil } from "../support/analysis.js";
import { storeWith } from "../support/records.js";
import { cli, scratchFolder } from "../support/replay.js";
import { scriptedCouncil } from "../support/scripted-council.js";
import { approving, mockTelegram, TELEGRAM_KEYS } from "../support/telegram.js";

const recipients = [await identityToRecipient(await generateIdentity())];
const companies = {
  ...fictionalCompany(
    { symbol: "ACME.L" },
    { symbol: "BETA.L" },
    { symbol: "DEAR.L", price: 90 },
    { symbol: "AAA" },
    { symbol: "BBB" },
  ),
  fictional: false,
};
const LONG = 120_000;

beforeEach(() => {
  vi.stubEnv("TZ", "UTC");
  vi.setSystemTime("2024-03-01T23:00:00Z");
});
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

/** A store with a book, a model, a chat and a webhook. Each `night` is a new process, which dies where `dies` says. */
async function aDesk(changes = {}, person = approving, broker = "local") {
  const [store, folder, chat] = [await storeWith(), scratchFolder(), mockTelegram(person)];
  const model = scriptedCouncil();
  const posts = [];
  const settings = {
    universe: { tickers: ["ACME.L", "DEAR.L"] },
    books: [{ name: "paper", approval: "telegram" }],
    backup: { folder: join(folder, "backups"), recipients },
    publish: { folder: join(folder, "site") },
    digest: "telegram",
    ...changes,
  };
  const alpaca = mockAlpaca({ AAA: 100, BBB: 100 }, 76_543);
  const opener = aCouncil({ store, sources: [companies], env: ALPACA_KEYS, fetch: alpaca.fetch });
  await openBook(opener, "paper", broker === "local" ? { capital: 76_543 } : { broker });

  function night({ dies = (_event) => false, env = {}, source = companies, run = {}, answer } = {}) {
    const death = new AbortController();
    const mortal =
      (kind, act) =>
      async (...args) => {
        if (dies({ kind, text: `${args[0]} ${args[1]?.body ?? args[1]}` })) death.abort();
        death.signal.throwIfAborted();
        return act(...args);
      };
    const writes = ["set", "claim", "remove"].map((name) => [name, mortal("note", store.notes[name])]);
    const own = {
      ...store,
      save: mortal("save", store.save),
      notes: { ...store.notes, ...Object.fromEntries(writes) },
      cache: { ...store.cache, set: mortal("cache", store.cache.set) },
    };
    const fetch = mortal("request", (url, init) => {
      if (url.includes("telegram")) return chat.fetch(url, init);
      if (url.includes("alpaca")) return alpaca.fetch(url, init);
      if (url.includes("openai")) return answer?.() ?? engineOf(model.council).options.fetch(url, init);
      posts.push({ url, body: init.body });
      return new Response("OK");
    });
    const council = aCouncil({
      store: own,
      sources: [source],
      fetch,
      env: { OPENAI_API_KEY: "sk-not-a-real-key", ...TELEGRAM_KEYS, ...ALPACA_KEYS, ...env },
    });
    return runNight(council, settings, { run: { signal: death.signal, concurrency: 1, ...run } });
  }
  const digests = () => chat.sent.flatMap(({ text, reply_markup }) => (reply_markup ? [] : text));
  return { store, settings, night, calls: model.calls, digests, posts, chat, alpaca };
}

/** All that a night leaves behind, apart from ids and times. */
async function outcomeOf({ store, settings, calls }) {
  const { status, steps, shortlist, verdicts } = await readNight(store.notes);
  const { orders, cycles } = await showBook(store, "paper");
  const { ok, calls: published } = await verifySite(settings.publish.folder);
  return {
    ...{ status, steps: Object.keys(steps), shortlist, actions: verdicts.map(({ action }) => action) },
    paid: calls.length,
    cycles,
    records: (await store.ids()).length,
    orders: orders.flatMap(({ ticker, shares, status }) => (status === "open" ? `${shares} ${ticker}` : [])),
    site: [ok, published],
    backedUp: readdirSync(settings.backup.folder).length > 0,
    sound: (await verify(store)).ok,
  };
}

const UNBROKEN = {
  status: "done",
  steps: ["data", "screen", "council", "books", "score", "learn", "backup", "publish", "digest"],
  ...{
    shortlist: ["ACME.L"],
    actions: ["BUY"],
    records: 2,
    cycles: 1,
    site: [true, 1],
    backedUp: true,
    sound: true,
  },
  orders: [expect.stringMatching(/^\d+ ACME\.L$/)],
};

const nth = (count, test) => {
  let seen = 0;
  return (event) => test(event) && ++seen === count;
};
const asking =
  (role) =>
  ({ kind, text }) =>
    kind === "request" && text.includes(`You are the ${role}`);

describe("a night", () => {
  it("ends as an unbroken one does, wherever it is killed", { timeout: LONG }, async () => {
    const whole = await aDesk();
    await whole.night();
    const expected = await outcomeOf(whole);
    expect(expected).toMatchObject(UNBROKEN);
    await whole.night();
    expect([await outcomeOf(whole), whole.digests().length]).toEqual([expected, 1]);

    const deaths = {
      // The worst moment of each step: its work is done, and the night does not know.
      ...Object.fromEntries(
        UNBROKEN.steps.map((step) => [
          step,
          ({ text }) => text.startsWith("night:") && text.includes(`"${step}":"`),
        ]),
      ),
      "the council's debate": nth(1, asking("research manager")),
      "the book's sizing": nth(2, asking("portfolio manager")),
      "the approval": ({ text }) => text.includes("inline_keyboard"),
      "the chain": ({ text }) => text.startsWith("published:000000001"),
    };
    for (const [where, dies] of Object.entries(deaths)) {
      vi.setSystemTime("2024-03-01T23:00:00Z");
      const desk = await aDesk();
      await expect(desk.night({ dies }), where).rejects.toThrow();
      // This process lives on, so its leases must run out.
      vi.setSystemTime("2024-03-01T23:02:00Z");
      await desk.night();
      expect(await outcomeOf(desk), where).toEqual(expected);
      expect(desk.digests(), where).toHaveLength(where === "digest" ? 2 : 1);
    }
  });

  it("finishes a cycle at Alpaca that was cut short, and begins no other", { timeout: LONG }, async () => {
    const terms = [{ universe: { tickers: ["AAA", "BBB"] } }, approving, "alpaca"];
    const run = { policy: { thesis: { preset: "open" } } };
    const whole = await aDesk(...terms);
    await whole.night({ run });
    const expected = await outcomeOf(whole);
    expect([expected.cycles, expected.orders.length]).toEqual([1, 2]);
    const sent = ({ text }) => text.includes('"type":"sent"');
    const done = ({ text }) => text.startsWith("night:") && text.includes('"totalReturn"');
    for (const dies of [({ text }) => text.includes('"type":"ruled"'), nth(1, sent), done]) {
      vi.setSystemTime("2024-03-01T23:00:00Z");
      const desk = await aDesk(...terms);
      await expect(desk.night({ run, dies })).rejects.toThrow();
      vi.setSystemTime("2024-03-01T23:02:00Z");
      await desk.night({ run });
      expect([await outcomeOf(desk), desk.alpaca.orders.length]).toEqual([expected, 2]);
    }
  });

  it("asks again after Ctrl-C, and plans again once the seal has run out", async () => {
    for (const [time, cycles] of [
      ["23:02", 1],
      ["23:45", 2],
    ]) {
      vi.setSystemTime("2024-03-01T23:00:00Z");
      const stop = new AbortController();
      const desk = await aDesk({}, (...seen) => (stop.signal.aborted ? approving(...seen) : stop.abort()));
      expect(await desk.night({ run: { signal: stop.signal } })).toMatchObject({ stop: { step: "books" } });
      const paid = desk.calls.length;
      vi.setSystemTime(`2024-03-01T${time}:00Z`);
      await desk.night();
      expect(await outcomeOf(desk)).toMatchObject({ ...UNBROKEN, cycles, paid });
    }
  });

  it("compares a verdict with the last night's, and not with a book's", async () => {
    const desk = await aDesk();
    const run = { portfolio: { holdings: [{ ticker: "ACME.L", shares: 1000 }] } };
    const first = await desk.night({ run });
    expect([first.verdicts[0].action, first.cycles[0].orders[0].side]).toEqual(["HOLD", "buy"]);
    vi.setSystemTime("2024-03-04T23:00:00Z");
    expect((await desk.night({ run })).verdicts).toMatchObject([{ action: "HOLD", was: "HOLD" }]);
  });

  it("pays for nothing while no session has closed, unless the account has changed", async () => {
    const prices = async (query) => {
      const history = await companies.prices(query);
      return { ...history, bars: history.bars.filter(({ date }) => new Date(date).getUTCDay() % 6) };
    };
    const [desk, source] = [await aDesk({ backup: undefined }), { ...companies, prices }];
    const paidOn = async (day, run = {}) => {
      const before = desk.calls.length;
      vi.setSystemTime(`2024-03-${day}T23:00:00Z`);
      const night = await desk.night({ source, run });
      expect(night).toMatchObject({ status: "done", verdicts: [{ symbol: "ACME.L" }], cycles: [{}] });
      return desk.calls.length > before;
    };
    // This source has a session on the day after it, so the nights of the 2nd to the 4th all end with Friday.
    const paid = [await paidOn("02"), await paidOn("03"), await paidOn("04", { capital: 5000 })];
    expect([...paid, await paidOn("05", { capital: 5000 })]).toEqual([true, false, true, true]);
  });

  it("keeps the paths of this machine out of the digest", async () => {
    const file = join(scratchFolder(), "my secret", "universe.csv");
    const desk = await aDesk({ universe: { file } });
    expect((await desk.night()).stop.reason).toContain("my secret");
    expect(desk.digests()).toEqual([expect.stringMatching(/^(?![\s\S]*secret)[\s\S]*At the data step/)]);
  });

  it("goes on past one listing of three that fails, unless it is told not to", async () => {
    const prices = (query) =>
      query.symbol === "BETA.L" ? Promise.reject(new Error("no route")) : companies.prices(query);
    const source = { ...companies, essential: true, prices };
    const terms = { universe: { tickers: ["ACME.L", "BETA.L", "DEAR.L"] }, books: [] };
    expect((await (await aDesk(terms)).night({ source })).status).toBe("done");
    expect((await (await aDesk({ ...terms, maxUnchecked: 0 })).night({ source })).status).toBe("stopped");
  });

  it("is the same night after midnight, and pays for nothing again", async () => {
    // The sources have nothing new, though the day has changed.
    const answers = new Map();
    const frozen = Object.entries(companies).map(([part, read]) => {
      const remembered = (query) =>
        answers.get(part + query.symbol) ??
        answers.set(part + query.symbol, read(query)).get(part + query.symbol);
      return [part, typeof read === "function" ? remembered : read];
    });
    const [desk, source] = [await aDesk({ books: [] }), Object.fromEntries(frozen)];
    await expect(desk.night({ source, dies: asking("trader") })).rejects.toThrow();
    vi.setSystemTime("2024-03-02T00:20:00Z");
    expect(await desk.night({ source })).toMatchObject({ night: "2024-03-01", status: "done" });
    expect(desk.calls).toHaveLength(12);
    expect([11, 12].map((hour) => nightOf(new Date(2024, 2, 2, hour, 30).getTime()))).toEqual([
      "2024-03-01",
      "2024-03-02",
    ]);
  });

  it("is run by one of two processes that start at once", async () => {
    const desk = await aDesk();
    const ends = await Promise.allSettled([desk.night(), desk.night()]);
    expect(ends.map(({ value, reason }) => value?.status ?? reason.code).sort()).toEqual(["BUSY", "done"]);
    expect(await outcomeOf(desk)).toMatchObject(UNBROKEN);
  });

  it("stops before it writes, says why once, and goes on when the cause has passed", async () => {
    const desk = await aDesk();
    const down = (part) => ({
      ...companies,
      essential: true,
      [part]: () => Promise.reject(new Error("no route")),
    });
    const stops = [
      [{ env: { KILL_SWITCH: "1" } }, "data", /KILL_SWITCH/],
      [{ source: down("prices") }, "data", /2 of 2 listings .* no current price/],
      [{ source: down("statements") }, "screen", /2 of 2 listings could not be screened/],
      [{ answer: () => new Response("{}", { status: 401 }) }, "council", /key/i],
    ];
    for (const [fault, step, reason] of stops) {
      await desk.night(fault);
      expect(await desk.night(fault)).toMatchObject({
        status: "stopped",
        stop: { step, reason: expect.stringMatching(reason) },
      });
      expect(desk.digests().at(-1)).toMatch(reason);
    }
    expect([desk.digests().length, await desk.store.ids(), existsSync(desk.settings.publish.folder)]).toEqual(
      [4, [], false],
    );
    expect((await showBook(desk.store, "paper")).cycles).toBe(0);
    await desk.night();
    expect(await outcomeOf(desk)).toMatchObject(UNBROKEN);
  });

  it("sends no order without an answer, and tells of it in percentages", async () => {
    const desk = await aDesk(
      { books: [{ name: "paper", approval: "telegram", approvalTimeout: 0.05 }] },
      () => {},
    );
    await desk.night({ run: { capital: 123_457 } });
    const { orders } = await showBook(desk.store, "paper");
    expect(orders.map(({ status }) => status)).toEqual(["rejected"]);
    const [digest] = desk.digests();
    expect(digest).toMatch(/not approved[\s\S]*buy ACME\.L, [\d.]+% of the book \(rejected\)/);
    expect(digest.replace(/Head \w+/, "")).not.toMatch(
      new RegExp(`USD|GBP|76,?543|123,?457|\\b${orders[0].shares}\\b`),
    );
  });

  it("keeps a holding that the screen drops, puts it first, and tells of its stop", async () => {
    const desk = await aDesk({
      universe: { tickers: ["ACME.L", "BETA.L", "DEAR.L"] },
      top: 1,
      books: [],
      digest: "ntfy",
    });
    const portfolio = { holdings: [{ ticker: "DEAR.L", shares: 10, stop: 95 }], cash: { USD: 50_000 } };
    const { shortlist } = await desk.night({
      run: { portfolio },
      env: { NTFY_URL: "https://ntfy.example/topic" },
    });
    expect(shortlist).toEqual(["DEAR.L", expect.stringMatching(/ACME|BETA/)]);
    expect(desk.posts).toEqual([
      { url: "https://ntfy.example/topic", body: expect.stringContaining("DEAR.L: its stop is reached.") },
    ]);
  });

  it("has one budget for all of its runs", async () => {
    const terms = { universe: { tickers: ["ACME.L", "BETA.L"] }, books: [], digest: "webhook" };
    const env = { STOCK_COUNCIL_WEBHOOK_URL: "https://chat.example/hook" };
    const { spentUsd: forTwo } = await (await aDesk(terms)).night({ env });
    const desk = await aDesk({ ...terms, budgetUsd: forTwo * 0.8 });
    await expect(desk.night({ env, dies: nth(1, asking("portfolio manager")) })).rejects.toThrow();
    vi.setSystemTime("2024-03-01T23:02:00Z");
    const { spentUsd, verdicts } = await desk.night({ env });
    expect([verdicts.length, spentUsd <= forTwo * 0.8, desk.calls.length <= 24 * 0.8]).toEqual([
      1,
      true,
      true,
    ]);
    expect(JSON.parse(desk.posts[0].body)).toMatchObject({
      night: "2024-03-01",
      text: expect.stringContaining("The budget ran out"),
    });
  });
});

describe("its set-up", () => {
  const nightly = { universe: { tickers: ["ACME.L"] } };

  it("says what to add, takes none from a working folder, and keeps backups off the site", () => {
    expect(() => nightlyIn({ nightly: { universe: { tickers: [] } } })).toThrow('Add "nightly"');
    expect(() => nightlyIn({ nightly, own: {} })).toThrow("give --settings");
    const places = { publish: { folder: "/srv/site" }, backup: { folder: "/srv/site/old", recipients } };
    expect(() => nightlyIn({ nightly: { ...nightly, ...places } })).toThrow("which is private");
  });

  it("has a heartbeat that cannot fail the night or show its address", async () => {
    const warnings = [];
    const fetch = (url) => Promise.reject(new Error(`cannot reach ${url}`));
    for (const HEARTBEAT_URL of ["https://ping.example/s3cret", "s3cret"])
      await heartbeat({ env: { HEARTBEAT_URL }, fetch }, (text) => warnings.push(text))("start");
    expect([warnings.length, warnings.join().includes("s3cret")]).toEqual([2, false]);
  });

  it("gives cron an exit code, and the heartbeat each start and end", { timeout: LONG }, async () => {
    vi.useRealTimers();
    const heard = [];
    const server = createServer((request, response) =>
      response.end(String(heard.push(request.url.replace(/&rid=[\w-]{36}$/, "")))),
    );
    await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
    onTestFinished(() => server.close());
    const home = scratchFolder();
    const env = {
      STOCK_COUNCIL_HOME: home,
      HEARTBEAT_URL: `http://127.0.0.1:${server.address().port}/s3cret?create=1`,
    };
    const codes = [(await cli(["nightly"], { env })).code];
    const settings = { nightly: { books: [{ name: "paper" }], publish: { folder: "site" } } };
    writeFileSync(join(home, "stock-council.json"), JSON.stringify(settings));
    await cli(["book", "open", "paper"], { env });
    for (const KILL_SWITCH of ["1", "0"])
      codes.push((await cli(["nightly"], { env: { ...env, KILL_SWITCH } })).code);
    expect(codes).toEqual([2, 1, 0]);
    expect(heard).toEqual(["/fail", "/start", "/fail", "/start", ""].map((end) => `/s3cret${end}?create=1`));
    expect(readFileSync(join(home, "site", "index.html"), "utf8")).toContain("Forward record");
    expect((await cli(["export"], { env })).stdout).toMatch(/^(?![\s\S]*s3cret)[\s\S]*night:/);
  });
});

it("screens only today's members, and takes those that no source knows for no outage", {
  timeout: LONG,
}, async () => {
  const file = join(scratchFolder(), "members.csv");
  const unknown = Array.from({ length: 40 }, (_, at) => `GONE${at},2020-01-02,`);
  const rows = [
    "ticker,start_date,end_date",
    "BETA.L,2020-01-02,2024-03-01",
    "ACME.L,2020-01-02,",
    ...unknown,
  ];
  writeFileSync(file, rows.join("\n"));
  const { store, night } = await aDesk({
    universe: { members: [file] },
    backup: undefined,
    publish: undefined,
  });
  await night();
  const { shortlist, warnings } = await readNight(store.notes);
  expect(shortlist).toEqual(["ACME.L"]);
  expect(warnings).toContainEqual(expect.stringContaining("35 more could not be screened"));
});
