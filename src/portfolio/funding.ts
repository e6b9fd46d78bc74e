import {
  type Commitment,
  commitmentOf,
  countsUnplaced,
  mightHaveBought,
  mostIfPlaced,
  mostOf,
  otherOrdersFor,
  placeOf,
} from "../domain/account/commitments.js";
import type { Classification } from "../domain/account/exposure.js";
import type { Analysis } from "../domain/analysis.js";
import { hasCode } from "../domain/errors.js";
import { validTicker } from "../domain/listing/symbols.js";
import type { OtherOrders } from "../domain/mandate.js";
import type { Policy } from "../domain/policy/policy.js";
import { sum } from "../domain/statistics.js";
import type { Failure } from "./pool.js";
import { byStanding, type Verdict, verdictOf } from "./verdict.js";

/** A ticker that is wrong, or no traded share, would fail with every source up. */
const SETTLED_FAULTS = [
  "BAD_TICKER",
  "AMBIGUOUS_TICKER",
  "UNKNOWN_SYMBOL",
  "NOT_A_SHARE",
  "NO_PRICES",
] as const;

/** Whether the ticker might be judged on another try. */
export function mayPass({ error }: Failure): boolean {
  return !hasCode(error, ...SETTLED_FAULTS);
}

interface Bid<Id> {
  id: Id;
  verdict: Verdict;
  /** Its purchase, as if it were the only one. */
  asks?: Commitment;
  /** What it might have asked, had the sector and country of every holding been known. */
  mightAsk?: Commitment;
}

/** Who gets room first. The symbol breaks a tie, so that the order of a list decides nothing. */
export function byRank(a: Verdict, b: Verdict): number {
  return (
    byStanding({ ...a, action: "BUY" }, { ...b, action: "BUY" }) ||
    a.instrument.symbol.localeCompare(b.instrument.symbol, "en")
  );
}

/**
 * Shares one account's room among the purchases of a command, the best ranked first. A listing that could not be
 * judged keeps back the most that it could have taken. While anything is in doubt, a purchase that is cut keeps
 * back all that it asked for, since the room that it gives up may not be free.
 */
export class Funding<Id> {
  private readonly bids: Bid<Id>[] = [];
  private readonly unjudged: Classification[] = [];
  private unplaced = false;

  constructor(private readonly policy: Policy) {}

  /** Notes an analysis that was sized as if it were the only one. */
  add(id: Id, analysis: Analysis): void {
    const [asks, mightAsk] = [commitmentOf(analysis), mostIfPlaced(analysis, this.policy)];
    this.unplaced ||= countsUnplaced(analysis);
    if (mightHaveBought(analysis)) this.unjudged.push(placeOf(analysis));
    else if (asks || mightAsk) this.bids.push({ id, verdict: verdictOf(analysis), asks, mightAsk });
  }

  /** Notes a ticker that has no analysis, and might have had one. */
  miss(ticker: string): void {
    this.unjudged.push({ symbol: validTicker(ticker) ?? ticker });
  }

  /** The most that the purchases can cost when this much is spent, whatever the listings in doubt would have done. */
  mostCosts(cash: number): number {
    const asked = [
      ...this.keptBack(),
      ...this.bids.flatMap(({ asks, mightAsk }) => [asks ?? [], mightAsk ?? []].flat()),
    ];
    const dearest = Math.max(0, ...asked.map(({ value, outlay }) => (value ? outlay / value - 1 : 0)));
    return dearest * Math.min(Math.max(0, cash), sum(asked.map(({ value }) => value)));
  }

  private keptBack(): Commitment[] {
    const capital = Math.max(0, ...this.bids.map(({ verdict }) => verdict.account.capital));
    return this.unjudged.map((place) => mostOf(place, capital, this.policy));
  }

  /**
   * Gives each purchase in turn to `fund`, with what those before it have taken. `fund` gives its analysis as
   * it stands in the end.
   */
  async share(fund: (id: Id, others: OtherOrders) => Promise<Analysis>): Promise<void> {
    const bids = this.bids.toSorted((a, b) => byRank(a.verdict, b.verdict));
    const taken = this.keptBack();
    const inDoubt = this.unplaced || taken.length > 0;
    for (const { id, verdict, asks, mightAsk } of bids) {
      const final = asks && (await fund(id, otherOrdersFor(placeOf(verdict), taken)));
      const given = final && commitmentOf(final);
      // No outage explains what a guard took off, so that room is free.
      const isGuards = final?.decision.overrides.some(({ by }) => by === "guard");
      const takes = isGuards ? given : (mightAsk ?? (inDoubt ? asks : given));
      if (takes) taken.push(takes);
    }
  }
}

/** The limits that bar an order for the sake of other listings. */
export const SHARED_LIMITS: ReadonlySet<string> = new Set(["cash", "sector", "country"]);
