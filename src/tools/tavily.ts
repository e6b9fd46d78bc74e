import { z } from "zod";
import type { Query, Source } from "../domain/contracts/source.js";
import { addDays, HOUR_MS } from "../domain/dates.js";
import { lenient } from "../domain/lenient.js";
import { firstPressDay, recent } from "../domain/press/headlines.js";
import { searchName } from "../domain/press/names.js";
import { plainText } from "../domain/text.js";
import { dayField, parseShape, rowsOf, textField } from "./fields.js";

const source = "tavily";
const VENUES: Readonly<Record<string, string>> = { "reddit.com": "Reddit", "x.com": "X", "twitter.com": "X" };

const replySchema = z.object({
  results: rowsOf({
    title: textField().nonoptional(),
    content: textField(),
    url: lenient(z.url()),
    published_date: dayField.nonoptional(),
  }),
});

async function search(key: string, { symbol, asOf, http, profile }: Query, options: object) {
  const name = (await profile())?.name;
  const reply = await http.json({
    url: "https://api.tavily.com/search",
    headers: { authorization: `Bearer ${key}` },
    body: {
      query: `${name ? `${searchName(plainText(name, 200))} (${symbol})` : symbol} stock`,
      search_depth: "basic",
      max_results: 20,
      start_date: firstPressDay(asOf),
      end_date: addDays(asOf, 1),
      ...options,
    },
    freshForMs: HOUR_MS,
    perMinute: 100,
  });
  // Tavily's date filter lets undated pages through, so the dates are checked again.
  const { results } = parseShape(replySchema, reply);
  const dated = results.map(({ url, published_date: date, ...page }) => ({
    ...page,
    date,
    host: url && new URL(url).hostname,
  }));
  return recent(dated, asOf);
}

/**
 * Tavily's web search: headlines, and posts on Reddit and X. Each of the two costs one credit. It is called directly,
 * since `@langchain/tavily` has no timeout or abort and prints errors on stdout, which would corrupt `--json` and MCP.
 */
export function tavily(key: string): Source {
  return {
    name: source,
    async headlines(query) {
      const pages = await search(key, query, { topic: "news" });
      return pages.map(({ date, title, content, host }) => ({
        source,
        date,
        title,
        publisher: host?.replace(/^www\./, ""),
        summary: content,
      }));
    },
    async posts(query) {
      const pages = await search(key, query, {
        topic: "general",
        include_domains: Object.keys(VENUES),
        include_published_date: true,
        filter_by_published_date: true,
      });
      return pages.flatMap(({ date, title, content, host }) => {
        const venue = VENUES[host?.split(".").slice(-2).join(".") ?? ""];
        // A page on X is titled with its author; a Reddit thread's title is its point.
        const text = venue === "X" ? (content ?? title) : title;
        return venue ? [{ source, date, venue, text, fromSearch: true }] : [];
      });
    },
  };
}
