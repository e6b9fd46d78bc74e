import { addDays } from "../dates.js";
import type { Bar } from "../snapshot/prices.js";

type Row = [
  /** Without the dot; empty for the United States. */
  suffix: string,
  name: string,
  /** In English, as Yahoo's profiles spell it. */
  country: string,
  /** The major unit. */
  currency: string,
  timezone: string,
  /** Shares in one lot; null where each listing has its own. */
  boardLot: number | null,
  /** The local benchmark's symbol. */
  index: string,
  /** A fraction of a purchase, before any exemption. */
  purchaseTax: number,
  /** The home language, in BCP 47. */
  language: string,
];

// biome-ignore format: one exchange to a line
const ROWS: readonly Row[] = [
  ["", "US exchanges", "United States", "USD", "America/New_York", 1, "^GSPC", 0, "en-US"],
  ["TO", "Toronto Stock Exchange", "Canada", "CAD", "America/Toronto", 100, "^GSPTSE", 0, "en-CA"],
  ["V", "TSX Venture Exchange", "Canada", "CAD", "America/Toronto", 100, "^GSPTSE", 0, "en-CA"],
  ["MX", "Mexican Stock Exchange", "Mexico", "MXN", "America/Mexico_City", 1, "^MXX", 0, "es-MX"],
  ["SA", "B3 São Paulo", "Brazil", "BRL", "America/Sao_Paulo", 100, "^BVSP", 0, "pt-BR"],
  ["L", "London Stock Exchange", "United Kingdom", "GBP", "Europe/London", 1, "^FTSE", 0.005, "en-GB"],
  ["IR", "Euronext Dublin", "Ireland", "EUR", "Europe/Dublin", 1, "^ISEQ", 0.01, "en-IE"],
  ["DE", "Xetra", "Germany", "EUR", "Europe/Berlin", 1, "^GDAXI", 0, "de-DE"],
  ["F", "Frankfurt Stock Exchange", "Germany", "EUR", "Europe/Berlin", 1, "^GDAXI", 0, "de-DE"],
  ["PA", "Euronext Paris", "France", "EUR", "Europe/Paris", 1, "^FCHI", 0.004, "fr-FR"],
  ["AS", "Euronext Amsterdam", "Netherlands", "EUR", "Europe/Amsterdam", 1, "^AEX", 0, "nl-NL"],
  ["BR", "Euronext Brussels", "Belgium", "EUR", "Europe/Brussels", 1, "^BFX", 0.0035, "nl-BE"],
  ["LS", "Euronext Lisbon", "Portugal", "EUR", "Europe/Lisbon", 1, "PSI20.LS", 0, "pt-PT"],
  ["MI", "Borsa Italiana", "Italy", "EUR", "Europe/Rome", 1, "FTSEMIB.MI", 0.002, "it-IT"],
  ["MC", "Madrid Stock Exchange", "Spain", "EUR", "Europe/Madrid", 1, "^IBEX", 0.002, "es-ES"],
  ["SW", "SIX Swiss Exchange", "Switzerland", "CHF", "Europe/Zurich", 1, "^SSMI", 0.00075, "de-CH"],
  ["VI", "Vienna Stock Exchange", "Austria", "EUR", "Europe/Vienna", 1, "^ATX", 0, "de-AT"],
  ["ST", "Nasdaq Stockholm", "Sweden", "SEK", "Europe/Stockholm", 1, "^OMX", 0, "sv-SE"],
  ["OL", "Oslo Børs", "Norway", "NOK", "Europe/Oslo", 1, "OSEBX.OL", 0, "no-NO"],
  ["CO", "Nasdaq Copenhagen", "Denmark", "DKK", "Europe/Copenhagen", 1, "^OMXC25", 0, "da-DK"],
  ["HE", "Nasdaq Helsinki", "Finland", "EUR", "Europe/Helsinki", 1, "^OMXH25", 0, "fi-FI"],
  // Yahoo has almost no history of the WIG20 itself, so a fund that tracks it stands in.
  ["WA", "Warsaw Stock Exchange", "Poland", "PLN", "Europe/Warsaw", 1, "ETFBW20TR.WA", 0, "pl-PL"],
  ["AT", "Athens Stock Exchange", "Greece", "EUR", "Europe/Athens", 1, "GD.AT", 0, "el-GR"],
  ["IS", "Borsa Istanbul", "Turkey", "TRY", "Europe/Istanbul", 1, "XU100.IS", 0, "tr-TR"],
  ["TA", "Tel Aviv Stock Exchange", "Israel", "ILS", "Asia/Jerusalem", 1, "^TA125.TA", 0, "he-IL"],
  ["SR", "Saudi Exchange", "Saudi Arabia", "SAR", "Asia/Riyadh", 1, "^TASI.SR", 0, "ar-SA"],
  ["JO", "Johannesburg Stock Exchange", "South Africa", "ZAR", "Africa/Johannesburg", 1, "^J203.JO", 0.0025, "en-ZA"],
  ["T", "Tokyo Stock Exchange", "Japan", "JPY", "Asia/Tokyo", 100, "^N225", 0, "ja-JP"],
  ["HK", "Hong Kong Stock Exchange", "Hong Kong", "HKD", "Asia/Hong_Kong", null, "^HSI", 0.001, "zh-HK"],
  ["SS", "Shanghai Stock Exchange", "China", "CNY", "Asia/Shanghai", 100, "000001.SS", 0, "zh-CN"],
  ["SZ", "Shenzhen Stock Exchange", "China", "CNY", "Asia/Shanghai", 100, "399001.SZ", 0, "zh-CN"],
  ["TW", "Taiwan Stock Exchange", "Taiwan", "TWD", "Asia/Taipei", 1000, "^TWII", 0, "zh-TW"],
  ["TWO", "Taipei Exchange", "Taiwan", "TWD", "Asia/Taipei", 1000, "^TWII", 0, "zh-TW"],
  ["KS", "Korea Exchange", "South Korea", "KRW", "Asia/Seoul", 1, "^KS11", 0, "ko-KR"],
  ["KQ", "KOSDAQ", "South Korea", "KRW", "Asia/Seoul", 1, "^KQ11", 0, "ko-KR"],
  ["NS", "National Stock Exchange of India", "India", "INR", "Asia/Kolkata", 1, "^NSEI", 0.00115, "en-IN"],
  ["BO", "BSE Mumbai", "India", "INR", "Asia/Kolkata", 1, "^BSESN", 0.00115, "en-IN"],
  ["SI", "Singapore Exchange", "Singapore", "SGD", "Asia/Singapore", 100, "^STI", 0, "en-SG"],
  ["KL", "Bursa Malaysia", "Malaysia", "MYR", "Asia/Kuala_Lumpur", 100, "^KLSE", 0.001, "en-MY"],
  ["BK", "Stock Exchange of Thailand", "Thailand", "THB", "Asia/Bangkok", 100, "^SET.BK", 0, "th-TH"],
  ["JK", "Indonesia Stock Exchange", "Indonesia", "IDR", "Asia/Jakarta", 100, "^JKSE", 0, "id-ID"],
  ["AX", "Australian Securities Exchange", "Australia", "AUD", "Australia/Sydney", 1, "^AXJO", 0, "en-AU"],
  ["NZ", "New Zealand Exchange", "New Zealand", "NZD", "Pacific/Auckland", 1, "^NZ50", 0, "en-NZ"],
];

/** Where less than a lot can be traded too. */
const ODD_LOTS = new Set(["TO", "V", "SA", "TW", "TWO"]);

function exchangeIn([
  suffix,
  name,
  country,
  currency,
  timezone,
  boardLot,
  index,
  purchaseTax,
  language,
]: Row) {
  const derived = { countryCode: language.slice(-2), oddLots: ODD_LOTS.has(suffix) };
  return { suffix, name, country, currency, timezone, boardLot, index, purchaseTax, language, ...derived };
}

/** A listing venue, as Yahoo's suffix names it. A source's own currency and zone outrank these. */
type Exchange = ReturnType<typeof exchangeIn>;

/** Every exchange that the project knows, by suffix. */
export const EXCHANGES: ReadonlyMap<string, Exchange> = new Map(ROWS.map((row) => [row[0], exchangeIn(row)]));

/** The exchange of a symbol in Yahoo's spelling; undefined for an unknown suffix. */
export function exchangeOf(symbol: string): Exchange | undefined {
  const dot = symbol.lastIndexOf(".");
  return EXCHANGES.get(dot < 0 ? "" : symbol.slice(dot + 1));
}

/** Where Yahoo's session ends before the last trade: the local hour of that. São Paulo's is that of the northern winter. */
const LAST_TRADES: Readonly<Record<string, number>> = { KS: 15.5, KQ: 15.5, SA: 18, SR: 15 + 20 / 60 };

/** Seconds after local midnight until which a share or an index can trade, whatever its source says; else 0. */
export function lastTradeOf(symbol: string): number {
  const found = Object.entries(LAST_TRADES).find(
    ([suffix]) => symbol.endsWith(`.${suffix}`) || symbol === EXCHANGES.get(suffix)?.index,
  );
  return Math.round((found?.[1] ?? 0) * 3600);
}

/**
 * Singapore cuts a share's lot at a quarterly review, once its price has stayed over 10 or 100 for six months.
 * A year covers the review and its notice. In doubt the lot is the larger, which is a multiple of the smaller.
 */
function singaporeLot(bars: readonly Bar[]): number {
  const today = bars.at(-1)?.date ?? "";
  if (today < "2026-10-05") return 100;
  const from = addDays(today, -365);
  const first = bars.findLastIndex(({ date }) => date <= from);
  const lowest = first < 0 ? 0 : Math.min(...bars.slice(first).map(({ close }) => close));
  return lowest > 100 ? 1 : lowest > 10 ? 10 : 100;
}

/** Shares in one lot; null where it varies or the exchange is unknown. Shanghai's STAR market starts at 200. */
export function boardLotOf(symbol: string, bars: readonly Bar[] = []): number | null {
  if (symbol.endsWith(".SI")) return singaporeLot(bars);
  return /^68[89]\d{3}\.SS$/.test(symbol) ? 200 : (exchangeOf(symbol)?.boardLot ?? null);
}
