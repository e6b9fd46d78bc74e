import { z } from "zod";
import type { Source } from "../domain/contracts/source.js";
import { dayOf } from "../domain/dates.js";
import { lenient } from "../domain/lenient.js";
import { isUsShare } from "../domain/listing/symbols.js";
import { recent } from "../domain/press/headlines.js";
import type { Post } from "../domain/snapshot/press.js";
import { parseShape, rowsOf, sectionOf, textField } from "./fields.js";

const source = "stocktwits";
const STANCES = { Bullish: "bullish", Bearish: "bearish" } as const;
const ENTITIES: Readonly<Record<string, string>> = { amp: "&", lt: "<", gt: ">", quot: '"', "#39": "'" };

const messages = rowsOf({
  body: textField().nonoptional(),
  created_at: z.iso.datetime({ offset: true }),
  entities: sectionOf({ sentiment: sectionOf({ basic: lenient(z.enum(["Bullish", "Bearish"])) }) }),
});

function toPost({ body, created_at: time, entities }: z.output<typeof messages>[number]): Post {
  const text = body.replace(/&(amp|lt|gt|quot|#39);/g, (entity, name: string) => ENTITIES[name] ?? entity);
  const stance = entities.sentiment.basic && STANCES[entities.sentiment.basic];
  return { source, date: dayOf(Date.parse(time)), time, venue: "StockTwits", text, stance };
}

/** The latest 30 posts in a US listing's stream on StockTwits. It needs no key. */
export function stocktwits(): Source {
  return {
    name: source,
    async posts({ symbol, asOf, http }) {
      // Without its suffix, another country's symbol may be a different US security.
      if (!isUsShare(symbol)) return undefined;
      // Only the latest page is read, which says nothing of how busy the stream was on a past day.
      if (asOf < dayOf(Date.now())) return undefined;
      const reply = await http.json({
        url: `https://api.stocktwits.com/api/2/streams/symbol/${symbol.replace("-", ".")}.json`,
        freshForMs: 15 * 60_000,
        perMinute: 60,
      });
      if (reply === undefined) return undefined;
      return recent(parseShape(z.object({ messages }), reply).messages.map(toPost), asOf);
    },
  };
}
