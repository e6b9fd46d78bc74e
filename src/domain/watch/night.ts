import type { Action } from "../reports.js";
import type { Trigger } from "./triggers.js";

export type StepName =
  "data" | "screen" | "council" | "books" | "score" | "learn" | "backup" | "publish" | "digest";

/** What the council made of one listing. With no `action` it gave no verdict. */
export interface NightVerdict {
  symbol: string;
  analysis?: string;
  action?: Action;
  /** Its action on the night before. */
  was?: Action;
  alerts: Trigger["kind"][];
}

/** One book's cycle. Figures are fractions. */
export interface NightCycle {
  book: string;
  cycle: number;
  totalReturn: number;
  halted: boolean;
  /** Sales that its exits made since the cycle before. */
  exits: { symbol: string; cause: string }[];
  orders: { symbol: string; side: string; weight: number; status: string }[];
  /** The listings that it could not judge. */
  unchecked: string[];
}

/** A night's outcome, and what a second run needs in order to go on. It holds no amount of any account. */
export interface Night {
  /** The day of its evening. */
  night: string;
  /** A night that was killed stays `running`. */
  status: "running" | "done" | "stopped";
  /** What each finished step did, for people. */
  steps: Partial<Record<StepName, string>>;
  stop?: { step: StepName; reason: string };
  /** The hash of the last stop that the user was told of. */
  told?: string;
  /** On model calls, over all its runs. */
  spentUsd: number;
  held: string[];
  shortlist: string[];
  /** Once every listing is judged: the hash of their last sessions, the account, the policy and the line-up. */
  basis?: string;
  /** Nothing has changed since the night before, so its verdicts stand. */
  isQuiet?: boolean;
  verdicts: NightVerdict[];
  /** How many cycles each book had when the night came to it. */
  begun: { book: string; cycles: number }[];
  cycles: NightCycle[];
  warnings: string[];
}

/** A night runs from noon to noon by this machine's clock, so midnight does not end it. */
export function nightOf(time: number): string {
  const evening = new Date(time);
  evening.setHours(evening.getHours() - 12);
  // Swedish writes "2025-03-14".
  return evening.toLocaleDateString("sv-SE");
}

export function newNight(time: number): Night {
  const lists = { held: [], shortlist: [], verdicts: [], begun: [], cycles: [], warnings: [] };
  return { night: nightOf(time), status: "running", steps: {}, spentUsd: 0, ...lists };
}
