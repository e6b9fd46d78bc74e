import { chartOf, newsOf, seriesOf, summaryOf } from "./company.js";

const CRUMB = "bench";
const PENCE = 1400;

/** Cookie and crumb: the two requests that a process makes once. */
export const isHandshake = ({ hostname, pathname }: URL): boolean =>
  hostname === "finance.yahoo.com" || pathname.endsWith("/getcrumb");

const json = (body: string | Buffer, status = 200): Response =>
  new Response(body, { status, headers: { "content-type": "application/json" } });
const wrapped = (name: string, result: unknown): string =>
  JSON.stringify({ [name]: { result, error: null } });

/**
 * Yahoo's endpoints, on which every symbol is a company quoted in pence. Its peers are its own, and are quoted
 * in euros, which costs the longest chain of requests. Large bodies are built once, to keep this side cheap.
 */
export function yahooStandIn(peers: number): (url: URL) => Response {
  const bodies = new Map<string, Buffer>();
  const once = (key: string, make: () => string): Response => {
    const body = bodies.get(key) ?? Buffer.from(make());
    bodies.set(key, body);
    return json(body);
  };

  return ({ hostname, pathname, searchParams: query }) => {
    const symbol = decodeURIComponent(pathname.split("/").at(-1) ?? "");
    if (hostname === "finance.yahoo.com") {
      return new Response("", { headers: { "set-cookie": "A3=bench; Domain=.yahoo.com; Path=/" } });
    }
    if (symbol === "getcrumb") return new Response(CRUMB);
    if (pathname.includes("/chart/")) {
      const [level, currency, kind] = symbol.endsWith("=X")
        ? [1.25, "USD", "CURRENCY"]
        : symbol.startsWith("^")
          ? [8000, "GBP", "INDEX"]
          : [PENCE, "GBp", "EQUITY"];
      const sessions = kind === "CURRENCY" ? 290 : 2600;
      return once(kind, () => wrapped("chart", [chartOf(sessions, level, currency, kind)]));
    }
    if (pathname.includes("/quoteSummary/")) {
      if (query.get("crumb") !== CRUMB) return json("{}", 401);
      const summary = symbol.endsWith(".PA") ? summaryOf(symbol, "EUR", 14) : summaryOf(symbol, "GBp", PENCE);
      return json(wrapped("quoteSummary", [summary]));
    }
    if (pathname.includes("/timeseries/")) {
      const types = query.get("type") ?? "";
      return once(types, () => wrapped("timeseries", types.split(",").map(seriesOf)));
    }
    if (pathname.includes("/recommendationsbysymbol/")) {
      const recommendedSymbols = Array.from({ length: peers }, (_, at) => ({
        symbol: `${symbol.split(".")[0]}P${at}.PA`,
        score: 0.2,
      }));
      return json(wrapped("finance", [{ symbol, recommendedSymbols }]));
    }
    if (symbol === "search") return json(JSON.stringify({ quotes: [], news: newsOf(query.get("q") ?? "") }));
    return json("{}", 404);
  };
}
