import { z } from "zod";
import type { Query, Source } from "../domain/contracts/source.js";
import { addDays, DAY_MS } from "../domain/dates.js";
import { lenient } from "../domain/lenient.js";
import { firstPressDay, recent } from "../domain/press/headlines.js";
import { mentionsOf, shortName } from "../domain/press/names.js";
import { ENGINE_VERSION } from "../domain/version.js";
import { parseShape, rowsOf, textField } from "./fields.js";

const source = "wikimedia";
/** Wikimedia's policy asks every client to say who it is. */
const COMMON = {
  headers: { "user-agent": `stock-council/${ENGINE_VERSION} (https://www.npmjs.com/package/stock-council)` },
  perMinute: 200,
};
const A_BUSINESS =
  /\b(company|corporation|conglomerate|multinational|bank|business|firm|manufacturer|\w*maker|retailer|chain|airline|insurer|operator|producer|provider|utility)\b/i;

const lookupSchema = z.object({
  query: z.object({
    redirects: rowsOf({ from: z.string(), to: z.string(), tofragment: lenient(z.string()) }).catch([]),
    pages: rowsOf({ title: z.string(), description: textField() }).catch([]),
  }),
});
const viewsSchema = z.object({
  items: rowsOf({ timestamp: z.string().regex(/^\d{10}$/), views: z.number() }),
});

/**
 * The article that the company's name leads to. It is looked up by title, never searched for, and must be
 * about a business and bear this one's name: a subsidiary's name often redirects to its parent.
 */
async function findArticle({ symbol, http }: Query, name: string): Promise<string | undefined> {
  const short = shortName(name);
  const titles = [...new Set([name, name.replace(/,|\.$/g, ""), ...(short.includes(" ") ? [short] : [])])];
  const parameters = new URLSearchParams({
    action: "query",
    titles: titles.join("|"),
    prop: "description",
    redirects: "1",
    format: "json",
    formatversion: "2",
  });
  const url = `https://en.wikipedia.org/w/api.php?${parameters}`;
  const { query } = parseShape(lookupSchema, await http.json({ url, freshForMs: 30 * DAY_MS, ...COMMON }));
  const mentionIn = mentionsOf({ symbol, name });
  const bearsName = (title: string): boolean =>
    shortName(title.replace(/ \(.*\)$/, "")) === short || mentionIn(title) === "certain";
  return titles
    .map((title) => query.redirects.find((redirect) => redirect.from === title) ?? { to: title })
    .filter((lead) => !("tofragment" in lead && lead.tofragment))
    .map((lead) => query.pages.find((page) => page.title === lead.to))
    .find((page) => page && A_BUSINESS.test(page.description ?? "") && bearsName(page.title))?.title;
}

/** Daily views of the company's article on English Wikipedia, as a measure of attention. It needs no key. */
export function wikimedia(): Source {
  return {
    name: source,
    async pageViews(query) {
      const name = (await query.profile())?.name;
      const article = name && (await findArticle(query, name));
      if (!article) return undefined;
      // A day's count is published on the next.
      const last = addDays(query.asOf, -1);
      const days = [firstPressDay(query.asOf), last].map((day) => day.replaceAll("-", "")).join("/");
      const page = encodeURIComponent(article.replaceAll(" ", "_"));
      const reply = await query.http.json({
        url: `https://wikimedia.org/api/rest_v1/metrics/pageviews/per-article/en.wikipedia/all-access/user/${page}/daily/${days}`,
        freshForMs: DAY_MS / 4,
        ...COMMON,
      });
      if (reply === undefined) return undefined;
      const views = parseShape(viewsSchema, reply).items.map(({ timestamp, views }) => ({
        source,
        date: timestamp.replace(/^(\d{4})(\d\d)(\d\d)\d\d$/, "$1-$2-$3"),
        views,
      }));
      return recent(views, last).reverse();
    },
  };
}
