import type { Metrics, Statement } from "../snapshot/accounts.js";
import type { Profile } from "../snapshot/company.js";
import type { Rates } from "../snapshot/prices.js";

/** What the ratios are computed from. A peer is read in the same way as the company itself. */
export interface CompanyData {
  symbol: string;
  asOf: string;
  /** The listing's, in major units, as is `close`. */
  currency: string;
  close: number;
  /** The day on which its shares were first traded. */
  firstSession?: string;
  /** True when the exchange quotes in pence or cents, which vendors sometimes leave in a ratio. */
  minorUnits: boolean;
  profile: Pick<Profile, "country" | "sector" | "industry" | "description"> | undefined;
  statements: readonly Statement[];
  metrics: readonly Metrics[];
  rates: Rates;
}

/** True when two figures have one sign and neither is more than `factor` times the other. */
export function agree(a: number, b: number, factor: number): boolean {
  return a / b <= factor && a / b >= 1 / factor;
}

/** The equity behind a vendor's D/E, which includes minorities. */
export function equityByDebt({ totals: { debt }, ratios: { debtToEquity } }: Metrics): number | undefined {
  return debt && debtToEquity ? debt / debtToEquity : undefined;
}
