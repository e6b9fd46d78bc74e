import type { Catalogue } from "../facts.js";

export const VALUATION = {
  "valuation.model": [
    "Valued on",
    "text",
    "earnings, mid-cycle earnings, funds from operations, return on book value or discounted book value",
  ],
  "valuation.low": ["Value a share, bear case", "money", "The bottom of the range"],
  "valuation.value": ["Value a share, base case", "money", "By the model, with any net cash"],
  "valuation.high": ["Value a share, bull case", "money", "The top of the range"],
  "valuation.upside": ["Base value against the close", "fraction", "Value / close − 1"],
  "valuation.signal": ["Valuation", "text", "undervalued, fair or overvalued"],
  "valuation.impliedGrowth": [
    "Growth that the price assumes",
    "fraction",
    "The early growth at which the base case comes to the close",
  ],
  "valuation.impliedReturn": [
    "Return on equity that the price assumes",
    "fraction",
    "The return at which the base case comes to the close, in a value on book",
  ],
  "valuation.bearGrowth": ["Early growth, bear case", "fraction", "The base case's, less the spread"],
  "valuation.growth": [
    "Early growth, base case",
    "fraction",
    "A year, before it fades: past revenue growth, drawn towards the risk-free rate",
  ],
  "valuation.bullGrowth": ["Early growth, bull case", "fraction", "The base case's, plus the spread"],
  "valuation.bearMargin": ["Net margin, bear case", "fraction", "The worst on record, within the spread"],
  "valuation.margin": ["Net margin, base case", "fraction", "Underlying, and without what net cash earns"],
  "valuation.bullMargin": ["Net margin, bull case", "fraction", "The best on record, within the spread"],
  "valuation.bearReturn": ["Return on equity, bear case", "fraction", "The base case's, less the spread"],
  "valuation.return": [
    "Return on equity, base case",
    "fraction",
    "Underlying, on the book or on what is reinvested, before it fades",
  ],
  "valuation.bullReturn": ["Return on equity, bull case", "fraction", "The base case's, plus the spread"],
  "valuation.bearLasting": ["Lasting return, bear case", "fraction", "The base case's, less the spread"],
  "valuation.lasting": [
    "Lasting return, base case",
    "fraction",
    "On the year's average equity, after the fade",
  ],
  "valuation.bullLasting": ["Lasting return, bull case", "fraction", "The base case's, plus the spread"],
  "valuation.bearDiscount": ["Discount to book value, bear case", "fraction", "The policy's"],
  "valuation.discount": ["Discount to book value, base case", "fraction", "The policy's"],
  "valuation.bullDiscount": ["Discount to book value, bull case", "fraction", "The policy's"],
  "valuation.netCash": [
    "Net cash and investments a share, in the value",
    "money",
    "Cash + financial investments − debt and leases, without the minorities' part",
  ],
  "valuation.discountRate": ["Cost of equity assumed", "fraction", "Risk-free rate + the policy's premiums"],
  "valuation.terminalGrowth": [
    "Growth assumed for ever",
    "fraction",
    "The policy's, plus what the currency's risk-free rate exceeds the dollar's by; at most the risk-free rate",
  ],
  "valuation.riskFree": [
    "Risk-free rate assumed",
    "fraction",
    "The policy's assumption for the statements' currency, not the day's rate",
  ],
} as const satisfies Catalogue;
