import type { Extra, SnapshotRequest } from "../../domain/contracts/market-data.js";
import type { Part, Parts } from "../../domain/contracts/source.js";
import { addDays, compareDays } from "../../domain/dates.js";
import type { Gap } from "../../domain/facts.js";
import { aboutCompany } from "../../domain/press/headlines.js";
import type { Profile } from "../../domain/snapshot/company.js";
import { known } from "../fields.js";
import { askForAccounts, onBasisOf, publicStatements } from "./accounts.js";
import type { SourcedHistory } from "./histories.js";
import { ALL_PARTS } from "./outages.js";
import type { Run } from "./run.js";
import { foundIn, type SourceRequest, type SourceResult } from "./source-set.js";

const MAX_ITEMS = 200;
/** When a trade with no filing date counts as public: two trading days in the US, up to five elsewhere. */
const INSIDER_LAG_DAYS = 7;

/** These go into the snapshot as the first source that has them gives them. */
const AS_GIVEN = ["quote", "coverage", "ownership", "calendar", "options", "shortInterest"] as const;
/** These have no history, so an as-of run does not ask for them. */
const TODAY_ONLY = new Set<Part>([...AS_GIVEN, "metrics", "peers"]);
/** Every source is asked for these. Two sources' insider trades or page views would count the same ones twice. */
const MERGED = new Set<Part>(["headlines", "posts", "filings", "ratingChanges"]);
const BEYOND_ACCOUNTS = new Set<Part>([...MERGED, "peers", "pageViews"]);
const PRESS = new Set<Part>(["profile", "headlines", "filings", "calendar"]);
const EXTRAS: ReadonlySet<string> = new Set<Extra>(["options", "insiderTrades", "shortInterest", "reports"]);

export function isWanted(part: Part, { scope = "all", extras = [] }: SnapshotRequest, run: Run): boolean {
  if (scope === "prices" || (!run.live && TODAY_ONLY.has(part))) return false;
  if (scope === "filings") return part === "filings";
  if (scope === "press") return PRESS.has(part);
  if (EXTRAS.has(part)) return extras.some((extra) => extra === part);
  return scope === "all" || !BEYOND_ACCOUNTS.has(part);
}

function withheld({ scope, extras = [] }: SnapshotRequest, { asOf, live }: Run): Gap[] {
  if (live || scope === "prices") return [];
  const gap = (topic: string, reason: string): Gap => ({ topic, reason, serious: false });
  const why = `exist only as they are today, so they are withheld as of ${asOf}.`;
  return [
    gap("fundamentals", `The quote, vendors' ratios, estimates and peers ${why}`),
    gap("sentiment", `Analyst coverage, ownership and coming dates ${why}`),
    ...(extras.includes("options") ? [gap("options", `Option prices ${why}`)] : []),
    ...(extras.includes("shortInterest") ? [gap("shortInterest", `Short positions ${why}`)] : []),
    gap("company", `The name, country, sector and industry are today's, not those of ${asOf}.`),
  ];
}

function timeless({ source, name, country, sector, industry }: Profile): Profile {
  return known({ source, name, country, sector, industry });
}

/** What each source that has a part gave for it. */
const valuesOf = <P extends Part>(part: P, answers: readonly SourceResult[]): Parts[P][] =>
  answers.flatMap((answer) => (answer.part === part && answer.value ? [answer.value as Parts[P]] : []));

/** The question about a listing, whose profile is asked for first, since some sources search by its name. */
export function queryOn(symbol: string, request: SnapshotRequest, run: Run) {
  const unnamed: SourceRequest = { ...run, symbol, revisited: !run.live };
  const profiles = isWanted("profile", request, run)
    ? run.sources.inTurn("profile", unnamed)
    : Promise.resolve([]);
  const profile = profiles.then(foundIn).then((found) => (found && !run.live ? timeless(found) : found));
  return { ...unnamed, profiles, profile: () => profile };
}

/** Everything about the company but its prices and peers, cut at the run's day, and every answer that went into it. */
export async function gatherCompany(
  question: ReturnType<typeof queryOn>,
  request: SnapshotRequest,
  run: Run,
  listing: Promise<SourcedHistory>,
) {
  const { sources, asOf, live } = run;
  const published = (given: readonly SourceResult[]) =>
    publicStatements(valuesOf("statements", given).flat(), run, request.reportingLag);
  const hasYear = (given: readonly SourceResult[]) => published(given).some(({ span }) => span === "year");

  function ask(part: Part): Promise<SourceResult[]> {
    if (part === "profile") return question.profiles;
    if (part === "statements") return askForAccounts(part, question, run, listing, hasYear);
    if (part === "metrics") return askForAccounts(part, question, run, listing, (given) => !!foundIn(given));
    return MERGED.has(part) ? sources.atOnce(part, question) : sources.inTurn(part, question);
  }
  const parts = ALL_PARTS.filter(
    (part) => part !== "prices" && part !== "peers" && isWanted(part, request, run),
  );
  const [profile, { history, allSplits }, ...given] = await Promise.all([
    question.profile(),
    listing,
    ...parts.map(ask),
  ]);
  const answers = given.flat();

  const isPublic = ({ date }: { date: string }): boolean => date <= asOf;
  const first = <P extends Part>(part: P): Parts[P] | undefined => valuesOf(part, answers).at(-1);
  /** Newest first, and as many as `keep` leaves; undefined when no source answered. */
  const merged = <Item extends { date: string }>(lists: Item[][], keep = (items: Item[]) => items) => {
    const items = lists.flat().filter(isPublic);
    return lists.length
      ? keep(items.sort((a, b) => compareDays(b.date, a.date))).slice(0, MAX_ITEMS)
      : undefined;
  };
  const company = { symbol: question.symbol, name: profile?.name ?? history.name ?? question.symbol };
  const reports = first("reports");
  return known({
    profile,
    ...Object.fromEntries(AS_GIVEN.map((part) => [part, first(part)])),
    statements: published(answers).map((statement) => onBasisOf(asOf, allSplits, statement)),
    metrics: valuesOf("metrics", answers),
    headlines: merged(valuesOf("headlines", answers), (items) => aboutCompany(items, company)),
    posts: merged(valuesOf("posts", answers), (items) => aboutCompany(items, company)),
    filings: merged(valuesOf("filings", answers)),
    ratingChanges: merged(valuesOf("ratingChanges", answers), (items) => [
      ...new Map(items.map((change) => [`${change.date} ${change.firm}`, change])).values(),
    ]),
    reports:
      reports &&
      known({
        ...reports,
        passages: reports.passages.filter(isPublic),
        revenue: reports.revenue && isPublic(reports.revenue) ? reports.revenue : undefined,
      }),
    pageViews: first("pageViews")?.filter(isPublic),
    insiderTrades: first("insiderTrades")
      ?.filter(({ date, filedOn }) => (filedOn ?? (live ? date : addDays(date, INSIDER_LAG_DAYS))) <= asOf)
      .slice(0, MAX_ITEMS),
    gaps: withheld(request, run),
    answers,
  });
}
