import type { Catalogue } from "../facts.js";

const AS_REPORTED = "As reported";

/** `N` is 1 for the latest financial year, and 4 for the earliest. */
export const YEARS = {
  "fundamentals.revenueYearN": ["Revenue", "money", AS_REPORTED],
  "fundamentals.operatingMarginYearN": [
    "Operating margin",
    "fraction",
    "Not for a financial or holding company",
  ],
  "fundamentals.netIncomeYearN": ["Net profit", "money", AS_REPORTED],
  "fundamentals.underlyingIncomeYearN": ["Underlying profit", "money", "Only if a year had a one-off gain"],
  "fundamentals.netMarginYearN": ["Net margin", "fraction", "Underlying profit / revenue"],
  "fundamentals.roeYearN": ["Return on equity", "fraction", "Underlying profit / closing equity"],
  "fundamentals.roaYearN": ["Return on assets", "fraction", "Underlying profit / closing assets"],
  "fundamentals.equityToAssetsYearN": ["Equity to assets", "fraction", "Only for a financial company"],
  "fundamentals.freeCashFlowYearN": ["Free cash flow", "money", "Not for a financial or holding company"],
  "fundamentals.cashYearN": ["Cash", "money", "With short-term investments"],
  "fundamentals.debtYearN": ["Debt", "money", "Borrowings; a bank's deposits are not among them"],
} as const satisfies Catalogue;

const LIKE_OURS =
  "From its vendor's totals as reported, one-off gains included, by the formula of the company's own";

export const PEERS = {
  "peers.names": [
    "Peers",
    "text",
    "The companies behind the medians; with too few of like size, the nearest",
  ],
  "peers.unlike": [
    "Peers left out of the medians",
    "text",
    "Those over ten times larger or smaller, unless you named them",
  ],
  "peers.pe": ["Peers' median P/E", "multiple", "Median"],
  "peers.pb": ["Peers' median P/B", "multiple", "Median"],
  "peers.ps": ["Peers' median P/S", "multiple", "Median"],
  "peers.evToEbitda": ["Peers' median EV/EBITDA", "multiple", "Median"],
  "peers.operatingMargin": ["Peers' median operating margin", "fraction", "Median"],
  "peers.roe": ["Peers' median return on equity", "fraction", "Median"],
  "peers.revenueGrowth": ["Peers' median revenue growth", "fraction", "Median"],
  "peers.place": [
    "Its place among its peers",
    "text",
    "By P/E, P/B and return on equity, among three or more of like size",
  ],
  "peers.companyN": ["Peer", "text", "Its ticker, from the largest down"],
  "peers.nameN": ["Peer's name", "excerpt", "Its profile"],
  "peers.marketValueN": ["Market value", "money", "In its own listing's currency"],
  "peers.peN": ["P/E", "multiple", LIKE_OURS],
  "peers.pbN": ["P/B", "multiple", LIKE_OURS],
  "peers.evToEbitdaN": ["EV/EBITDA", "multiple", LIKE_OURS],
  "peers.roeN": ["Return on equity", "fraction", LIKE_OURS],
} as const satisfies Catalogue;
