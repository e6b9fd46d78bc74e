import { z } from "zod";
import type { Query, Source } from "../domain/contracts/source.js";
import { addDays, HOUR_MS } from "../domain/dates.js";
import { exchangeOf } from "../domain/listing/exchanges.js";
import { firstPressDay, recent } from "../domain/press/headlines.js";
import { searchName } from "../domain/press/names.js";
import type { Headline } from "../domain/snapshot/press.js";
import { dayField, parseShape, rowsOf, textField } from "./fields.js";

const source = "google-news";
/** The newest headlines kept from each edition, of about 100. */
const KEPT = 30;

type Edition = Record<"hl" | "gl" | "ceid", string>;

const ENGLISH: Edition = { hl: "en-US", gl: "US", ceid: "US:en" };
/** The editions whose codes are not simply the language and the country. */
const IRREGULAR: Readonly<Record<string, Edition>> = {
  BR: { hl: "pt-BR", gl: "BR", ceid: "BR:pt-419" },
  CN: { hl: "zh-CN", gl: "CN", ceid: "CN:zh-Hans" },
  HK: { hl: "zh-HK", gl: "HK", ceid: "HK:zh-Hant" },
  MX: { hl: "es-419", gl: "MX", ceid: "MX:es-419" },
  PT: { hl: "pt-PT", gl: "PT", ceid: "PT:pt-150" },
  TW: { hl: "zh-TW", gl: "TW", ceid: "TW:zh-Hant" },
};

const items = rowsOf({
  title: textField().nonoptional(),
  pubDate: dayField.nonoptional(),
  source: textField(80),
});
const feedSchema = z.object({ rss: z.object({ channel: z.object({ item: items.catch([]) }) }) });

function editionsOf(symbol: string): Edition[] {
  const exchange = exchangeOf(symbol);
  if (!exchange) return [ENGLISH];
  const { countryCode: gl, language } = exchange;
  const hl = new Intl.Locale(language).language;
  if (hl === "en") return [{ hl: language, gl, ceid: `${gl}:en` }];
  return [IRREGULAR[gl] ?? { hl, gl, ceid: `${gl}:${hl}` }, ENGLISH];
}

async function parseFeed(xml: string | undefined): Promise<z.output<typeof items>> {
  const { XMLParser } = await import("fast-xml-parser");
  // A feed declares no entities of its own, so a document that does is not one.
  const isFeed = xml?.includes("<rss") && xml.includes("</rss>") && !xml.includes("<!DOCTYPE");
  const parser = new XMLParser({
    parseTagValue: false,
    htmlEntities: true,
    stopNodes: ["*.description"],
    isArray: (tag) => tag === "item",
  });
  return parseShape(feedSchema, xml && isFeed ? parser.parse(xml) : undefined).rss.channel.item;
}

async function search({ asOf, http }: Query, name: string, edition: Edition): Promise<Headline[]> {
  const q = `"${name}" after:${addDays(firstPressDay(asOf), -1)} before:${addDays(asOf, 1)}`;
  const xml = await http.text({
    url: `https://news.google.com/rss/search?${new URLSearchParams({ q, ...edition })}`,
    freshForMs: HOUR_MS,
    perMinute: 120,
  });
  const headlines = (await parseFeed(xml)).map(({ title, pubDate: date, source: publisher }) => {
    const credit = ` - ${publisher}`;
    const bare = title.endsWith(credit) ? title.slice(0, -credit.length) : title;
    return { source, date, title: bare, publisher, foundByName: true };
  });
  return recent(headlines, asOf).slice(0, KEPT);
}

/** Google News, searched by the company's name in its home language and in English. It needs no key. */
export function googleNews(): Source {
  return {
    name: source,
    async headlines(query) {
      const name = (await query.profile())?.name;
      if (!name) return undefined;
      const editions = editionsOf(query.symbol);
      return (await Promise.all(editions.map((edition) => search(query, searchName(name), edition)))).flat();
    },
  };
}
