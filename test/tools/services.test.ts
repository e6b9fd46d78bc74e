import { afterEach, expect, it, vi } from "vitest";
import { addDays, dayOf } from "../../src/domain/dates.js";
import { eodhd } from "../../src/tools/eodhd/source.js";
import { finnhub } from "../../src/tools/finnhub/source.js";
import { SourceSet } from "../../src/tools/gather/source-set.js";
import { createHttp } from "../../src/tools/http.js";
import { sec } from "../../src/tools/sec/source.js";
import { yahoo } from "../../src/tools/yahoo/source.js";
import { after, fakeClock, finish, never, serve } from "../models/stage.js";

afterEach(() => void vi.unstubAllGlobals());

const today = dayOf(Date.now());
const asking = (source, fetch?) => {
  const sources = new SourceSet([{ name: "main", essential: true }, source], createHttp({ fetch }), []);
  return (part, symbol = "ACME") => sources.ask(source, part, { symbol, asOf: today });
};

/** Sends every request to a loopback server, whose `handle(url, headers, response)` sees its real address. */
async function standIn(handle) {
  const host = await serve(({ url, headers }, response) =>
    handle(new URL(`https:/${url}`), headers, response),
  );
  const real = fetch;
  vi.stubGlobal("fetch", (url, init) => real(url.replace("https:/", `http://${host}`), init));
}

it("Yahoo gives a profile in the EU, past the consent host and a page with 34 KB of headers", async () => {
  const cookie = (text) => ({ "set-cookie": `${text}; Domain=.yahoo.com; Path=/; Secure` });
  await standIn(({ hostname, pathname, search }, { cookie: sent = "" }, response) => {
    if (hostname === "guce.yahoo.com") {
      const location = "https://finance.yahoo.com/quote/AAPL?guccounter=1";
      return response.writeHead(302, { location, ...(sent.includes("GUCS=1") && cookie("A1=2")) }).end();
    }
    if (hostname === "finance.yahoo.com") {
      if (!search)
        return response
          .writeHead(307, { location: "https://guce.yahoo.com/consent", ...cookie("GUCS=1") })
          .end();
      if (!pathname.endsWith("/"))
        return response.writeHead(301, { location: `/quote/AAPL/${search}` }).end();
      return response
        .writeHead(200, { link: "x".repeat(34_000), ...(sent.includes("A1=2") && cookie("A3=3")) })
        .end();
    }
    if (!sent.includes("A3=3")) return response.writeHead(401).end();
    const result = [{ price: { longName: "Acme", currency: "USD", quoteType: "EQUITY" } }];
    return response.end(
      pathname.endsWith("getcrumb") ? "crumb" : JSON.stringify({ quoteSummary: { result } }),
    );
  });
  expect(await asking(yahoo())("profile")).toMatchObject({ value: { name: "Acme" } });
});

it("Yahoo gives a profile past the consent form, with a new cookie when the old one is refused", async () => {
  const to = (location, cookie = "B=1") =>
    new Response(null, {
      status: 302,
      headers: { location, "set-cookie": `${cookie}; Domain=.yahoo.com; Path=/` },
    });
  const fetch = async (address, { method, body, headers }) => {
    const { hostname, pathname, search } = new URL(address);
    if (hostname === "finance.yahoo.com")
      return search ? new Response("") : to("https://guce.yahoo.com/consent");
    if (pathname === "/consent") return to("https://consent.yahoo.com/v2/collectConsent");
    if (method === "POST")
      return to("https://guce.yahoo.com/copyConsent", `FORM=${body.includes("token=t")}`);
    if (pathname.endsWith("collectConsent"))
      return new Response('<input type="hidden" name="token" value="t">');
    if (pathname === "/copyConsent") return to("https://finance.yahoo.com/quote/AAPL?guccounter=1");
    if (!headers.cookie.includes("FORM=true")) return new Response("", { status: 401 });
    const result = [{ price: { longName: "Acme" } }];
    return pathname.endsWith("getcrumb")
      ? new Response("crumb")
      : Response.json({ quoteSummary: { result } });
  };
  expect(await asking(yahoo(), fetch)("profile")).toMatchObject({ value: { name: "Acme" } });
});

it("the SEC gets time for a company's facts, but not when it is silent altogether", async () => {
  await fakeClock();
  const slow = async (url) =>
    url.includes("tickers")
      ? Response.json({ 0: { cik_str: 1, ticker: "ACME" } })
      : after(20_000, Response.json({ facts: {} }));
  const statements = (fetch) => finish(asking(sec("Jo jo@example.com"), fetch)("statements"));
  expect(await statements(slow)).not.toHaveProperty("failure");
  expect((await statements(never)).failure.cause).toBe("no answer in 4.5 s");
});

it("a free EODHD key's want of fundamentals is no outage, and neither that nor a spent quota is asked twice", async () => {
  const paths = [];
  await standIn(({ pathname }, _, response) => {
    paths.push(pathname);
    response.writeHead(pathname.includes("fundamentals") ? 403 : 402).end("<html>No</html>");
  });
  const ask = asking(eodhd("key"));
  for (const symbol of ["ACME", "OTHER"])
    expect(await ask("statements", symbol)).not.toHaveProperty("failure");
  for (const symbol of ["ACME", "OTHER"])
    expect((await ask("prices", symbol)).failure.cause).toContain("daily quota");
  expect(paths).toHaveLength(2);
});

it.each([
  [45, 7],
  [2, 1],
])("Finnhub, which sends the latest 250 stories, gives the whole month at %d a day", async (perDay, most) => {
  const stories = Array.from({ length: 31 * perDay }, (_, index) => {
    const day = addDays(today, -Math.floor(index / perDay));
    return { day, datetime: Date.parse(day) / 1000, headline: `Story ${index}` };
  });
  let requests = 0;
  await standIn(({ searchParams: query }, _, response) => {
    requests++;
    const within = stories.filter(({ day }) => day >= query.get("from") && day <= query.get("to"));
    response.end(JSON.stringify(within.slice(0, 250)));
  });
  const query = { symbol: "ACME", asOf: today, http: createHttp().for() };
  expect(await finnhub("key").headlines(query)).toHaveLength(stories.length);
  expect(requests).toBe(most);
});
