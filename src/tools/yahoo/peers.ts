import { issuerKey } from "../../domain/company/issuer.js";
import type { Http, Query } from "../../domain/contracts/source.js";
import { DAY_MS } from "../../domain/dates.js";
import { majorUnit } from "../../domain/listing/money.js";
import { getInSession, QUERY_1, remembered } from "./client.js";
import { SCREENER_PAGE, screenedIn } from "./lists.js";
import { quoteSummaryOf } from "./summary.js";

const MOST_PAGES = 4;
const PEERS = 5;
/** The industry's largest is everyone's yardstick, so it is taken first when within this factor in size. */
const NEAR_LEADER = 3;
/** One market, without its over-the-counter lines. */
const US_EXCHANGES = ["NYQ", "NMS", "NGM", "NCM", "ASE"];
/** Yahoo parts a country's large banks between these two. */
const BANKS = ["Banks—Diversified", "Banks—Regional"];
/** A line that trades less of its company's value in a day is a second listing or a preferred share. */
const THIN_TURNOVER = 2e-5;

interface Listed {
  symbol: string;
  issuer: string;
  currency: string | undefined;
  marketValue: number;
  /** A day's trading, as a share of the market value. */
  turnover: number | undefined;
}

const anyOf = (field: string, values: readonly string[]) => {
  const operands = values.map((value) => ({ operator: "EQ", operands: [field, value] }));
  return operands.length > 1 ? { operator: "OR", operands } : operands[0];
};

/** Listings from the largest down, and whether smaller ones follow. */
function pageOf(http: Http, exchanges: string[], industries: string[], page: number) {
  return remembered(http, `industry ${industries} ${exchanges} ${page}`, DAY_MS, async (shared) => {
    const body = {
      size: SCREENER_PAGE,
      offset: page * SCREENER_PAGE,
      sortField: "intradaymarketcap",
      sortType: "DESC",
      quoteType: "EQUITY",
      query: { operator: "AND", operands: [anyOf("exchange", exchanges), anyOf("industry", industries)] },
    };
    const reply = await getInSession(shared, `${QUERY_1}/v1/finance/screener`, { formatted: "false" }, body);
    const quotes = screenedIn(reply);
    const listed = quotes.flatMap(({ symbol, marketCap: marketValue = 0, ...quote }): Listed[] => {
      const { currency, divisor = 1 } = quote.currency ? majorUnit(quote.currency) : {};
      const { regularMarketPrice: price, averageDailyVolume3Month: volume } = quote;
      const turnover = price && volume !== undefined ? (price * volume) / divisor / marketValue : undefined;
      const issuer = issuerKey(quote.longName ?? quote.shortName ?? symbol);
      return marketValue > 0 ? [{ symbol, issuer, currency, marketValue, turnover }] : [];
    });
    return { listed, more: quotes.length >= SCREENER_PAGE };
  });
}

/** The companies of its industry and market that are nearest to it in size, each by its most traded listing. */
export async function findPeers(query: Query): Promise<string[] | undefined> {
  const { symbol, http } = query;
  const { profile, metrics, exchange } = await quoteSummaryOf(query);
  const industry = profile?.industry?.replace(" - ", "—");
  if (!profile || !industry || !exchange) return undefined;
  const exchanges = symbol.includes(".") ? [exchange] : US_EXCHANGES;
  const industries = BANKS.includes(industry) ? BANKS : [industry];
  const own = metrics?.marketValue;
  const all: Listed[] = [];
  for (let page = 0; page < MOST_PAGES; page++) {
    const { listed, more } = await pageOf(http, exchanges, industries, page);
    all.push(...listed);
    if (!more || !own || listed.some(({ marketValue }) => marketValue < own)) break;
  }
  const issuers = new Map<string, Listed>();
  for (const one of all) {
    const kept = issuers.get(one.issuer);
    if (!kept || (one.turnover ?? 0) > (kept.turnover ?? 0)) issuers.set(one.issuer, one);
  }
  const itself = all.find((one) => one.symbol === symbol);
  for (const issuer of [issuerKey(profile.name), itself?.issuer]) issuers.delete(issuer ?? "");
  const size = own ?? itself?.marketValue ?? all[all.length >> 1]?.marketValue ?? 1;
  const isThin = ({ turnover = 1 }: Listed): number => Number(turnover < THIN_TURNOVER);
  const distance = ({ marketValue }: Listed): number => Math.abs(Math.log(marketValue / size));
  const others = [...issuers.values()].filter(
    ({ currency }) => !currency || !profile.currency || currency === profile.currency,
  );
  const largest = Math.max(...others.map(({ marketValue }) => marketValue));
  const leads = (one: Listed): number =>
    Number(one.marketValue === largest && distance(one) <= Math.log(NEAR_LEADER));
  return others
    .sort((a, b) => isThin(a) - isThin(b) || leads(b) - leads(a) || distance(a) - distance(b))
    .slice(0, PEERS)
    .map((one) => one.symbol);
}
