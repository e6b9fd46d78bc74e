import type { Part } from "../../domain/contracts/source.js";
import { sourceName } from "../../domain/display-names.js";
import { hasCode } from "../../domain/errors.js";
import type { Gap } from "../../domain/facts.js";
import type { Lack } from "../../domain/lacks.js";
import type { Snapshot } from "../../domain/snapshot/snapshot.js";
import { listOf } from "../../domain/text.js";
import { HttpFailure } from "../../http/failure.js";
import type { SourceResult, SourceSet } from "./source-set.js";

/** Each part's name for a reader, the area that misses it, and what it holds. The weightiest come first. */
export const PART_LABELS: Readonly<Record<Part, readonly [name: string, topic: string, holds: string]>> = {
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

export const ALL_PARTS = Object.keys(PART_LABELS) as Part[];

/** Where one of these matters, its absence from every source is a gap of its own. */
const PRESS: ReadonlySet<Part> = new Set(["headlines", "posts", "pageViews"]);
/** No verdict can do without these, whichever source was to give them. */
const CORE: ReadonlySet<Part> = new Set(["profile", "statements", "metrics"]);

/** "Yahoo is unavailable (no connection)"; empty when nothing failed. */
export function outagesIn(answers: readonly SourceResult[]): string {
  return listOf(
    answers.flatMap(({ source, failure }) =>
      failure ? `${sourceName(source)} is unavailable (${failure.cause})` : [],
    ),
  );
}

const inOrder = (answers: readonly SourceResult[]): SourceResult[] =>
  answers.toSorted((a, b) => ALL_PARTS.indexOf(a.part) - ALL_PARTS.indexOf(b.part));

export function outagesOf(answers: readonly SourceResult[]): NonNullable<Snapshot["outages"]> {
  return inOrder(answers).flatMap(({ source, part, failure }) =>
    failure ? [{ source, part, cause: failure.cause }] : [],
  );
}

/** A profile with no sector, as the SEC's is, would let a purchase past the sector cap and hide a bank. */
function serves({ part, value }: SourceResult): boolean {
  if (Array.isArray(value)) return value.length > 0;
  return value !== undefined && (part !== "profile" || "sector" in value);
}

/** A lack of `need` for each source that failed. */
export function lacksIn(answers: readonly SourceResult[], need: string): Lack[] {
  return answers.flatMap(({ source, failure }) =>
    // A source may say that it has no such symbol by throwing.
    failure && !hasCode(failure.error, "UNKNOWN_SYMBOL")
      ? [{ kind: "outage", need, source, cause: failure.cause }]
      : [],
  );
}

/**
 * The parts that a source failed to give and no other gave. A supplementary source is missed only for a core
 * part, or for one that no essential source has. Its press is not missed, since the want of that lifts no rule
 * but the test of hype, which `deriveDossier` guards.
 */
export function unserved(answers: readonly SourceResult[], sources: SourceSet): Lack[] {
  const isEssential = ({ source }: SourceResult): boolean => sources.isEssential(source);
  return ALL_PARTS.flatMap((part) => {
    const given = answers.filter((answer) => answer.part === part);
    if (given.some(serves)) return [];
    const fromAny = CORE.has(part) || !(PRESS.has(part) || part === "filings" || given.some(isEssential));
    return lacksIn(fromAny ? given : given.filter(isEssential), PART_LABELS[part][0]);
  });
}

/** One gap for each source and cause, in an order that does not depend on which answered first. */
export function outageGaps(answers: readonly SourceResult[], hasStatements: boolean): Gap[] {
  const outages = new Map<string, Part[]>();
  const weighty = new Set<string>();
  for (const { source, part, failure } of inOrder(answers)) {
    if (!failure) continue;
    const outage = `${sourceName(source)} was unavailable (${failure.cause})`;
    // A refused key is the user's to mend, so it is never minor.
    const refused = failure.error instanceof HttpFailure && failure.error.kind === "refused";
    if (refused || !PRESS.has(part)) weighty.add(outage);
    outages.set(outage, [...(outages.get(outage) ?? []), part]);
  }
  return [...outages].map(([outage, parts]) => {
    const names = parts.map((part) => PART_LABELS[part][0]);
    return {
      topic: PART_LABELS[parts[0] ?? "prices"][1],
      reason: `The source ${outage}, so it gave no ${listOf(names, "or")}.`,
      serious: !hasStatements && parts.includes("statements"),
      ...(!weighty.has(outage) && { minor: true }),
    };
  });
}
