import type { ValuationPolicy } from "../../policy/valuation.js";
import { clamp, deviation, mean, median, sum } from "../../statistics.js";
import { type Assumptions, lends } from "./assumptions.js";
import type { Business, Year } from "./business.js";
import { bookMultiple, earningsValue, lastingReturn } from "./discounting.js";

/** What one case assumes. A model gives only the assumptions that it uses. */
export type Scenario = Partial<Record<"growth" | "margin" | "return" | "lasting" | "discount", number>>;

export interface Model {
  name: string;
  bear: Scenario;
  base: Scenario;
  bull: Scenario;
  /** What is counted at its face value, within the worth of every case. */
  netCash: number;
  /** What a reader must know of an assumption to work the value out. */
  caveats?: Partial<Record<keyof Scenario, string | false>>;
  /** A return of this model as the accounts would show it: the whole profit, on closing equity. */
  onEquity?(earned: number): number;
  /** Of all the shares, in the statements' currency. */
  worth(assumed: Scenario): number;
}

const cases = (of: (lean: -1 | 0 | 1) => Scenario): Pick<Model, "bear" | "base" | "bull"> => ({
  bear: of(-1),
  base: of(0),
  bull: of(1),
});

/** Midway between the latest year and the typical one, so that neither one odd year nor an old state decides. */
const normalOf = (now: number, record: readonly number[]): number => (now + (median(record) ?? now)) / 2;

/** What net cash adds to profit. It comes off, or the cash would be counted twice. */
const incomeOn = (cash: number, { riskFree }: Assumptions, terms: ValuationPolicy): number =>
  cash * Math.max(riskFree, 0) * (1 - terms.taxRate);

/** Revenue at a normal margin, less what its growth costs. Interest, leases and minorities are already charged. */
function onEarnings(business: Business, assumed: Assumptions, terms: ValuationPolicy): Model | undefined {
  const { kind, now, years, equity, goodwill, netInvestments: netCash } = business;
  const marginOf = (year: Pick<Year, "earnings" | "revenue"> & Partial<Year>): number => {
    const { earnings, revenue, operatingIncome = 0 } = year;
    const margin = earnings / revenue - incomeOn(netCash, assumed, terms) / now.revenue;
    // Investments worth a year's revenue bring gains as well as interest, and are counted apart.
    const rich = netCash > now.revenue && operatingIncome > 0;
    return rich ? Math.min(margin, (operatingIncome * (1 - terms.taxRate)) / revenue) : margin;
  };
  const margins = years.map(marginOf);
  const cycle = { earnings: sum(years.map((y) => y.earnings)), revenue: sum(years.map((y) => y.revenue)) };
  const { min, max } = terms.marginSpread;
  const today = marginOf(now);
  // Outside a cycle, a margin that has moved far has mostly moved for good.
  const settled = clamp(normalOf(today, margins), today * (1 - max), today * (1 + max));
  const normal = kind === "cyclical" ? marginOf(cycle) : settled;
  if (!(normal > 0 && Number.isFinite(normal))) return undefined;

  // Growth needs more plant and stock, but no more goodwill or spare cash.
  const employed = equity - goodwill - netCash;
  const earned = employed > 0 ? (normal * now.revenue) / employed : terms.maxReturn;
  // A business that earns less than its capital costs need not grow, so growth never takes value away.
  const reinvestedAt = Math.max(Math.min(earned, terms.maxReturn), assumed.costOfEquity);
  const spread = (lean: number): number =>
    clamp(Math.max(...[today, ...margins].map((one) => lean * (one / normal - 1))), min, max);
  const withoutIncome = netCash > 0 && "without interest on net cash and investments";
  return {
    name: kind === "cyclical" ? "mid-cycle earnings" : "earnings",
    ...cases((lean) => ({
      growth: assumed.growth + lean * terms.scenarioSpread,
      margin: normal * (1 + lean * spread(lean)),
      ...(lean === 0 && { return: reinvestedAt }),
    })),
    netCash,
    caveats: { margin: withoutIncome, return: withoutIncome },
    worth: ({ growth = 0, margin = 0 }) =>
      netCash + now.revenue * earningsValue({ today, normal: margin, growth, reinvestedAt }, assumed),
  };
}

/** A lender's or insurer's book, and what it earns against its cost. */
function onBook({ equity, now, years }: Business, assumed: Assumptions, terms: ValuationPolicy): Model {
  const returns = years.flatMap((year) => year.returnOnEquity ?? []);
  const normal = clamp(normalOf(now.returnOnEquity ?? 0, returns), 0, terms.maxReturn);
  const spread = clamp(deviation(returns) ?? 0, terms.returnSpread.min, terms.returnSpread.max);
  return {
    name: "return on book value",
    ...cases((lean) => {
      // A bear case counts on no recovery.
      const most = lean < 0 ? (now.returnOnEquity ?? 0) : Number.POSITIVE_INFINITY;
      const earned = Math.max(Math.min(normal + lean * spread, most), 0);
      // Its capital grows no faster than by keeping all its profit.
      return {
        return: earned,
        lasting: lastingReturn(assumed, normal) + earned - normal,
        growth: Math.min(assumed.growth + lean * terms.scenarioSpread, earned),
      };
    }),
    netCash: 0,
    caveats: { return: "at first, on closing equity", lasting: "on average equity" },
    onEquity: (earned) =>
      now.returnOnEquity ? (earned * now.earnings) / equity / now.returnOnEquity : earned,
    worth: ({ growth = 0, return: earned = 0 }) =>
      equity * bookMultiple({ normal, shift: earned - normal, growth }, assumed),
  };
}

/** Assets that earn less than they cost are worth more than their earnings: such returns recover, or the assets are sold. */
function onIdleAssets(business: Business, assumed: Assumptions, terms: ValuationPolicy): Model | undefined {
  const { equity, goodwill, years, netInvestments: netCash } = business;
  const book = equity - goodwill - netCash;
  const earnings = mean(years.map((year) => year.earnings)) ?? 0;
  const profit = Math.max(earnings - incomeOn(netCash, assumed, terms), 0);
  const normal = profit / book;
  if (book <= 0 || normal >= assumed.costOfEquity) return undefined;
  return {
    name: "return on book value",
    ...cases((lean) => ({ return: normal + lean * terms.returnSpread.min })),
    netCash,
    caveats: {
      return: `at first ${profit ? "its mean profit" : "what its cash alone would earn"} on today's equity, and higher later`,
    },
    onEquity: (earned) => (earned * book + incomeOn(netCash, assumed, terms)) / equity,
    worth: ({ return: earned = 0 }) =>
      netCash + book * bookMultiple({ normal, shift: earned - normal, growth: 0 }, assumed),
  };
}

/** A holding company's shareholders cannot get at its stakes, and would be taxed if they were sold. */
function onHoldings({ equity, netCash }: Business, { holdingDiscount }: ValuationPolicy): Model {
  const { bear, base, bull } = holdingDiscount;
  return {
    name: "discounted book value",
    bear: { discount: bear },
    base: { discount: base },
    bull: { discount: bull },
    netCash,
    caveats: { discount: netCash > 0 && "on all but its net cash" },
    worth: ({ discount = 0 }) => netCash + Math.max(equity - netCash, 0) * (1 - discount),
  };
}

/** Buildings do not wear out as fast as they are depreciated, and rents keep up with prices at no further cost. */
function onRents(
  { now, depreciation }: Business,
  assumed: Assumptions,
  terms: ValuationPolicy,
): Model | undefined {
  const today = ((now.earnings + depreciation) * (1 - terms.upkeep)) / now.revenue;
  if (!(today > 0)) return undefined;
  return {
    name: "funds from operations",
    ...cases((lean) => ({
      // Rents are fixed by long leases, so they stray half as far as other revenue.
      growth: (terms.growth ?? assumed.terminalGrowth) + (lean * terms.scenarioSpread) / 2,
      margin: today * (1 + lean * terms.marginSpread.min),
    })),
    netCash: 0,
    worth: ({ growth = 0, margin = 0 }) =>
      now.revenue *
      earningsValue({ today, normal: margin, growth, reinvestedAt: Number.MAX_SAFE_INTEGER }, assumed),
  };
}

/** The model that suits the business. Where two do, it is worth what its better use is. */
export function modelFor(
  business: Business,
  assumed: Assumptions,
  terms: ValuationPolicy,
): Model | undefined {
  const { kind, equity, now, netCash, netInvestments } = business;
  if (lends(kind) || kind === "insurer") return onBook(business, assumed, terms);
  if (kind === "property") return onRents(business, assumed, terms);
  // Investments that are most of the book and yield less than a deposit are stakes, whatever the industry says.
  const stakes =
    netInvestments - netCash > equity / 2 && now.earnings < incomeOn(netInvestments, assumed, terms);
  const models =
    kind === "holding" || stakes
      ? [
          onHoldings(business, terms),
          equity * assumed.costOfEquity < now.earnings ? onBook(business, assumed, terms) : undefined,
        ]
      : [onEarnings(business, assumed, terms), onIdleAssets(business, assumed, terms)];
  return models.filter((model) => model !== undefined).sort((a, b) => b.worth(b.base) - a.worth(a.base))[0];
}
