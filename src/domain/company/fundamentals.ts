import { FUNDAMENTALS } from "../catalogue/company.js";
import { sourceName } from "../display-names.js";
import { FactSheet, type Findings, type Gap } from "../facts.js";
import { exchangeRate } from "../snapshot/prices.js";
import type { Snapshot } from "../snapshot/snapshot.js";
import { listOf } from "../text.js";
import { contradictions } from "./cross-checks.js";
import { readDividend } from "./dividend.js";
import type { Financials } from "./financials.js";
import { profitLeap, readGrowth } from "./growth.js";
import { isFinancial, KINDS } from "./kind.js";
import { keepMeaningful, suits } from "./meaningful.js";
import { midCycle } from "./mid-cycle.js";
import { latest, type Period, SAME_PERIOD_DAYS } from "./periods.js";
import { type Fundamental, isAmount, type Measure, type Measures, readRatios } from "./ratios.js";

const NAMES = Object.keys(FUNDAMENTALS).map((id) => id.replace("fundamentals.", "") as Fundamental);

/** Growth above half is a rebound that cannot be projected, and would make any price look cheap. */
function pegOf({ underlyingPe: pe, epsGrowth }: Measures): Measure | undefined {
  if (!pe || !epsGrowth || epsGrowth.value < 0.01 || epsGrowth.value > 0.5) return undefined;
  if (Math.abs(pe.period.day - epsGrowth.period.day) > SAME_PERIOD_DAYS) return undefined;
  return { value: pe.value / (epsGrowth.value * 100), period: pe.period };
}

/** Net cash may leave out far larger investments, and a vendor's may hold some that the table of years shows apart. */
function noteCash({ history }: Financials, { netDebt }: Measures): void {
  if (!netDebt) return;
  const { day, currency, source, figures, vendor } = netDebt.period;
  if (netDebt.value < 0 && (figures.investments ?? 0) > (figures.cash ?? 0))
    netDebt.note = "before its long-term investments, which are larger";
  if (!vendor) return;
  const stated = history.find(
    (one) => !one.vendor && one.currency === currency && Math.abs(one.day - day) <= SAME_PERIOD_DAYS,
  )?.figures.cash;
  if (stated !== undefined && (figures.cash ?? 0) > stated * 1.1)
    netDebt.note = `counting the investments that ${sourceName(source)} takes as cash`;
}

interface Reading {
  measures: Measures;
  gaps: Gap[];
  /** The period whose profit another source contradicts. */
  disputed: Period | undefined;
  /** EPS rose too far for a rate. */
  leapt: boolean;
}

/** Every amount and ratio that means something for this company and that nothing contradicts. */
export function readFundamentals(financials: Financials): Reading {
  const measures = { ...readRatios(financials), ...readGrowth(financials) };
  Object.assign(measures, midCycle(financials, measures));
  const found = contradictions(financials, measures);
  const disputed = found.some(({ name }) => name === "pe") ? measures.pe?.period : undefined;
  for (const name of found.flatMap(({ name, along }) => [name, ...along])) measures[name] = undefined;
  const unpaid = readDividend(financials, measures);
  measures.peg = pegOf(measures);
  noteCash(financials, measures);
  const leap = profitLeap(financials, measures);
  if (leap) measures.epsGrowth = undefined;
  const meaningless = keepMeaningful(financials.kind, measures);
  return {
    measures,
    disputed,
    leapt: leap !== undefined,
    gaps: [
      ...found.filter(({ name }) => suits(financials.kind, name)).map(({ gap }) => gap),
      ...meaningless,
      ...(leap ? [leap] : []),
      ...unpaid,
    ],
  };
}

/** A gap for the main lines that no recent period has. */
function unreported({ current, kind }: Financials): Gap[] {
  const lines = {
    "net profit": latest(current, "netIncome"),
    equity: latest(current, "equity"),
    ...(isFinancial(kind) || kind === "holding"
      ? { "total assets": latest(current, "assets") }
      : {
          revenue: latest(current, "revenue"),
          "net debt": latest(current, "debt", "cash"),
          "free cash flow": latest(current, "freeCashFlow"),
        }),
  };
  const missing = Object.entries(lines).flatMap(([name, period]) => (period ? [] : [name]));
  if (!current.length || !missing.length) return [];
  const reason = `No source gives a recent figure for ${listOf(missing, "or")}.`;
  return [{ topic: "fundamentals", reason, serious: missing.some((name) => name !== "free cash flow") }];
}

/** The measures as facts. One from before the latest period says so in its label, where every reader sees it. */
export function fundamentalFacts(snapshot: Snapshot, financials: Financials, measures: Measures): Findings {
  const { asOf, prices, ownership, metrics } = snapshot;
  const { shares, subject, current, rates, kind, lossMaker } = financials;
  const { currency } = prices;
  const sheet = new FactSheet(FUNDAMENTALS, { asOf, source: prices.source, currency });
  const [newest] = current;
  if (newest && (!newest.vendor || newest.vendor.periodEnd)) {
    sheet.add("fundamentals.period", newest.end, { asOf: newest.end, source: newest.source });
  }
  const { name: judgedAs, unseen } = KINDS[kind];
  if (newest) {
    const source = snapshot.profile?.source ?? newest.source;
    sheet.add("company.kind", kind, { source, caveat: lossMaker ? "making a loss" : undefined });
    sheet.add("fundamentals.kind", judgedAs, { source });
    if (unseen) sheet.gap("company.kind", `It is judged as ${judgedAs}, and no source gives its ${unseen}.`);
  }
  if (shares) {
    const value = subject.close * shares.count;
    const stamp = {
      asOf: prices.bars.at(-1)?.date,
      source: [...new Set([prices.source, shares.source])].join(", "),
    };
    const usd = exchangeRate(snapshot.rates, currency, "USD");
    sheet.add("fundamentals.marketValue", value, stamp);
    sheet.add("fundamentals.marketValueUsd", usd && value * usd, { ...stamp, currency: "USD" });
    sheet.add("fundamentals.shares", Math.round(shares.count), shares);
  }
  for (const name of NAMES) {
    const measure = measures[name];
    if (!measure || (name === "underlyingIncome" && !measures.oneOffGain)) continue;
    const { value, period, note } = measure;
    const id = `fundamentals.${name}` as const;
    const older = newest && newest.day - period.day > SAME_PERIOD_DAYS && `as of ${period.end}`;
    const caveat = [note, older].filter(Boolean).join(", ");
    const rate = isAmount(name) ? (rates.get(period.currency) ?? Number.NaN) : 1;
    sheet.add(id, value * rate, { caveat, dated: Boolean(older), asOf: period.end, source: period.source });
  }
  // After an issue of shares, a vendor can set the new holdings against the old count.
  if (ownership?.insiders !== undefined && ownership.insiders <= 1) {
    sheet.add("fundamentals.insiderOwnership", ownership.insiders, { source: ownership.source });
  }
  for (const name of ["estimateRevision", "expectedEpsGrowth"] as const) {
    const vendor = metrics.find((one) => one[name] !== undefined);
    sheet.add(`fundamentals.${name}`, vendor?.[name], { source: vendor?.source });
  }
  return { facts: sheet.facts, gaps: [...financials.gaps, ...unreported(financials), ...sheet.gaps] };
}
