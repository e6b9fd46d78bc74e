import type { Kind } from "../../domain/company/kind.js";
import type { Regime } from "../../domain/market/forecast.js";
import type { Member } from "../../domain/panel/member.js";

/** Companies whose debt is a choice and whose cash flow is their own, unlike a financial company's. */
const OPERATING: Kind[] = ["general", "cyclical", "property"];
const LENDERS: Kind[] = ["bank", "lender"];
const FINANCIAL: Kind[] = [...LENDERS, "insurer", "broker"];

/** The states of the local index in which `regime` seats a school. One that is not listed always sits. */
export const REGIMES: Readonly<Record<string, readonly Regime[]>> = {
  value: ["rising and volatile", "falling and calm", "falling and volatile"],
  quality: ["rising and calm", "rising and volatile", "falling and calm"],
  growth: ["rising and calm", "rising and volatile"],
  macro: ["rising and volatile", "falling and calm", "falling and volatile"],
  quant: ["rising and calm", "rising and volatile"],
};

/** To add a member, add a row. A philosophy is our summary, and a test with no `source` behind it is ours. */
// biome-ignore format: a table
export const MEMBERS: readonly Member[] = [
  {
    name: "graham", school: "value", title: "Benjamin Graham", source: "The Intelligent Investor, chapters 14 and 15", kinds: OPERATING,
    philosophy: "Buy a sound, steadily profitable company only at a price that leaves a margin of safety.",
    tests: [
      { fact: "schools.meanPe", max: 15, must: true }, { fact: "schools.peTimesPb", max: 22.5, must: true },
      { fact: "fundamentals.currentRatio", min: 2 }, { fact: "schools.spareWorkingCapital", min: 0 },
      { fact: "schools.lossYears", max: 0 }, { fact: "schools.dividendYears", min: 1 },
      // A third in ten years, and a price of two thirds of the net current assets.
      { fact: "fundamentals.profitTrend", min: 0.029 }, { fact: "schools.netCurrentAssets", min: 1.5 },
    ],
  },
  {
    name: "greenblatt", school: "value", title: "Joel Greenblatt", source: "The Little Book That Beats the Market", kinds: ["general", "cyclical"],
    philosophy: "Rank companies by what they earn on their price and on their capital, and buy the best on both.",
    tests: [
      { fact: "schools.ebitYield", min: 0.08, ranked: true, styled: true },
      { fact: "schools.returnOnTangibleCapital", min: 0.25, ranked: true, styled: true },
    ],
  },
  {
    name: "burry", school: "value", title: "Michael Burry", source: "his articles for MSN Money", kinds: OPERATING,
    philosophy: "Buy unloved cash flow cheaply, with little debt, close to where the price has found a floor.",
    tests: [
      { fact: "fundamentals.evToEbitda", max: 10, must: true, styled: true }, { fact: "fundamentals.fcfYield", min: 0.06, styled: true },
      { fact: "schools.debtToCapital", max: 0.33, styled: true }, { fact: "schools.fromLow", max: 0.15 },
    ],
  },
  {
    name: "pabrai", school: "value", title: "Mohnish Pabrai", source: "The Dhandho Investor",
    philosophy: "Bet seldom, on a simple business at half its worth, where being wrong costs little.",
    tests: [
      { fact: "valuation.upside", min: 1, must: true }, { fact: "valuation.low", min: "market.close", styled: true },
      { fact: "schools.earningsYield", min: 0.08, styled: true }, { fact: "schools.lossYears", max: 0, styled: true },
      { fact: "schools.debtToCapital", max: 0.25, kinds: OPERATING, styled: true },
      { fact: "fundamentals.pb", max: 1, kinds: [...FINANCIAL, "holding"], styled: true },
    ],
  },
  {
    name: "buffett", school: "quality", title: "Warren Buffett", source: "his letters, and Buffettology by Mary Buffett and David Clark",
    philosophy: "Own a business that earns high returns year after year with little debt, bought at a sensible price.",
    tests: [
      { fact: "fundamentals.roe", min: 0.15, must: true }, { fact: "schools.lowestRoe", min: 0.15 },
      { fact: "schools.earningsYield", min: "valuation.riskFree", must: true }, { fact: "schools.lossYears", max: 0, must: true },
      { fact: "schools.debtYears", max: 2, kinds: OPERATING }, { fact: "fundamentals.freeCashFlow", min: 0, kinds: OPERATING },
      { fact: "schools.ownerEarnings", min: 0, kinds: OPERATING }, { fact: "fundamentals.roa", min: 0.01, kinds: LENDERS },
    ],
  },
  {
    name: "munger", school: "quality", title: "Charlie Munger", kinds: OPERATING,
    philosophy: "A great business turns its profit into cash and needs little capital to grow; pay fairly, and wait.",
    tests: [
      { fact: "schools.roic", min: 0.15, must: true }, { fact: "schools.lowestRoe", min: 0.15 }, { fact: "fundamentals.cashConversion", min: 0.9 },
      { fact: "schools.spendingToSales", max: 0.05 }, { fact: "schools.debtToCapital", max: 0.25 }, { fact: "schools.earningsYield", min: 0.033, must: true },
    ],
  },
  {
    name: "fisher", school: "quality", title: "Philip Fisher", kinds: ["general", "cyclical"],
    philosophy: "Hold for years the company whose sales and margins outgrow its rivals', without diluting its owners.",
    tests: [
      { fact: "fundamentals.revenueTrend", min: 0.12, must: true }, { fact: "fundamentals.operatingMargin", min: 0.15 },
      { fact: "fundamentals.operatingMargin", min: "peers.operatingMargin" }, { fact: "fundamentals.profitTrend", min: "fundamentals.revenueTrend" },
      { fact: "schools.researchToSales", min: 0.03 }, { fact: "fundamentals.shareGrowth", max: 0.02 },
    ],
  },
  {
    name: "damodaran", school: "quality", title: "Aswath Damodaran", source: "Investment Valuation",
    philosophy: "Value comes from cash flows, and growth adds to it only where capital earns more than it costs.",
    tests: [
      { fact: "valuation.upside", min: 0, must: true }, { fact: "valuation.high", min: "market.close", styled: true },
      { fact: "fundamentals.roe", min: "valuation.discountRate" },
      { fact: "schools.roic", min: "valuation.discountRate", kinds: OPERATING, styled: true },
    ],
  },
  {
    name: "lynch", school: "growth", title: "Peter Lynch", source: "One Up on Wall Street", kinds: ["general", ...FINANCIAL],
    philosophy: "Find a growing company that the professionals overlook, at a P/E no higher than its growth.",
    tests: [
      { fact: "schools.peg", max: 1, must: true }, { fact: "schools.growthAndYieldToPe", min: 1.5 }, { fact: "fundamentals.profitTrend", min: 0.2, max: 0.5 },
      { fact: "schools.debtToCapital", max: 0.25, kinds: OPERATING }, { fact: "schools.inventoryBuildUp", max: 0, kinds: OPERATING },
      { fact: "fundamentals.equityToAssets", min: 0.05, kinds: LENDERS, styled: true }, { fact: "sentiment.institutions", max: 0.3, styled: true },
    ],
  },
  {
    name: "wood", school: "growth", title: "Cathie Wood", kinds: ["general"],
    philosophy: "Back the fast-growing innovator that reinvests all it earns, and look five years past today's profit.",
    tests: [
      { fact: "fundamentals.revenueGrowth", min: 0.2, must: true }, { fact: "fundamentals.revenueTrend", min: 0.2 },
      { fact: "fundamentals.grossMargin", min: 0.5 }, { fact: "schools.researchToSales", min: 0.1 }, { fact: "fundamentals.payout", max: 0.2 },
    ],
  },
  {
    name: "ackman", school: "growth", title: "Bill Ackman", kinds: OPERATING,
    philosophy: "Concentrate on a simple, predictable business that throws off cash and needs no outside money.",
    tests: [
      { fact: "fundamentals.fcfYield", min: 0.03, must: true }, { fact: "schools.roic", min: 0.15 }, { fact: "fundamentals.operatingMargin", min: 0.15 },
      { fact: "fundamentals.netDebtToEbitda", max: 2 }, { fact: "valuation.upside", min: 0 },
    ],
  },
  {
    name: "growthAnalyst", school: "growth", title: "a growth analyst",
    philosophy: "Prices follow sales and earnings that grow, have grown and are expected to.",
    tests: [
      { fact: "fundamentals.revenueGrowth", min: 0.1 }, { fact: "fundamentals.revenueTrend", min: 0.1 }, { fact: "fundamentals.epsGrowth", min: 0.12 },
      { fact: "fundamentals.profitTrend", min: 0.12 }, { fact: "fundamentals.expectedEpsGrowth", min: 0.12 },
    ],
  },
  {
    name: "dalio", school: "macro", title: "Ray Dalio", kinds: OPERATING,
    philosophy: "Debt cycles decide who survives, so own what holds up in any weather and pays more than cash.",
    tests: [
      { fact: "fundamentals.netDebtToEbitda", max: 1.5 }, { fact: "schools.debtToCapital", max: 0.33 }, { fact: "fundamentals.fcfYield", min: 0.04 },
      { fact: "schools.earningsYield", min: "valuation.riskFree", must: true }, { fact: "market.volatility", max: 0.3 },
    ],
  },
  {
    name: "marks", school: "macro", title: "Howard Marks",
    philosophy: "Risk is highest where optimism is in the price; buy what is sound when others have given up on it.",
    tests: [
      { fact: "schools.earningsYield", min: 0.067, must: true }, { fact: "fundamentals.pb", max: 2 }, { fact: "market.fromHigh", max: -0.15 },
      { fact: "valuation.high", min: "market.close" }, { fact: "schools.lossYears", max: 0 },
      { fact: "schools.debtToCapital", max: 0.5, must: true, kinds: OPERATING },
    ],
  },
  {
    name: "druckenmiller", school: "macro", title: "Stanley Druckenmiller",
    philosophy: "Follow a trend while earnings are being revised up behind it, and leave when either turns.",
    tests: [
      { fact: "market.vsSma200", min: 0, must: true }, { fact: "schools.return6m", min: 0.05 }, { fact: "fundamentals.estimateRevision", min: 0 },
      { fact: "fundamentals.epsGrowth", min: 0.08 }, { fact: "fundamentals.revenueGrowth", min: 0.08 },
    ],
  },
  {
    name: "taleb", school: "macro", title: "Nassim Taleb", kinds: OPERATING,
    philosophy: "Debt is fragility: prefer what survives a shock, and whose surprises are more often good than bad.",
    tests: [
      { fact: "schools.debtToCapital", max: 0.2, must: true }, { fact: "schools.netCashToValue", min: 0.05 }, { fact: "schools.lossYears", max: 0 },
      { fact: "schools.skew", min: 0.5 }, { fact: "schools.tailRatio", min: 1.1 },
    ],
  },
  {
    name: "jhunjhunwala", school: "macro", title: "Rakesh Jhunjhunwala",
    philosophy: "Ride a growing economy in well-run companies whose profits compound, and whose owners are invested.",
    tests: [
      { fact: "fundamentals.roe", min: 0.18 }, { fact: "fundamentals.profitTrend", min: 0.18, must: true }, { fact: "fundamentals.revenueTrend", min: 0.12 },
      { fact: "schools.earningsYield", min: 0.033 }, { fact: "fundamentals.insiderOwnership", min: 0.25 },
    ],
  },
  {
    name: "asness", school: "quant", title: "Cliff Asness", source: "Value and Momentum Everywhere, and Quality Minus Junk",
    philosophy: "Cheap, rising, profitable and safe shares beat their opposites, on average and over many.",
    tests: [
      { fact: "fundamentals.pb", max: 3, must: true, ranked: true, styled: true }, { fact: "schools.momentum", min: 0, must: true, ranked: true, styled: true },
      { fact: "fundamentals.roe", min: 0.15, ranked: true, styled: true }, { fact: "market.beta", max: 1, ranked: true, styled: true },
      { fact: "schools.grossProfitToAssets", min: 0.33, kinds: OPERATING, ranked: true, styled: true },
      { fact: "schools.accruals", max: 0, kinds: OPERATING, ranked: true, styled: true },
      { fact: "schools.debtToCapital", max: 0.33, kinds: OPERATING, ranked: true, styled: true },
    ],
  },
  {
    name: "seykota", school: "quant", title: "Ed Seykota",
    philosophy: "Ride the trend until it ends, cut losses short, and leave the news alone.",
    tests: [
      { fact: "market.sma50", min: "market.sma200", must: true }, { fact: "market.macd", min: 0 },
      { fact: "schools.return6m", min: 0.1 }, { fact: "market.fromHigh", min: -0.1 },
    ],
  },
  {
    name: "simons", school: "quant", title: "Jim Simons",
    philosophy: "Small statistical edges add up: a price that has dipped far under its recent mean, but not collapsed, tends to come back.",
    tests: [
      { fact: "schools.zScore", max: -1, must: true }, { fact: "market.vsSma200", min: -0.2, must: true },
      { fact: "market.return1m", max: 0 }, { fact: "market.rsi14", max: 60 },
    ],
  },
  {
    name: "technicalAnalyst", school: "quant", title: "a technical analyst",
    philosophy: "Price and volume show what buyers and sellers know before the accounts do.",
    tests: [
      { fact: "market.vsSma200", min: 0, must: true }, { fact: "market.vsSma50", min: 0 }, { fact: "market.macd", min: "market.macdSignal" },
      { fact: "market.rsi14", min: 45, max: 70 }, { fact: "market.return3m", min: 0 },
    ],
  },
  {
    name: "fundamentalsAnalyst", school: "sentiment", title: "a fundamentals analyst",
    philosophy: "A profitable, growing and soundly financed company is the better holding.",
    tests: [
      { fact: "fundamentals.score", min: 6, must: true }, { fact: "fundamentals.roe", min: 0.12 }, { fact: "fundamentals.epsGrowth", min: 0 },
      { fact: "fundamentals.netMargin", min: 0.1, kinds: OPERATING }, { fact: "fundamentals.netDebtToEbitda", max: 2, kinds: OPERATING },
      { fact: "fundamentals.roa", min: 0.01, kinds: LENDERS },
    ],
  },
  {
    name: "valuationAnalyst", school: "sentiment", title: "a valuation analyst",
    philosophy: "The price paid decides the return, so set it against value and against like companies.",
    tests: [
      { fact: "valuation.upside", min: 0.15, must: true }, { fact: "valuation.high", min: "market.close" },
      { fact: "fundamentals.underlyingPe", max: "peers.pe" }, { fact: "schools.earningsYield", min: 0.05 },
    ],
  },
  {
    name: "sentimentAnalyst", school: "sentiment", title: "a sentiment analyst",
    philosophy: "What brokers and the crowd expect moves the price, until everyone expects it.",
    tests: [
      { fact: "schools.buyShare", min: 0.6 }, { fact: "sentiment.targetUpside", min: 0.1 },
      { fact: "sentiment.bullishPosts", min: "sentiment.bearishPosts" },
    ],
  },
  {
    name: "newsAnalyst", school: "sentiment", title: "a news analyst",
    philosophy: "Fresh news shows in ratings, estimates and the price, and takes weeks to be absorbed.",
    tests: [{ fact: "schools.netUpgrades", min: 0 }, { fact: "fundamentals.estimateRevision", min: 0 }, { fact: "market.return1m", min: 0 }],
  },
];
