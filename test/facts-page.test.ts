import { expect, it } from "vitest";
import { FUNDAMENTALS } from "../src/domain/catalogue/company.js";
import { PEERS, YEARS } from "../src/domain/catalogue/comparisons.js";
import { INSIDERS, MACRO, OPTION_CHAIN, SHORT_INTEREST } from "../src/domain/catalogue/extras.js";
import { FORECAST, MARKET, TRADING } from "../src/domain/catalogue/market.js";
import { MEMORY } from "../src/domain/catalogue/memory.js";
import { POSITION } from "../src/domain/catalogue/position.js";
import { COMPANY, NEWS, SENTIMENT } from "../src/domain/catalogue/press.js";
import { READING } from "../src/domain/catalogue/reading.js";
import { SCHOOL_FACTS } from "../src/domain/catalogue/schools.js";
import { SWING } from "../src/domain/catalogue/swing.js";
import { VALUATION } from "../src/domain/catalogue/valuation.js";
import { anAnalysis } from "./support/analysis.js";

const SECTIONS = [
  ["Company", COMPANY, "From the profile at Yahoo, SEC EDGAR or EODHD."],
  ["Market", MARKET, "From daily bars at Yahoo or EODHD, and Yahoo's quote."],
  ["Forecast", FORECAST, "The [price bands](evaluation.md#price-bands)."],
  [
    "Fundamentals",
    FUNDAMENTALS,
    "From statements at Yahoo, SEC EDGAR or EODHD, and twelve-month totals at Yahoo, Finnhub or EODHD. Each fact comes from the most recent period that has all of its inputs.",
  ],
  [
    "Financial years",
    YEARS,
    "From the same statements, in their own currency. `N` is 1 for the latest year, and up to 4.",
  ],
  ["Peers", PEERS, "From the [peers'](data.md#peers) totals as reported, one-off gains included."],
  ["Valuation", VALUATION, "From the statements and the [assumptions](valuation.md#assumptions)."],
  ["Sentiment", SENTIMENT, "From Yahoo, EODHD, StockTwits, Tavily and Wikimedia."],
  ["News", NEWS, "From Yahoo, Finnhub, Tavily, Google News and SEC EDGAR."],
  ["Reading", READING, "From SEC EDGAR, and [your documents and note](seats.md#your-documents-and-note)."],
  ["Levels, costs and the account", TRADING, "From the bars, your portfolio and the [policy](sizing.md)."],
  [
    "Position",
    POSITION,
    "From your portfolio and our [earlier orders](sizing.md#exits), restated for splits.",
  ],
  ["Memory", MEMORY, "From your [store](memory.md#recall)."],
  ["Schools", SCHOOL_FACTS, "Only a run with [schools](seats.md#schools-of-investors) has these."],
  [
    "More analysts",
    { ...MACRO, ...OPTION_CHAIN, ...INSIDERS, ...SHORT_INTEREST },
    "From Yahoo, Finnhub or EODHD, when [their analyst](seats.md#more-analysts) sits.",
  ],
  ["Swing", SWING, "Only the [swing strategy](books.md#swing) has these."],
];

/** Like facts are described together, mostly in one row: their prefix, their names, and what stands for their descriptions. */
const FAMILIES = [
  ["company", "country sector venue", "Where it is based, its sector, and its exchange"],
  ["market", "sma20 sma50 sma200", "Mean of the last 20, 50 or 200 closes"],
  ["market", "vsSma50 vsSma200", "Close / that average − 1"],
  ["market", "macd macdSignal", "12-session EMA − 26-session EMA, and its 9-session EMA"],
  ["market", "bollingerUpper bollingerLower", "20-day average ± 2 standard deviations"],
  ["market", "support resistance", "Lowest low and highest high of the last 60 sessions"],
  ["market", "return1m return3m return12m", "Change in the close over 1, 3 or 12 months"],
  ["market", "excess3m excess12m", "That return less the index's"],
  ["market", "turnover turnoverUsd", "Median of close × volume over 60 sessions, and the same in USD"],
  ["forecast", "p10.dN p50.dN p90.dN", "That percentile of the price N (30, 60, 90) days ahead"],
  ["fundamentals", "marketValue marketValueUsd", "Close × shares, and the same in USD"],
  ["fundamentals", "netIncome equity", "The common shareholders' part of net profit and of equity"],
  ["fundamentals", "pb ps", "Market value / positive equity, and / revenue"],
  [
    "fundamentals",
    "grossMargin operatingMargin netMargin",
    "Gross, operating or underlying profit / revenue",
  ],
  ["fundamentals", "roe roa", "Underlying profit / equity, and / assets"],
  [
    "fundamentals",
    "revenueGrowth epsGrowth bookGrowth dividendGrowth shareGrowth assetGrowth",
    "Against a year before: revenue, underlying EPS, book value a share, dividends a share (special ones included), the share count and assets",
  ],
  ["fundamentals", "debtToEquity netDebtToEbitda", "Given when equity or EBITDA is positive"],
  [
    "fundamentals",
    "currentRatio quickRatio",
    "Current assets / current liabilities, with and without inventory",
  ],
  ["fundamentals", "assetTurnover inventoryTurnover", "Revenue / assets, and cost of revenue / inventory"],
  [
    "fundamentals",
    "revenueTrend profitTrend",
    "Compound growth a year, over two or three years, and not from a trough",
  ],
  ["fundamentals", "revenueYearN netIncomeYearN", "As reported"],
  [
    "fundamentals",
    "netMarginYearN roeYearN roaYearN",
    "Underlying profit / revenue, closing equity or assets",
  ],
  [
    "fundamentals",
    "cashYearN debtYearN",
    "Cash with short-term investments, and borrowings without deposits",
  ],
  ["peers", "pe pb ps evToEbitda", "The peers' median"],
  ["peers", "operatingMargin roe revenueGrowth", "The peers' median"],
  ["peers", "companyN", "One peer's ticker, from the largest down"],
  ["peers", "nameN", "Its name"],
  ["peers", "peN pbN evToEbitdaN", "Its ratios"],
  ["peers", "roeN", "Its return on equity"],
  ["valuation", "low value high", "Value a share in the bear, base and bull cases"],
  ["valuation", "bearGrowth growth bullGrowth", "Early growth a year in each case"],
  [
    "valuation",
    "bearMargin margin bullMargin",
    "Underlying net margin in each case, without what net cash earns",
  ],
  ["valuation", "bearReturn return bullReturn", "Underlying return on equity in each case, before it fades"],
  ["valuation", "bearDiscount discount bullDiscount", "Discount to book value in each case"],
  [
    "valuation",
    "impliedGrowth impliedReturn",
    "The early growth or, in a value on book, the return on equity at which the base case comes to the close",
  ],
  [
    "valuation",
    "discountRate terminalGrowth riskFree",
    "The cost of equity, growth for ever and risk-free rate assumed",
  ],
  ["sentiment", "analysts buyRatings holdRatings sellRatings", "Analysts covering it, and their ratings"],
  ["sentiment", "targetMean targetLow targetHigh", "Brokers' targets"],
  [
    "sentiment",
    "posts bullishPosts bearishPosts",
    "Social posts in 30 days, and how their authors marked them",
  ],
  ["news", "headlineN filingN ratingN", "Headlines, filings and rating changes of the last 30 days"],
  ["news", "headlines upgrades downgrades", "Their number in 30 days, without duplicates"],
  ["news", "nextResults exDividend", "The next such days in the company's calendar"],
  [
    "reading",
    "regionN segmentN productN largestCustomer",
    "The largest shares of revenue, as the filing tags them",
  ],
  ["reading", "filingN documentN note", "A passage of a filing or of your document, and your note"],
  ["levels", "close pullback support", "The three entries, each on a valid tick"],
  ["costs", "purchase sale", "Half the spread + slippage + commission, and for a purchase its tax"],
  ["portfolio", "held sector country", "Capital held in this company, sector or country"],
  ["portfolio", "sectorUnknown countryUnknown", "Capital in holdings whose sector or country is unknown"],
  ["position", "stop target", "The portfolio's own, or else the order's as last renewed"],
  ["position", "high low", "The highest high and lowest low since the entry"],
  [
    "memory",
    "previous caseN",
    "This company's last decision and the nearest cases of others, with any outcomes",
  ],
  ["schools", "spendingToSales researchToSales", "Capital spending and research spending / revenue"],
  [
    "macro",
    "indexVsSma200 indexReturn3m",
    "The local index against its 200-day average, and its 91-day return",
  ],
  ["macro", "rate rateChange3m", "The US ten-year yield, and its change over 91 days"],
  ["options", "putCallVolume putCallOpenInterest", "Puts / calls, traded or open"],
  ["insiders", "buyers sellers", "Insiders who bought or sold in the open market in 180 days"],
  ["insiders", "bought sold", "The sum of those trades, when each has a price"],
].map(([prefix, names, meaning]) => ({ ids: names.split(" ").map((name) => `${prefix}.${name}`), meaning }));

const OPENING = `# Facts

A fact has an id, a label, a value, a unit, a date and the name of its source. Code computes every one; a seat
can only cite them. One that cannot be established is absent, never zero.

Money is in major units (pounds, not pence), and its unit is its currency's code: the listing's, unless the label
says otherwise. A fraction of 0.05 is 5%. An excerpt is text from outside. An id that ends in \`N\` stands for a
series, such as \`news.headline1\` and \`news.headline2\`.

<!-- Made from src/domain/catalogue. To update it: npx vitest run test/facts-page.test.ts --update -->
`;

const lettersOf = (text) => text.toLowerCase().replace(/[^a-z0-9]/g, "");

/** The label and the formula, without a label that only spells out the id. */
function meaningOf(id, [name, , formula, caveat]) {
  const label = caveat ? `${name}, ${caveat}` : name;
  return lettersOf(id).includes(lettersOf(label)) ? formula : `**${label}:** ${formula}`;
}

function rowsOf(catalogue) {
  return Object.entries(catalogue).flatMap(([id, spec]) => {
    const alone = { ids: [id], meaning: meaningOf(id, spec) };
    const { ids, meaning } = FAMILIES.find((family) => family.ids.includes(id)) ?? alone;
    return id === ids[0]
      ? [`| ${ids.map((one) => `\`${one}\``).join(", ")} | ${spec[1]} | ${meaning} |`]
      : [];
  });
}

it("docs/facts.md lists the catalogues as they are", async () => {
  const sections = SECTIONS.map(
    ([title, catalogue, source]) =>
      `## ${title}\n\n${source}\n\n| Id | Unit | Meaning |\n|---|---|---|\n${rowsOf(catalogue).join("\n")}\n`,
  );
  await expect([OPENING, ...sections].join("\n")).toMatchFileSnapshot("../docs/facts.md");
});

it("the facts that share a row exist, and have one unit", () => {
  const specs = Object.assign({}, ...SECTIONS.map(([, catalogue]) => catalogue));
  const unsound = ({ ids }) => ids.some((id) => !specs[id] || specs[id][1] !== specs[ids[0]][1]);
  expect(FAMILIES.filter(unsound)).toEqual([]);
});

it("an analysis has no fact that the page leaves out", async () => {
  const listed = SECTIONS.flatMap(([, catalogue]) => Object.keys(catalogue));
  const portfolio = { holdings: [{ ticker: "HALCYON.AX", shares: 100 }], cash: { USD: 9000 } };
  const ids = Object.keys((await anAnalysis("KESTREL.L", { portfolio }, { analysts: "all" })).facts);
  expect(ids.length).toBeGreaterThan(80);
  expect(ids.filter((id) => !listed.includes(id) && !listed.includes(id.replace(/\d+$/, "N")))).toEqual([]);
});
