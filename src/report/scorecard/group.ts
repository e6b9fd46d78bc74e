import type { Group } from "../../domain/outcomes/groups.js";
import { type Estimate, sideOf } from "../../domain/outcomes/intervals.js";
import { MIN_CASES } from "../../domain/outcomes/sample.js";
import type { TrackRecord } from "../../domain/outcomes/track-record.js";
import { spaced } from "../../domain/spelling.js";
import { capitalised } from "../../domain/text.js";
import { aside, list, section, table } from "../blocks.js";
import {
  type BarChart,
  type Cell,
  type Figure,
  right,
  type Section,
  type Table,
  type Tone,
} from "../document.js";
import { findingsOf, madeBy } from "./findings.js";
import { decimal, rangeOf, signed, wholePercent, withRange } from "./wording.js";

type Caller = TrackRecord & { name: string };

const ORIGINS = { live: "live", asOf: "made in hindsight", backtest: "backtest", demo: "demo" } as const;
const TONES = { above: "good", below: "bad" } as const;

/** Schools and members have a table of their own. */
const isVoter = (seat: string): boolean => /^(school|member)\./.test(seat);

/** The council and its seats, each followed by its twin unless the two are one. */
function callersOf({ council, twins, seats, lineUp, addedValue }: Group): Caller[] {
  return [
    { name: "Council", ...council },
    ...(addedValue ? [{ name: "Twins alone", ...twins }] : []),
    ...seats.flatMap(({ seat, record, twin }) => {
      if (isVoter(seat)) return [];
      const name = capitalised(spaced(seat));
      const ownTwin = !addedValue || (lineUp.models[seat] === "rules" && lineUp.analysts.includes(seat));
      return [{ name, ...record }, ...(twin && !ownTwin ? [{ name: `${name} twin`, ...twin }] : [])];
    }),
  ];
}

/** A small sample is greyed, so that its luck is not read as skill. */
function toneOf(estimate: Estimate | null, cases: number, level = 0): Tone | undefined {
  const side = sideOf(estimate, level);
  return cases < MIN_CASES ? "muted" : side && TONES[side];
}

function headline({ cases, hitRate, baseline, meanExcess, rankCorrelation }: TrackRecord): Figure[] {
  const figure = (label: string, estimate: Estimate | null, format: (value: number) => string): Figure[] =>
    estimate
      ? [{ label, value: format(estimate.value), note: rangeOf(estimate, format) ?? "no interval yet" }]
      : [];
  if (!baseline) return [];
  return [
    { label: "Cases", value: String(cases), note: "independent" },
    ...figure("Hit rate", hitRate, wholePercent),
    { label: "Baseline", value: wholePercent(baseline.hitRate), note: `always ${baseline.action}` },
    ...figure("Mean excess", meanExcess, signed),
    ...figure("Rank correlation", rankCorrelation, decimal),
  ];
}

function cell(estimate: Estimate | null, format: (value: number) => string, cases: number, level = 0): Cell {
  const text = withRange(estimate, format);
  return text && { text, tone: toneOf(estimate, cases, level) };
}

function resultsTable(callers: readonly Caller[]): Table {
  return table(
    ["BUY and SELL calls", ...["Cases", "Hit rate", "Baseline", "Mean excess"].map(right)],
    callers.flatMap(({ name, cases, hitRate, baseline, meanExcess }) => {
      if (!baseline) return [];
      const hits = cell(hitRate, wholePercent, cases, baseline.hitRate);
      return [[name, cases, hits, wholePercent(baseline.hitRate), cell(meanExcess, signed, cases)]];
    }),
  );
}

function mixTable(callers: readonly Caller[]): Table {
  return table(
    ["All calls", ...["BUY", "HOLD", "SELL", "No view", "Ranked", "Rank correlation"].map(right)],
    callers.flatMap(({ name, mix, rankedCases, rankCorrelation }) => {
      const counts = [mix.BUY, mix.HOLD, mix.SELL, mix.noView];
      const stated = counts.some(Boolean);
      const ranking = [rankedCases, cell(rankCorrelation, decimal, rankedCases)];
      return stated || rankedCases
        ? [[name, ...counts.map((count) => (stated ? count : null)), ...ranking]]
        : [];
    }),
  );
}

const modelCells = ({
  addedValue,
  changedStance,
  runs,
}: NonNullable<Group["seats"][number]["model"]>): Cell[] => [
  `${addedValue.compared - addedValue.agreed} of ${addedValue.compared}`,
  cell(addedValue.meanGain, signed, addedValue.cases),
  `${changedStance} of ${runs}`,
];

/** Each school and then its members. With a model, what it added where it differed from the tests. */
function schoolsTable({ seats }: Group): Table {
  const voters = seats.filter(({ seat }) => isVoter(seat));
  const judged = voters.some(({ model }) => model);
  const added = judged ? ["Differed from twin", "Gain over twin", "Changed the stance"] : [];
  const rows = voters.map(({ seat, record, model }): Cell[] => {
    const { cases, hitRate, baseline, rankCorrelation, rankedCases } = record;
    const name = capitalised(spaced(seat.replace(/^\w+\./, "")));
    return [
      seat.startsWith("school.") ? { text: `${name} school`, style: "strong" } : name,
      cases,
      cell(hitRate, wholePercent, cases, baseline?.hitRate),
      cell(rankCorrelation, decimal, rankedCases),
      ...(model ? modelCells(model) : []),
    ];
  });
  return table(
    ["Schools and members", ...["Cases", "Hit rate", "Rank correlation", ...added].map(right)],
    rows,
  );
}

function convictionTable(callers: readonly Caller[]): Table {
  return table(
    ["By conviction", "Stated", ...["Cases", "Hit rate", "Mean excess"].map(right)],
    callers.flatMap(({ name, byConviction }) =>
      byConviction
        .filter(({ cases }) => cases)
        .map(({ conviction, cases, hitRate, meanExcess }, at) => [
          at ? "" : name,
          conviction,
          cases,
          { text: withRange(hitRate, wholePercent) ?? "", tone: cases < MIN_CASES ? "muted" : undefined },
          cell(meanExcess, signed, cases),
        ]),
    ),
  );
}

function charts(callers: readonly Caller[]): BarChart[] {
  const dot = (label: string, estimate: Estimate | null, cases: number, level?: number): BarChart["bars"] =>
    estimate?.interval
      ? [{ label, value: estimate.value, ...estimate.interval, tone: toneOf(estimate, cases, level) }]
      : [];
  const baseline = callers[0]?.baseline;
  return [
    {
      type: "barChart",
      title: "Hit rate, with its 95% interval",
      unit: "fraction",
      bars: callers.flatMap((one) => dot(one.name, one.hitRate, one.cases, one.baseline?.hitRate)),
      reference: baseline ? { label: "the council's baseline", value: baseline.hitRate } : undefined,
    },
    {
      type: "barChart",
      title: "Rank correlation with the excess return, with its 95% interval",
      unit: "number",
      bars: callers.flatMap((one) => dot(one.name, one.rankCorrelation, one.rankedCases)),
    },
  ];
}

/** One group's record. Without `drawn` it has no charts, which would only repeat its tables. */
export function groupSection(
  group: Group,
  number: number,
  { drawn, weights }: { drawn: boolean; weights?: string },
): Section {
  const callers = callersOf(group);
  const [hitChart, rankChart] = drawn ? charts(callers) : [];
  return section(
    `Group ${number}: ${ORIGINS[group.origin]}, ${group.horizonDays}-day horizon`,
    aside(madeBy(group)),
    list([...findingsOf(group), ...(weights ? [weights] : [])]),
    drawn && { type: "figures", figures: headline(group.council) },
    hitChart,
    resultsTable(callers),
    rankChart,
    mixTable(callers),
    convictionTable(callers),
    schoolsTable(group),
  );
}
