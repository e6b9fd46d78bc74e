import { counted, formatNumber, formatPercent } from "../../format.js";
import type { ValuationPolicy } from "../../policy/valuation.js";
import type { Measures } from "../ratios.js";
import { type Assumptions, lends } from "./assumptions.js";
import type { Business, Year } from "./business.js";

/** A group that owns less of its equity than this is a parent of companies that are half other people's. */
const LEAST_OWNED = 0.6;

/** No charge is added back, so a reported loss may be a one-off and is not called underlying. */
const lossIn = (years: readonly Year[]): string =>
  years.every(({ netIncome }) => netIncome <= 0) ? "a net loss" : "a loss before one-off gains";

/** Why no model suits this business, as a clause to follow "because". */
export function whyUnsuited(
  { kind, industry, insuresLives, now, years, equity, owned, netCash, building = 0 }: Business,
  { interestCover, oneOffGain, netIncome, revenue }: Measures,
  { costOfEquity }: Assumptions,
  terms: ValuationPolicy,
): string | undefined {
  const onBook = lends(kind) || kind === "insurer" || kind === "holding";
  const losses = years.filter((year) => year.earnings <= 0);
  const uneven = losses.length >= years.length / 2;
  // The worth of a holding company or a landlord is in what it owns, and one loss is part of a cycle.
  const owner = kind === "holding" || kind === "property";
  const excused = owner || (kind === "cyclical" && !uneven);
  if (now.earnings <= 0 && !excused)
    return `it makes ${lossIn([now])}, and its statements do not show what it will earn`;
  if (onBook && equity <= 0) return "it has no positive book value to earn a return on";
  const profit = netIncome?.value ?? 0;
  if (
    !onBook &&
    years.length < terms.minYears &&
    revenue &&
    profit > revenue.value &&
    (oneOffGain?.value ?? 0) > profit / 2
  )
    return "it has little revenue from any trade, and most of its profit is one-off gains";
  if (years.length < terms.minYears)
    return `a normal year cannot be told from ${years.length ? `only ${counted(years.length, "year")} of revenue and profit` : "accounts that have no full year of revenue and profit"}`;
  if (uneven && !owner)
    return `it made ${lossIn(losses)} in ${losses.length} of the last ${years.length} years, ${kind === "cyclical" ? "so its mean margin can warn of a dear price but cannot carry a value" : "which is too poor a record to rest a value on"}`;
  if (insuresLives)
    return "a life insurer is worth the future profit on its policies (its embedded value), which its statements do not show";
  if (kind === "property" && !/\bREIT\b/i.test(industry))
    return "a property company is worth what its land and projects would fetch, which its statements do not show";
  if (lends(kind) && /conglomerate/i.test(industry))
    return "its source classes it as a financial conglomerate, and the sum of its parts is not in its statements";
  if (!owner && owned < LEAST_OWNED)
    return `others own ${formatPercent(1 - owned)} of its group's equity, so it is worth what its stakes would fetch, which its statements do not show`;
  const trend = (now.revenue / (years.at(-1) ?? now).revenue) ** (1 / (years.length - 1)) - 1;
  const unproven = years.every(({ returnOnEquity = 0 }) => returnOnEquity < costOfEquity);
  if (!owner && trend > terms.maxGrowth && (now.returnOnEquity ?? 1) < costOfEquity / 2 && unproven)
    return "it grows fast and earns little as yet, so its statements do not show the profit that it will settle at";
  if (onBook) return undefined;
  if (now.earnings > now.revenue)
    return "its profit exceeds its revenue, and so does not come from its trade";
  if (kind === "broker" || kind === "property") return undefined;
  if (!netCash && interestCover && interestCover.value < terms.minInterestCover && now.earnings > 0)
    return `its profit covers its interest only ${formatNumber(interestCover.value, 1)} times, so what is left for the shares turns on its lenders`;
  if (!netCash && building > terms.maxBuilding)
    return "it is spending several times its profit on new assets, with borrowed money, and its statements do not show what they will return";
  return undefined;
}
