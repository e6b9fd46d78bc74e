import { counted, formatMoney } from "../../domain/format.js";
import { groupBy } from "../../domain/group-by.js";
import type { Group } from "../../domain/outcomes/groups.js";
import { MIN_PERIODS } from "../../domain/outcomes/intervals.js";
import { MIN_CASES } from "../../domain/outcomes/sample.js";
import type { Scorecard } from "../../domain/outcomes/scorecard.js";
import { lineUpKey, weightingOf } from "../../domain/outcomes/weighting.js";
import { ACTION_TONES } from "../analysis/wording.js";
import { list, paragraph, section, table } from "../blocks.js";
import { type Cell, type Document, right, type Section } from "../document.js";
import { groupSection } from "./group.js";
import { signed, weightsLine } from "./wording.js";

type Decided = Scorecard["decisions"][number];

const REASONS_SHOWN = 5;
const ORDERS_SHOWN = 10;

const METHOD = [
  "A call is right when it gained against the local index after the costs of both trades. HOLD is left out of the hit rate and the mean.",
  "A listing's return has its dividends where the source gives them. Most indices leave theirs out, which favours a BUY by the index's yield: about 0.5 points over 90 days at 2% a year.",
  `Overlapping windows of one listing count once. Ranges are 95% intervals; those of means and correlations need ${MIN_PERIODS} periods. Under ${MIN_CASES} cases a sample is too small, and its figures are greyed.`,
  "Among many rows, about one in twenty will look significant by chance. A past record is no promise of returns.",
];

function lead({ id, symbol, group, action }: Decided): Cell[] {
  return [
    { text: id, style: "code" },
    group === null ? null : group + 1,
    symbol,
    { text: action, tone: ACTION_TONES[action] },
  ];
}
const LEAD = ["Id", right("Group"), "Ticker", "Call"];

function matureRows(one: Decided): Cell[][] {
  const { action, outcome } = one;
  if (outcome.status !== "mature") return [];
  const net = action === "HOLD" ? null : outcome.net[action];
  const result: Cell = net === null ? null : { text: signed(net), tone: net > 0 ? "good" : "bad" };
  const returns = [outcome.return, outcome.indexReturn].map(signed);
  return [[...lead(one), outcome.entry.date, outcome.exit.date, ...returns, result]];
}

function openRows(one: Decided): Cell[][] {
  const { outcome, asOf, currency } = one;
  if (outcome.status !== "inProgress") return [];
  const { entry, dueOn } = outcome;
  const entered = entry ? `${formatMoney(entry.close, currency)} on ${entry.date}` : "at the next close";
  return [[...lead(one), asOf, entered, dueOn]];
}

/** Every decision, by what has become of it. */
function decisionSections({ decisions }: Scorecard): Section[] {
  const unjudged = decisions.flatMap((one) =>
    one.outcome.status === "notEvaluable" ? [[...lead(one), one.asOf, one.outcome.reason]] : [],
  );
  const mature = [...LEAD, "Entry", "Exit", right("Return"), right("Index"), right("Net excess")];
  return [
    section("Mature", table(mature, decisions.flatMap(matureRows))),
    section("In progress", table([...LEAD, "As of", "Entry", "Due"], decisions.flatMap(openRows))),
    section("Not evaluable", table([...LEAD, "As of", "Reason"], unjudged)),
  ];
}

/** Why decisions could not be judged, in brief: one reason for each listing and cause. */
function reasonsSection({ decisions }: Scorecard): Section {
  const unjudged = decisions.flatMap(({ symbol, outcome }) =>
    outcome.status === "notEvaluable" ? { symbol, ...outcome } : [],
  );
  const kinds = [...groupBy(unjudged, ({ symbol, cause }) => `${symbol} ${cause}`).values()];
  const items = kinds
    .slice(0, REASONS_SHOWN)
    .map((same) => `${same.at(-1)?.reason} (${counted(same.length, "decision")} on ${same[0].symbol})`);
  if (kinds.length > items.length)
    items.push(`And ${kinds.length - items.length} more; --verbose lists them all.`);
  return section("Not evaluable", list(items));
}

/** Each purchase as it would have ended by its exits, beside its plain return at the horizon. */
function followedSection({ decisions }: Scorecard, verbose: boolean): Section {
  const rows = decisions.flatMap((one): Cell[][] => {
    const { followed, outcome } = one;
    if (!followed || followed.status === "waiting") return [];
    const move = outcome.status === "notEvaluable" ? outcome.move : outcome.status === "mature" && outcome;
    const result =
      followed.status === "closed"
        ? [`${followed.cause}, ${followed.exit.date}`, signed(followed.return), signed(followed.net)]
        : [followed.status === "open" ? "still held" : "never filled", null, null];
    return [[...lead(one).slice(0, -1), one.asOf, ...result, move ? signed(move.return) : null]];
  });
  const shown = verbose ? rows : rows.slice(-ORDERS_SHOWN);
  const returns = ["Return", "After costs", "Plain return"].map(right);
  return section(
    "Following the orders",
    table([...LEAD.slice(0, -1), "As of", "Exit", ...returns], shown),
    shown.length < rows.length &&
      paragraph(`The latest ${shown.length} of ${rows.length}; --verbose lists them all.`),
  );
}

/** Said once for each line-up, under its latest live group. */
function weightsUnder(scorecard: Scorecard, group: Group): string | undefined {
  const key = lineUpKey(group.lineUp);
  const latest = scorecard.groups.find((one) => one.origin === "live" && lineUpKey(one.lineUp) === key);
  if (scorecard.symbol || latest !== group) return undefined;
  return weightsLine(weightingOf(scorecard, group.lineUp));
}

function progressOf({ decisions, counts, asOf }: Scorecard): string {
  const [next] = decisions
    .flatMap(({ outcome }) => (outcome.status === "inProgress" ? outcome.dueOn : []))
    .sort();
  const due = next ? ` (the next is due on ${next})` : "";
  return `${counted(decisions.length, "decision")} on ${asOf}: ${counts.mature} mature, ${counts.inProgress} in progress${due}, ${counts.notEvaluable} not evaluable`;
}

/** A scorecard as a document. `verbose` lists every decision, and `drawn` adds charts for a medium that has them. */
export function scorecardPage(scorecard: Scorecard, { verbose = false, drawn = false } = {}): Document {
  return {
    title: scorecard.symbol ? `Scorecard for ${scorecard.symbol}` : "Scorecard",
    subtitle: progressOf(scorecard),
    notices: scorecard.warnings,
    sections: [
      ...scorecard.groups.map((group, at) =>
        groupSection(group, at + 1, { drawn, weights: weightsUnder(scorecard, group) }),
      ),
      followedSection(scorecard, verbose),
      ...(verbose ? decisionSections(scorecard) : [reasonsSection(scorecard)]),
    ],
    footer: METHOD,
  };
}
