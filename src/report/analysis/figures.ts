import type { Analysis } from "../../domain/analysis.js";
import { agree } from "../../domain/company/subject.js";
import { sourceName } from "../../domain/display-names.js";
import { type Facts, numberOf, textOf } from "../../domain/facts.js";
import { counted, formatNumber, formatValue } from "../../domain/format.js";
import { spaced } from "../../domain/spelling.js";
import { capitalised, listOf } from "../../domain/text.js";
import { signalsOf } from "../../domain/turns.js";
import { aside, panels, section, table } from "../blocks.js";
import type { Cell, Figure, Section, Span, Tone } from "../document.js";
import { right } from "../document.js";

const KEY_FIGURES = {
  "fundamentals.marketValue": "Market value",
  "fundamentals.pe": "P/E",
  "fundamentals.underlyingPe": "Underlying P/E",
  "fundamentals.pb": "P/B",
  "fundamentals.roe": "ROE",
  "fundamentals.revenueGrowth": "Revenue growth",
  "fundamentals.dividendYield": "Yield",
  "fundamentals.debtToEquity": "D/E",
  "market.return12m": "12-month return",
  "market.volatility": "Volatility",
};

const idsIn = (area: string, names: string) => names.split(" ").map((name) => `${area}.${name}`);
const fundamentals = (names: string) => idsIn("fundamentals", names);

const DATA_BLOCK = {
  Valuation: fundamentals(
    "marketValue pe underlyingPe midCyclePe pb ps evToEbitda peg fcfYield dividendYield",
  ),
  "Profit and growth": fundamentals(
    "revenue netIncome oneOffGain grossMargin operatingMargin roe roa revenueGrowth epsGrowth",
  ),
  "Balance sheet": fundamentals(
    "equity netDebt debtToEquity netDebtToEbitda netDebtToAssets interestCover equityToAssets currentRatio quickRatio",
  ),
  "Cash and shareholders": fundamentals(
    "operatingCashFlow freeCashFlow cashConversion payout dividendGrowth shareGrowth insiderOwnership estimateRevision",
  ),
  Trading: idsIn("market", "return3m return12m excess12m fromHigh rsi14 volatility beta turnover"),
};

const MERITS: Record<Analysis["decision"]["merits"], Tone> = {
  attractive: "good",
  mixed: "warn",
  unattractive: "bad",
  unknown: "muted",
};

const SUBJECTS: Record<string, string> = { market: "the chart", fundamentals: "the business at this price" };

const peerOf = (facts: Facts, id: string) => facts[id.replace(/^\w+/, "peers")];

/** The underlying P/E is worth a line only where it differs from the reported one. */
const ownOf = (facts: Facts, id: string) =>
  id === "fundamentals.underlyingPe" && !facts["fundamentals.oneOffGain"] ? undefined : facts[id];

/** The filed EPS can count other shares than the market value does, such as none of those held in a trust. */
function otherPe(facts: Facts): string | undefined {
  const [pe, value, profit] = ["pe", "marketValue", "netIncome"].map((name) => facts[`fundamentals.${name}`]);
  if (!pe || !value || profit?.unit !== value.unit || profit.asOf !== pe.asOf) return undefined;
  const byValue = Number(value.value) / Number(profit.value);
  if (agree(byValue, Number(pe.value), 1.03)) return undefined;
  return `on EPS; ${formatValue({ ...pe, value: byValue })} on market value`;
}

export function keyFigures({ facts }: Analysis): Figure[] {
  return Object.entries(KEY_FIGURES).flatMap(([id, label]) => {
    const fact = ownOf(facts, id);
    if (!fact) return [];
    // The table of years shows the same measure, so a later one needs its date.
    const [shown, span] =
      id === "fundamentals.debtToEquity" ? ["fundamentals.debt", "at"] : [id, "twelve months to"];
    const lastYear = facts[`${shown}Year1`]?.asOf;
    const dated = lastYear && fact.asOf > lastYear && `${span} ${fact.asOf.slice(0, 7)}`;
    const note =
      [fact.caveat, dated, id === "fundamentals.pe" && otherPe(facts)].filter(Boolean).join(", ") ||
      undefined;
    return [{ label, value: formatValue(fact), note }];
  });
}

/** The view of the company itself, whatever the thesis and the account allow. */
export function meritsText({ decision, score, turns, facts }: Analysis): (Span | string)[] {
  // With no headline the gaps call the news unavailable, so nobody has a view of it.
  const signals = Object.entries(signalsOf(turns)).filter(
    ([seat]) => seat !== "news" || facts["news.headline1"],
  );
  const views = (["bullish", "neutral", "bearish"] as const).flatMap((signal) => {
    const seats = signals
      .filter(([, given]) => given === signal)
      .map(([seat]) => SUBJECTS[seat] ?? spaced(seat));
    return seats.length ? [`${signal} on ${listOf(seats)}`] : [];
  });
  return [
    {
      text: `${capitalised(decision.merits)}.`,
      tone: MERITS[decision.merits],
      style: "strong",
    },
    score.value === null
      ? ""
      : {
          text: ` Scores ${formatNumber(score.value, 1)} out of 10 on our checklist.`,
          cites: ["fundamentals.score"],
        },
    views.length ? ` Our analysts are ${views.join("; ")}.` : "",
  ];
}

export function nextResultsText({ facts, decision }: Analysis): Span {
  const [date, days] = [textOf(facts, "news.nextResults"), numberOf(facts, "news.daysToResults")];
  if (!date) return { text: "The date of the next results is not known." };
  const when = days
    ? `, in ${counted(days, "day")}, ${days <= decision.horizonDays ? "within" : "beyond"} the horizon`
    : "";
  return { text: `Next results on ${date}${when}.`, cites: ["news.nextResults"] };
}

function dataPanel(title: string, ids: readonly string[], facts: Facts): Section {
  const compared = ids.some((id) => facts[id] && peerOf(facts, id));
  const rows = ids.flatMap((id): Cell[][] => {
    const [fact, peers] = [ownOf(facts, id), peerOf(facts, id)];
    if (!fact) return [];
    const label =
      peers?.caveat && peers.caveat !== fact.caveat ? `${fact.label} (peers: ${peers.caveat})` : fact.label;
    return [[label, formatValue(fact), peers ? { text: formatValue(peers), tone: "muted" } : ""]];
  });
  const figures = compared ? ["Company", "Peers"] : [""];
  return section(title, table(["", ...figures.map(right)], rows));
}

export function dataSection({ facts }: Analysis): Section {
  const [period, peers] = [facts["fundamentals.period"], textOf(facts, "peers.names")];
  const basis = [
    period && `Accounts to ${period.value}, from ${sourceName(period.source)}.`,
    peers && !facts["peers.names"]?.caveat && `Peers are the median of ${peers}.`,
  ];
  return section(
    "The figures",
    aside(basis.filter(Boolean).join(" ")),
    panels(Object.entries(DATA_BLOCK).map(([title, ids]) => dataPanel(title, ids, facts))),
  );
}
