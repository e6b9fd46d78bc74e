import type { AnalysisSummary } from "../../domain/contracts/store.js";
import { formatMoney } from "../../domain/format.js";
import { parseTicker } from "../../domain/listing/symbols.js";
import { alteredNotice } from "../../memory/integrity.js";
import { type Cell, right } from "../../report/document.js";
import { drawTable } from "../../report/render/table.js";
import type { Flags } from "../flags.js";
import { hasColour, notify, print } from "../output.js";
import { withStore } from "../with-store.js";

const COLUMNS = ["Id", "As of", "Ticker", "Action", "Intent", "Conviction", right("Close"), "Made (UTC)", ""];
const TONES = { BUY: "good", HOLD: undefined, SELL: "bad" } as const;
const ORIGINS = { live: "", asOf: "made in hindsight", backtest: "backtest", demo: "demo" } as const;

function rowOf(one: AnalysisSummary): Cell[] {
  const notes = [ORIGINS[one.origin], one.status === "degraded" && "degraded"].filter(Boolean);
  return [
    one.id,
    one.asOf,
    one.symbol,
    { text: one.action, tone: TONES[one.action] },
    one.intent,
    one.conviction,
    formatMoney(one.close, one.currency),
    { text: one.createdAt.slice(0, 16).replace("T", " "), tone: "muted" },
    { text: notes.join(", "), tone: "muted" },
  ];
}

export async function action(
  ticker: string | undefined,
  { limit, json }: Flags & { limit: number },
): Promise<void> {
  const symbol = ticker === undefined ? undefined : parseTicker(ticker);
  await withStore(async (store) => {
    const altered: string[] = [];
    const found = await store.history({ symbol, limit: limit + 1, onAltered: (id) => altered.push(id) });
    if (altered.length) notify(alteredNotice(altered));
    const shown = found.slice(0, limit);
    if (!shown.length && altered.length) return;
    if (!shown.length) return notify(`No analysis${symbol ? ` of ${symbol}` : ""} is stored yet.`);
    // No width is given, because an id that wrapped could not be copied.
    print(
      json
        ? shown.map((one) => JSON.stringify(one)).join("\n")
        : drawTable(COLUMNS, shown.map(rowOf), { colour: hasColour() }),
    );
    if (found.length > limit) notify(`There are more than these ${limit}. Raise --limit to see older ones.`);
  });
}
