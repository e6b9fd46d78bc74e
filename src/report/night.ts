import { formatPercent } from "../domain/format.js";
import { spaced } from "../domain/spelling.js";
import { capitalised } from "../domain/text.js";
import type { Night, NightCycle, NightVerdict } from "../domain/watch/night.js";
import { ACTION_TONES } from "./analysis/wording.js";
import { list, panels, paragraph, section } from "./blocks.js";
import type { Document, Section, Span, Text } from "./document.js";
import { signed } from "./scorecard/wording.js";

/** A digest is read on a phone. */
const MOST_LINES = 12;

const few = (lines: readonly Text[]) =>
  list(
    lines.length > MOST_LINES
      ? [...lines.slice(0, MOST_LINES), `And ${lines.length - MOST_LINES} more.`]
      : lines,
  );

const tickerOf = ({ symbol, analysis }: NightVerdict): Span => ({
  text: symbol,
  style: "strong",
  link: analysis && { analysis },
});
const bookOf = ({ book, cycle }: NightCycle): Span => ({
  text: `Book ${book}`,
  style: "strong",
  link: { book, cycle },
});

function attention({ verdicts, cycles, warnings, held }: Night): Text[] {
  return [
    ...cycles.flatMap((one): Text[] => {
      const unsent = one.orders.some(({ status }) => status === "rejected" || status === "refused");
      const faults = [
        one.halted && " is halted.",
        unsent && " has orders that were not approved, or were refused.",
        one.unchecked.length > 0 && ` could not judge ${one.unchecked.join(", ")}.`,
      ];
      return faults.flatMap((fault) => (fault ? [[bookOf(one), fault]] : []));
    }),
    ...verdicts.flatMap((one): Text[] => [
      ...one.alerts.map((kind) => [
        tickerOf(one),
        kind === "condition" ? ": a condition of its thesis is broken." : `: its ${kind} is reached.`,
      ]),
      ...(!one.action && held.includes(one.symbol) ? [[tickerOf(one), " is held, and has no verdict."]] : []),
    ]),
    ...warnings,
  ];
}

/** Each purchase and sale, and each HOLD that was something else before. */
function verdictLines({ verdicts }: Night): Text[] {
  return verdicts.flatMap((one): Text[] => {
    const { action, was = action } = one;
    if (!action || (action === "HOLD" && was === action)) return [];
    const line = [tickerOf(one), " ", { text: action, tone: ACTION_TONES[action] }];
    return [was === action ? line : [...line, `, was ${was}`]];
  });
}

function cycleLines(one: NightCycle): Text[] {
  return [
    [
      bookOf(one),
      `: ${signed(one.totalReturn)} since it opened${one.orders.length ? "" : ", and no new order"}.`,
    ],
    ...one.exits.map(({ symbol, cause }) => `${one.book} sold ${symbol} at its ${cause}.`),
    ...one.orders.map(
      ({ side, symbol, weight, status }) =>
        `${one.book}: ${side} ${symbol}, ${formatPercent(weight)} of the book (${status === "open" ? "sent" : spaced(status)}).`,
    ),
  ];
}

function outcomeOf({ status, stop }: Night, alerts: number): NonNullable<Document["verdict"]> {
  const remedy = "Running nightly again does only what is missing.";
  if (stop)
    return { word: "Stopped", tone: "bad", text: `At the ${stop.step} step. ${stop.reason} ${remedy}` };
  if (status === "running")
    return { word: "Unfinished", tone: "warn", text: `It is under way, or was cut short. ${remedy}` };
  return alerts
    ? { word: "Done", tone: "warn", text: `${alerts === 1 ? "1 thing needs" : `${alerts} things need`} you.` }
    : { word: "Done", tone: "good", text: "Nothing needs you." };
}

/** A night's digest. It leaves the machine, so it has percentages and no amounts. */
export function nightPage(night: Night): Document {
  const alerts = attention(night);
  const steps = Object.entries(night.steps).map(
    ([name, did]): Text => [{ text: `${capitalised(name)}: `, tone: "muted" }, did],
  );
  return {
    title: `The night of ${night.night}`,
    verdict: outcomeOf(night, alerts.length),
    sections: [
      section("Needs you", few(alerts)),
      section("Books", few(night.cycles.flatMap(cycleLines))),
      section("Verdicts", few(verdictLines(night))),
      section("Steps", list(steps)),
    ],
  };
}

/** The same, as a part of another page. */
export function nightSection(night: Night): Section {
  const { word, tone, text } = outcomeOf(night, attention(night).length);
  const { title, sections } = nightPage(night);
  return section(
    title,
    paragraph([{ text: `${word}. `, tone, style: "strong" }, ...[text].flat()]),
    panels(sections),
  );
}
