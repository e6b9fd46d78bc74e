import type { Part } from "../../domain/contracts/source.js";

/** Each part's name for a reader, the area that misses it, and what it holds. The weightiest come first. */
export const PARTS: Readonly<Record<Part, readonly [name: string, topic: string, holds: string]>> = {
  statements: ["statements", "fundamentals", "financial statements"],
  metrics: ["key figures", "fundamentals", "the vendor's totals and ratios, which may mix currencies"],
  prices: ["prices", "market", "daily bars as the source gives them, unrepaired"],
  headlines: ["headlines", "news", "recent headlines about the company"],
  filings: ["filings", "news", "recent regulatory filings"],
  reports: [
    "annual or quarterly report",
    "reading.filings",
    "passages of the latest annual and quarterly reports, and revenue by region and segment",
  ],
  posts: ["posts", "sentiment", "recent social posts"],
  pageViews: ["page views", "sentiment", "daily Wikipedia views"],
  profile: ["profile", "company", "name, country, sector and business"],
  quote: ["quote", "market", "bid and ask"],
  peers: ["peers", "fundamentals", "symbols of similar companies"],
  coverage: ["analyst coverage", "sentiment", "analysts' ratings and target"],
  ownership: ["ownership", "sentiment", "holdings of institutions and insiders"],
  ratingChanges: ["rating changes", "news", "upgrades and downgrades"],
  calendar: ["coming dates", "news", "next results and ex-dividend dates"],
  insiderTrades: ["insider trades", "insiders", "insiders' open-market trades"],
  options: ["options", "options", "one expiry's most held options"],
  shortInterest: ["short interest", "shortInterest", "shares sold short"],
};

export const ALL_PARTS = Object.keys(PARTS) as Part[];
