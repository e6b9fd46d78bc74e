import type { Fact, Facts } from "../facts.js";
import { formatValue } from "../format.js";
import { QUOTED_IN_HUNDREDTHS } from "../listing/money.js";
import { figuresIn, type Quantity, type UnitKind, type WrittenFigure } from "./figures.js";
import * as words from "./vocabulary.js";

type Known = Omit<Quantity, "step">;

/** The kinds of shown figure that a written one may stand for. */
const STANDS_FOR: Record<UnitKind, readonly UnitKind[]> = {
  percent: ["percent"],
  money: ["money"],
  multiple: ["multiple", "bare"],
  bare: ["bare", "multiple", "money"],
};
const SMALL_COUNT = 12;
/** How far a round number such as 780, or one written with "about", may be from the figure. */
const ROUNDING = 0.05;
/** How far "more than 10%" may be from the figure. */
const BOUND = 0.35;
/** Facts that are changes, of which "rose" and "fell" can be said. */
const CHANGE = /growth|return|trend|excess|revision|gain/i;
/** Facts that are distances, which may be written with either sign. */
const UNSIGNED = /atr|costs|volatility|spread/i;

function knownOf({ value, unit }: Fact): Known[] {
  if (typeof value !== "number") return [];
  const size = Math.abs(value);
  if (unit === "fraction") return [{ value: size * 100, kind: "percent" }];
  if (!/^[A-Z]{3}$/.test(unit)) return [{ value: size, kind: "bare" }];
  return [{ value: size, kind: "money", currency: unit }];
}

/** Other ways to write a fact, which would match too much unless the claim cites it. */
function restated(fact: Fact): Known[] {
  if (typeof fact.value === "string") return quantitiesIn(fact.value, false);
  const size = Math.abs(fact.value);
  if (fact.unit === "fraction") return [size, size * 100].map((value) => ({ value, kind: "bare" }));
  if (fact.unit === "multiple") return [{ value: size * 100, kind: "percent" }];
  return QUOTED_IN_HUNDREDTHS.has(fact.unit) && size < 1e4 ? [{ value: size * 100, kind: "bare" }] : [];
}

function quantitiesIn(text: string, english: boolean): Known[] {
  return figuresIn(text, english).flatMap((figure) => figure.quantities);
}

/** The step that a round number implies: 10 for 780, 100 for 1,200. */
function roundStep({ value, step }: Quantity): number {
  let digits = Math.round(value / step);
  let wider = step;
  for (; digits > 0 && digits % 10 === 0; digits /= 10) wider *= 10;
  return wider;
}

/** How loosely a figure is meant. With no word to say so, it is `plain`. */
type Hedge = "about" | "over" | "under" | "plain";

function hedgeOf({ before, after }: WrittenFigure): Hedge {
  if (words.ROUGHLY.test(before) || words.OR_SO.test(after)) return "about";
  if (words.MORE_THAN.test(before) || words.OR_MORE.test(after)) return "over";
  return words.LESS_THAN.test(before) || words.OR_LESS.test(after) ? "under" : "plain";
}

/** Whether `written` is `known`, rounded as written or, given its hedge, as loosely as that says. */
function agrees(written: Quantity, known: Known, hedge?: Hedge): boolean {
  if (!STANDS_FOR[written.kind].includes(known.kind)) return false;
  if (written.currency && known.currency && written.currency !== known.currency) return false;
  const { value, step } = written;
  const off = Math.abs(known.value - value);
  if (off <= step * 0.500001) return true;
  if (off > value * BOUND) return false;
  // Zeros after the decimal mark are precision, not roundness.
  const round = value < 1e4 && step < 1 ? step : roundStep(written);
  if (off <= Math.min(round / 2, value * ROUNDING)) return true;
  const loose = Math.round(value / round) % 5 === 0 ? round * 5 : round;
  if (hedge === "about") return off <= Math.min(loose, value * ROUNDING * 2);
  // Decimals that were cut off rather than rounded: 6.5% for 6.56%.
  if (hedge === "plain")
    return step < 1 && known.value > value && off < Math.min(step * 0.999, value * ROUNDING);
  return off < loose && hedge === (known.value > value ? "over" : "under");
}

/** A day and a month with no year: 4/29, 29/4, 04-29, and the 29.04. of German. */
const SHORT_DATE = /(?<![\d.,/-]|\p{Sc})(\d\d?)(?:[/-]|\.(?=\d\d?\.))(\d\d?)(?![\d/x×]|[.,]\d| ?%)/gu;

/** Such a date looks like a figure, so it is taken for a date only when that day was shown. */
function withoutShownDays(text: string, shown: string, english: boolean): string {
  const isShown = (month: string, day: string): boolean =>
    shown.includes(`-${month.padStart(2, "0")}-${day.padStart(2, "0")}`);
  return text.replace(SHORT_DATE, (written, a: string, b: string) => {
    const date = written.includes(".") ? !english && isShown(b, a) : isShown(a, b) || isShown(b, a);
    return date ? "§" : written;
  });
}

/** A year, a small count, a name's number or a convention of the trade, which need not have been shown. */
function isCommonplace({ written, quantities, before, after }: WrittenFigure, text: string): boolean {
  const [{ value, kind } = { value: 0, kind: "bare" }] = quantities;
  const compared = words.MORE_THAN.test(before) || words.LESS_THAN.test(before);
  if (compared && (kind === "percent" ? value === 100 || value === 0 : kind !== "money" && value === 1)) {
    return true;
  }
  if (kind !== "bare" || !/^\d+$/.test(written)) return false;
  if (words.MEASURE.test(before) || words.MEASURE_AFTER.test(after)) return false;
  if (value <= SMALL_COUNT || (value >= 1950 && value <= 2060)) return true;
  if ([30, 40, 50, 60, 70].includes(value) && /RSI|oversold|overbought/i.test(text)) return true;
  if (value === 100 && /(out of |\/)$/.test(before)) return true;
  const named = /(?:[^.!?:] \p{Lu}[\p{L}&]*| i\p{Lu}\p{L}+) $|\p{L}-$/u.test(before) && value < 1e4;
  return named || words.NUMBERED_NAME.test(before) || /^[º°ª]/.test(after);
}

/** The cited fact whose sign the figure reverses, as in "revenue grew 5%" when it fell by 5%. */
function reversed(figure: WrittenFigure, cited: [string, Fact][]): Fact | undefined {
  const mark = /(?:^|[ (])(?:\p{Sc}|[A-Z]{3} )?([-+])\p{Sc}?$/u.exec(figure.before)?.[1];
  const rose = mark ? mark === "+" : words.ROSE.test(figure.before);
  if (!mark && !rose && !words.FELL.test(figure.before)) return undefined;
  const meant = cited.filter(([, fact]) => matches(figure, knownOf(fact)));
  const opposed = ([id, { value }]: [string, Fact]) =>
    (mark ? !UNSIGNED.test(id) : CHANGE.test(id)) && (rose ? Number(value) < 0 : Number(value) > 0);
  return meant.every(opposed) ? meant[0]?.[1] : undefined;
}

function matches(figure: WrittenFigure, known: readonly Known[], hedge?: Hedge): boolean {
  return figure.quantities.some((written) => known.some((one) => agrees(written, one, hedge)));
}

/** What a seat may take its figures from. */
interface Grounds {
  shown: string;
  facts: Facts;
  /** The reply's own numeric fields. A name that ends in `Percent` is a percentage. */
  own: Record<string, number>;
  language: string | null;
}

/** Gives a function that says why a claim's figures cannot stand, or `undefined` when they all can. */
export function figureCheck({ shown, facts, own, language }: Grounds) {
  const english = !language || /^(en\b|english)/i.test(language);
  const chosen = Object.entries(own).map(
    ([field, value]): Known => ({
      value: Math.abs(value),
      kind: /Percent$/.test(field) ? "percent" : "bare",
    }),
  );
  // Most figures are a cited fact's, so the prompt is read only when one is not.
  let anywhere: Known[] | undefined;
  const shownAnywhere = () => {
    anywhere ??= [
      ...Object.values(facts).flatMap(knownOf),
      ...quantitiesIn(shown.replace(/«[^«»]*»/g, "§"), english),
    ];
    return anywhere;
  };

  return (text: string, evidence: readonly string[]): string | undefined => {
    if (!/\p{Nd}/u.test(text)) return undefined;
    const cited = evidence.flatMap((id): [string, Fact][] => (facts[id] ? [[id, facts[id]]] : []));
    const inCited = cited.flatMap(([, fact]) => [...knownOf(fact), ...restated(fact)]);
    for (const figure of figuresIn(withoutShownDays(text, shown, english), english)) {
      if (matches(figure, chosen)) continue;
      const fact = reversed(figure, cited);
      if (fact) return `It gives ${figure.written} the wrong sign: ${fact.label} is ${formatValue(fact)}.`;
      if (matches(figure, inCited, hedgeOf(figure)) || isCommonplace(figure, text)) continue;
      if (!matches(figure, shownAnywhere()))
        return `The figure ${figure.written} matches nothing that the seat was shown.`;
    }
    return undefined;
  };
}
