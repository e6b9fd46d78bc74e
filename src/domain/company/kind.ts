import type { KIND_NAMES } from "../terms.js";
import { latest, type Period } from "./periods.js";
import type { CompanyData } from "./subject.js";

/** What decides a company's red flags, score, thesis and value. */
export type Kind = (typeof KIND_NAMES)[number];

/** Each kind as a sentence names it, and what its analyst would ask for that no source gives. */
export const KINDS: Record<Kind, { name?: string; unseen?: string }> = {
  bank: { name: "a bank", unseen: "bad loans, provisions, regulatory capital ratios or the mix of deposits" },
  lender: {
    name: "a lender",
    unseen: "bad loans, provisions, regulatory capital ratios or when its funding falls due",
  },
  insurer: { name: "an insurer", unseen: "solvency ratio, reserves, underwriting result or embedded value" },
  broker: {
    name: "a broker or wealth manager",
    unseen: "regulatory capital, clients' money or the collateral behind its loans",
  },
  holding: { name: "a holding company", unseen: "holdings at today's prices or the tax due on selling them" },
  property: {
    name: "a property company",
    unseen: "land bank, pre-sales, occupancy or the market value of its properties",
  },
  cyclical: { name: "a cyclical company" },
  general: {},
};

/** True where debt is the raw material, and cash flow follows the loans, the clients or the policies. */
export function isFinancial(kind: Kind): boolean {
  return kind === "bank" || kind === "lender" || kind === "insurer" || kind === "broker";
}

/** Its revenue has its policyholders' investment gains in it, and its profit comes over decades. */
export function insuresLives({ kind, subject: { profile } }: { kind: Kind; subject: CompanyData }): boolean {
  const { industry = "", description = "" } = profile ?? {};
  // A source may file a health insurer under life insurance.
  const other = /health insurance/i.test(description) && !/\blife\b/i.test(description);
  return kind === "insurer" && /\blife\b/i.test(industry) && !other;
}

/** The labels and the shape of the balance sheet. A ratio that is not known is not a number, and meets no test. */
interface Traits {
  sector: string;
  industry: string;
  financial: boolean;
  /** Assets and equity, in years of revenue. */
  assetYears: number;
  equityYears: number;
  /** Fractions of the assets. With no balance sheet, equity is set against itself and the debt. */
  equity: number;
  debt: number;
  invested: number;
  /** The balance sheet does not part current assets from the rest, as a lender's does not. */
  unclassified: boolean;
  /** Depreciation is over a tenth of revenue: its assets are plant or buildings, not loans. */
  wears: boolean;
  /** With no balance sheet, a vendor's totals: more debt than revenue, and no EBITDA. */
  borrowsToLend: boolean;
}

function traitsOf(profile: CompanyData["profile"], periods: readonly Period[]): Traits {
  const { sector = "", industry = "" } = profile ?? {};
  const sheet = (latest(periods, "assets", "equity", "revenue") ?? latest(periods, "assets", "equity"))
    ?.figures;
  const totals = latest(periods, "revenue")?.figures;
  const assets = sheet?.assets ?? Number.NaN;
  const equity = (sheet ?? latest(periods, "equity")?.figures)?.equity ?? Number.NaN;
  const revenue = Math.max(sheet?.revenue ?? totals?.revenue ?? Number.NaN, 0);
  return {
    sector,
    industry,
    financial: /financ/i.test(sector) || /credit serv|capital markets|asset manag|financial/i.test(industry),
    assetYears: assets / revenue,
    equityYears: equity / revenue,
    equity: equity / (sheet?.assets ?? equity + (totals?.debt ?? 0)),
    debt: (sheet?.debt ?? 0) / assets,
    invested: ((sheet?.investments ?? 0) + (sheet?.associates ?? 0)) / assets,
    unclassified: sheet?.currentAssets === undefined,
    wears: (sheet?.depreciation ?? 0) > revenue / 10,
    borrowsToLend: !sheet && totals?.ebitda === undefined && (totals?.debt ?? 0) > revenue,
  };
}

const CYCLICAL =
  /steel|alumin|copper|metals|mining|gold|silver|coal|uranium|oil & gas(?! midstream)|^chemicals|agricultural inputs|building materials|paper|lumber|shipping|airlines|auto manufacturers|residential construction|textile/i;
/** Fee businesses that a source files under finance. A clearing house's assets are its members' margin. */
const FEES = /exchanges|financial data|insurance brok|shell/i;
const CREDIT = /credit|consumer finance/i;

const geared = (t: Traits): boolean => t.borrowsToLend || (t.assetYears >= 4 && t.equity <= 0.3);

/** A payment network has few assets for its fees, and neither borrows nor takes deposits to carry them. */
const lends = (t: Traits): boolean =>
  t.borrowsToLend ||
  t.assetYears >= 6 ||
  t.debt >= 0.55 ||
  (t.assetYears >= 2.5 && (t.debt >= 0.35 || t.equity <= 0.2));

/** The first that fits decides. A label alone settles only the industries whose members are all alike. */
const TESTS: readonly (readonly [Kind, (traits: Traits) => boolean])[] = [
  ["general", (t) => FEES.test(t.industry)],
  ["insurer", (t) => /insurance/i.test(t.industry)],
  ["bank", (t) => /\bbanks?\b|thrift/i.test(t.industry)],
  ["lender", (t) => /mortgage/i.test(t.industry)],
  // An estate agent owns little.
  ["property", (t) => /real estate/i.test(t.sector) && (!/services/i.test(t.industry) || t.assetYears >= 3)],
  // A young drug or software company also holds little but investments: the money that it has raised.
  [
    "holding",
    (t) => t.invested >= 0.7 && t.equity >= 0.4 && t.assetYears >= 4 && !/health|techno/i.test(t.sector),
  ],
  ["holding", (t) => t.financial && t.equityYears >= 12 && t.equity >= 0.75],
  [
    "broker",
    (t) =>
      /capital markets/i.test(t.industry) && ((t.equity <= 0.6 && t.assetYears >= 1.5) || t.borrowsToLend),
  ],
  ["lender", (t) => CREDIT.test(t.industry) && lends(t)],
  ["lender", (t) => t.financial && t.assetYears >= 4 && t.debt >= 0.4],
  ["broker", (t) => /asset manag/i.test(t.industry) && geared(t)],
  ["insurer", (t) => /financial conglom/i.test(t.industry) && geared(t) && t.debt < 0.1],
  ["lender", (t) => t.financial && !CREDIT.test(t.industry) && geared(t)],
  // Whatever the label, or with none, only those who lend have such a balance sheet.
  ["bank", (t) => !t.sector && t.unclassified && t.assetYears >= 8 && t.equity <= 0.15],
  [
    "lender",
    (t) =>
      t.unclassified && t.assetYears >= 5 && t.debt >= 0.5 && !t.wears && !/utilit|energy/i.test(t.sector),
  ],
  ["cyclical", (t) => CYCLICAL.test(t.industry)],
];

/** The kind of company, from its industry and its statements. */
export function kindOf(profile: CompanyData["profile"], periods: readonly Period[]): Kind {
  const traits = traitsOf(profile, periods);
  return TESTS.find(([, fits]) => fits(traits))?.[0] ?? "general";
}

export function isCapitalIntensive(profile: CompanyData["profile"]): boolean {
  return /energy|materials|utilities|real estate/i.test(profile?.sector ?? "");
}

/** Whether its description names a finance business among its segments. */
export function hasFinanceArm(profile: CompanyData["profile"]): boolean {
  const sentences = (profile?.description ?? "").split(". ");
  return sentences.some((one) => /\bsegments?\b/.test(one) && /\b(Financial Services|Financing)\b/.test(one));
}
