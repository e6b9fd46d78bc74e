import { type Header, keyOf } from "./columns.js";
import type { Row } from "./rows.js";
import { badFile, quoted } from "./text.js";

const BUY =
  "buy|bought|bot|purchased?|(an)?kauf|achat|compra|acquisto|(aan)?koop|köpt?|kjøpt?|købt?|osto|kupno|买入|買入|買付?|매수";
const SELL =
  "sell|sold|sld|sale|verkauf|vente|venta|venda|vendita|verkoop|sälj|sålt|salg|solgt|myynti|sprzedaż|卖出|賣出|売却?|売付|매도";
const within = (words: string): RegExp => new RegExp(String.raw`(?<!\p{L})(${words})(?!\p{L})`, "iu");
const PURCHASE = within(BUY);
const SALE = within(SELL);
const SALE_ALONE = new RegExp(`^((market|limit|stop) )?(${SELL})( - .*| to (open|close))?$`, "iu");
/** The initials of a purchase and a sale, in those languages. */
const INITIALS = ["BS", "PS", "KV", "AV", "CV", "KS"];
/** Columns in which "sell" is advice. */
const OPINION =
  /note|comment|memo|remark|rating|recommend|consensus|analyst|signal|advice|opinion|view|plan|thesis/;

/** The first of a column's cells that records a sale, or -1. */
function saleAmong(cells: readonly string[], title: string, isName: boolean): number {
  if (OPINION.test(keyOf(title)) || cells.some((cell) => /^(hold|neutral)$/i.test(cell)))
    return cells.findIndex((cell) => /^sold$/i.test(cell));
  const letters = new Set(cells.filter(Boolean).map((cell) => cell.toUpperCase()));
  const [, initial] = INITIALS.find((pair) => [...pair].every((one) => letters.has(one))) ?? "";
  if (initial) return cells.findIndex((cell) => cell.toUpperCase() === initial);
  // Best Buy and Vente-Unique are companies.
  const isTrade = (words: RegExp) => (cell: string) =>
    words.test(cell) && (!isName || /\d|^\S+$|^you /i.test(cell));
  return cells.some(isTrade(PURCHASE))
    ? cells.findIndex(isTrade(SALE))
    : cells.findIndex((cell) => SALE_ALONE.test(cell) || /^closed$/i.test(cell));
}

/** Refuses a table in which any column, whatever its title, tells of sales: their shares would count as held. */
export function refuseSales({ cells: titles, columns, layout }: Header, rows: readonly Row[]): void {
  if (layout?.trades) return;
  for (const [at, title] of titles.entries()) {
    if (at === columns.ticker) continue;
    const cells = rows.map((row) => row.cells[at] ?? "");
    const sale = saleAmong(cells, title, at === columns.description);
    if (sale >= 0)
      throw badFile(
        `Line ${rows[sale]?.line}: It lists transactions, not positions: ${quoted(cells[sale] ?? "")} under ${quoted(title)} is a sale. Export your positions (holdings) from the broker instead.`,
      );
  }
}
