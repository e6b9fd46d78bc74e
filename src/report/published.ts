import { counted } from "../domain/format.js";
import { hashOf } from "../domain/hash.js";
import { callOf } from "../domain/outcomes/calls.js";
import type { NotEvaluable } from "../domain/outcomes/outcome.js";
import { type ForwardRecord, isLate, type OpenedCall } from "../domain/outcomes/published.js";
import { gainOf, type Judged, trackRecordOf } from "../domain/outcomes/track-record.js";
import { ACTION_TONES } from "./analysis/wording.js";
import { aside, list, paragraph, section, table } from "./blocks.js";
import { type Cell, type Document, right, type Section, type Span } from "./document.js";
import { signed, wholePercent, withRange } from "./scorecard/wording.js";

/** Every page says this, and a file that does not is someone else's. */
export const PAGE_MARK = "Written by stock-council publish, which replaces this page.";
export const DATA_FILE = "record.json";
const LATEST_SHOWN = 20;

type Entry = ForwardRecord["calls"][number] & { number: number; late: boolean };

const CAUSES: Record<NotEvaluable["cause"], string> = {
  noBenchmark: "no index",
  staleIndex: "no index",
  delisted: "prices ended",
  suspended: "suspended",
  badPrices: "prices in doubt",
  unavailable: "no prices yet",
  demo: "fictional",
};

const muted = (text: string): Span => ({ text, tone: "muted" });
const monthOf = ({ sealedAt }: Entry): string => sealedAt.slice(0, 7);

function resultOf({ call: { action }, outcome }: OpenedCall, late: boolean): Span {
  if (late) return { text: "Sealed late: not counted", tone: "warn" };
  if (outcome.status === "inProgress") return muted(`Due ${outcome.dueOn}`);
  if (outcome.status === "notEvaluable") return muted(`Not judged: ${CAUSES[outcome.cause]}`);
  if (action === "HOLD") return muted("No bet");
  const gain = gainOf(action, outcome);
  return { text: `${gain > 0 ? "Right" : "Wrong"}, ${signed(gain)}`, tone: gain > 0 ? "good" : "bad" };
}

function openedRow({ number, sealedAt, opened, late }: Entry): Cell[][] {
  if (!opened) return [];
  const { call, outcome } = opened;
  const moves =
    outcome.status === "mature" ? [outcome.return, outcome.indexReturn].map(signed) : [null, null];
  const said = [
    { text: call.action, tone: ACTION_TONES[call.action] },
    muted(` ${call.conviction}, ${counted(call.horizonDays, "day")}`),
  ];
  const ticker = [muted(`${number}. `), { text: call.symbol, style: "strong" } as const];
  return [[ticker, said, call.madeOn, sealedAt.slice(0, 10), ...moves, resultOf(opened, late)]];
}

function callSections(entries: readonly Entry[], most = entries.length): Section[] {
  const sealed = entries.flatMap(({ number, sealedAt, opensOn, hash, opened }): Cell[][] =>
    opened
      ? []
      : [[muted(`${number}.`), sealedAt.slice(0, 10), opensOn, { text: hash.slice(0, 8), style: "code" }]],
  );
  const columns = ["Ticker", "Call", "Made", "Sealed", right("Return"), right("Index"), "Result"];
  const latest = (title: string, titles: typeof columns, rows: Cell[][]): Section =>
    section(
      title,
      table(titles, rows.slice(-most).reverse()),
      rows.length > most && aside(`The latest ${most} of ${rows.length}. Each month's page has them all.`),
    );
  return [
    latest("Opened calls", columns, entries.flatMap(openedRow)),
    latest("Still sealed", ["Call", "Sealed", "Opens", "Hash"], sealed),
  ];
}

function resultsSection(entries: readonly Entry[]): Section {
  const councils = new Map<string, { horizonDays: number; judged: Judged[] }>();
  for (const { opened, late } of entries) {
    if (!opened || late || opened.outcome.status !== "mature") continue;
    const { symbol, action, conviction, council, horizonDays } = opened.call;
    const name = `${council}, ${counted(horizonDays, "day")}`;
    const own = councils.get(name) ?? { horizonDays, judged: [] };
    own.judged.push({ symbol, call: callOf(action, conviction), outcome: opened.outcome });
    councils.set(name, own);
  }
  const rows = [...councils].map(([name, { horizonDays, judged }]): Cell[] => {
    const { cases, hitRate, meanExcess, tooSmall } = trackRecordOf(judged, horizonDays);
    const sample = tooSmall ? "Too small to tell skill from luck" : "Large enough";
    return [name, cases, withRange(hitRate, wholePercent), withRange(meanExcess, signed), sample];
  });
  return section(
    "Results",
    table(["Council", right("Cases"), right("Right"), right("Mean gain"), "Sample"], rows),
    aside(
      rows.length
        ? "A gain is over the listing's index, in the call's direction and after costs. Cases are the BUY and SELL calls that do not overlap on one listing. Brackets hold 95% intervals. Calls that could not be judged are left out, which flatters the result if their companies failed."
        : "No forward call has reached its horizon yet.",
    ),
  );
}

function overview({ head }: ForwardRecord, entries: readonly Entry[], months: Span[]): Section[] {
  const count = (label: string, test: (entry: Entry) => unknown) => ({
    label,
    value: String(entries.filter(test).length),
  });
  const figures = [
    count("Calls", () => true),
    count("Still sealed", ({ opened }) => !opened),
    count("In progress", ({ opened, late }) => !late && opened?.outcome.status === "inProgress"),
    count("Judged", ({ opened, late }) => !late && opened?.outcome.status === "mature"),
    count("Not judged", ({ opened, late }) => !late && opened?.outcome.status === "notEvaluable"),
    count("Sealed late", ({ late }) => late),
  ];
  return [
    { blocks: [{ type: "figures", figures }] },
    resultsSection(entries),
    ...callSections(entries, LATEST_SHOWN),
    section("Every call, by month", list(months)),
    section(
      "Check it yourself",
      paragraph([
        "Each call's salted hash is chained to the one before, in ",
        { text: DATA_FILE, link: DATA_FILE },
        ". Copy this site and run ",
        { text: "stock-council verify FOLDER", style: "code" },
        ": it needs no network. Whoever publishes could cut the chain's end off or forge a whole new chain, so keep today's head, and give it later with ",
        { text: "--head", style: "code" },
        ".",
      ]),
      head !== "" && paragraph({ text: head, style: "code" }),
    ),
  ];
}

/** The pages of a forward record by their files' names. They follow from the data alone, so a reader can draw them again. */
export function publishedPages(record: ForwardRecord): Map<string, Document> {
  const entries = record.calls.map((one, at) => ({
    ...one,
    number: at + 1,
    late: Boolean(one.opened && isLate(one, one.opened)),
  }));
  const months = [...new Set(entries.map(monthOf))].reverse().map((month) => ({
    month,
    link: `${month}.html`,
    own: entries.filter((entry) => monthOf(entry) === month),
  }));
  const links = months.map(({ month, link, own }) => ({
    text: `${month}: ${counted(own.length, "call")}`,
    link,
  }));
  const frame = {
    subtitle: `Published ${record.publishedOn}`,
    footer: [
      `${PAGE_MARK} Release ${record.engineVersion}, from the data ${hashOf(record).slice(0, 32)}.`,
      "Research, not investment advice. A call is an opinion, and says nothing of what anyone holds.",
    ],
  };
  const back: Section = { blocks: [paragraph({ text: "The whole record", link: "index.html" })] };
  const about =
    "The live calls of this council, wrong ones included: its first verdict on each close of a listing. A call is sealed first and opened later, and counts only if it was sealed before the close from which it is measured.";
  return new Map<string, Document>([
    ...months.map(({ month, link, own }): [string, Document] => [
      link,
      { ...frame, title: `Calls sealed in ${month}`, sections: [back, ...callSections(own)] },
    ]),
    ["index.html", { ...frame, title: "Forward record", about, sections: overview(record, entries, links) }],
  ]);
}
