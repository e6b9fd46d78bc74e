import type { SnapshotRequest } from "../../domain/contracts/market-data.js";
import { addDays } from "../../domain/dates.js";
import type { Statement } from "../../domain/snapshot/accounts.js";
import type { Split } from "../../domain/snapshot/prices.js";
import type { Run } from "./run.js";
import type { SourceRequest, SourceResult } from "./source-set.js";

/** Figures as filed are wanted even when a vendor has given its own. */
const ALWAYS_ASKED = "sec";

/**
 * Asks the first source and the SEC at once, and the others one by one only until there is `enough`.
 * Their calls may be paid for, so they wait until the listing is known to be `worthIt`.
 */
export async function askForAccounts(
  part: "statements" | "metrics",
  question: SourceRequest,
  run: Run,
  worthIt: Promise<unknown>,
  enough: (answers: readonly SourceResult[]) => boolean,
): Promise<SourceResult[]> {
  const able = run.sources.having(part);
  const first = able.filter((source, index) => index === 0 || source.name === ALWAYS_ASKED);
  const answers = await run.sources.atOnce(part, question, first);
  for (const source of able.filter((one) => !first.includes(one))) {
    if (enough(answers)) break;
    await worthIt;
    answers.push(await run.sources.ask(source, part, question));
  }
  const place = ({ source }: SourceResult): number => able.findIndex(({ name }) => name === source);
  return answers.sort((a, b) => place(a) - place(b));
}

/** The statements that were public on the run's day. */
export function publicStatements(
  statements: readonly Statement[],
  { asOf, live }: Run,
  lag: SnapshotRequest["reportingLag"],
): Statement[] {
  const ended = statements.filter(({ periodEnd }) => periodEnd <= asOf);
  if (live) return ended.filter(({ filedOn = asOf }) => filedOn <= asOf);
  // A vendor's undated figures are restated and roll off, so they would change with the day of the request.
  const filed = ended.filter(({ filedOn }) => filedOn && filedOn <= asOf);
  const dated = filed.some(({ span }) => span === "year");
  // A year's last quarter comes out with the annual report.
  const yearEnds = new Set(
    ended.filter(({ span }) => span === "year").map(({ periodEnd }) => periodEnd.slice(5, 7)),
  );
  return ended.filter(({ filedOn, periodEnd }) =>
    filedOn
      ? filedOn <= asOf
      : !dated && addDays(periodEnd, yearEnds.has(periodEnd.slice(5, 7)) ? lag.year : lag.quarter) <= asOf,
  );
}

/** A statement with its share counts and per-share figures on the basis of `day`, whichever side of it the splits fell. */
export function onBasisOf(day: string, splits: readonly Split[], statement: Statement): Statement {
  const basis = statement.sharesAsOf ?? statement.filedOn ?? day;
  const sharesBy = (end: string): number =>
    splits.reduce((product, { date, ratio }) => (date <= end ? product * ratio : product), 1);
  const ratio = sharesBy(day) / sharesBy(basis);
  const figures = { ...statement.figures };
  for (const [line, factor] of [
    ["dilutedShares", ratio],
    ["sharesOutstanding", ratio],
    ["dilutedEps", 1 / ratio],
  ] as const) {
    const value = figures[line];
    if (value !== undefined) figures[line] = Number((value * factor).toPrecision(14));
  }
  return { ...statement, sharesAsOf: day, figures };
}
