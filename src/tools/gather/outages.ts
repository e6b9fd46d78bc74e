import type { Part } from "../../domain/contracts/source.js";
import { sourceName } from "../../domain/display-names.js";
import { hasCode } from "../../domain/errors.js";
import type { Gap } from "../../domain/facts.js";
import type { Lack } from "../../domain/lacks.js";
import type { Snapshot } from "../../domain/snapshot/snapshot.js";
import { listOf } from "../../domain/text.js";
import { HttpFailure } from "../../http/failure.js";
import { ALL_PARTS, PARTS } from "./parts.js";
import type { SourceResult, SourceSet } from "./source-set.js";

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
    return lacksIn(fromAny ? given : given.filter(isEssential), PARTS[part][0]);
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
    const names = parts.map((part) => PARTS[part][0]);
    return {
      topic: PARTS[parts[0] ?? "prices"][1],
      reason: `The source ${outage}, so it gave no ${listOf(names, "or")}.`,
      serious: !hasStatements && parts.includes("statements"),
      ...(!weighty.has(outage) && { minor: true }),
    };
  });
}
