import type { Analysis } from "../../domain/analysis.js";
import { type Fact, type Facts, numberOf, textOf } from "../../domain/facts.js";
import { formatValue } from "../../domain/format.js";
import { listOf } from "../../domain/text.js";
import { aside, dotted, paragraph, table } from "../blocks.js";
import { type Block, type Cell, right, type Span } from "../document.js";
import type { Said } from "./said.js";
import { gapsOn } from "./summary.js";

const COLUMNS = { marketValue: "Market value", pe: "P/E", pb: "P/B", evToEbitda: "EV/EBITDA", roe: "ROE" };
const NEAREST_SHOWN = 2;

/** The numbers of the peers in the table, from 1. */
function numbersIn(facts: Facts): number[] {
  const numbers: number[] = [];
  while (facts[`peers.company${numbers.length + 1}`]) numbers.push(numbers.length + 1);
  return numbers;
}

/** The company's own figure. Its P/E is without one-off gains, as in its place among the peers. */
function ownOf(facts: Facts, name: string): Fact | undefined {
  return (name === "pe" && facts["fundamentals.underlyingPe"]) || facts[`fundamentals.${name}`];
}

function isAdjusted(facts: Facts): boolean {
  return Boolean(facts["fundamentals.oneOffGain"] && facts["fundamentals.underlyingPe"]);
}

/** "P/E 12 and ROE 9%", of the peers' median or, by its number, of one of them. */
function ratiosOf(facts: Facts, number: number | "" = ""): string {
  const known = (["pe", "pb", "roe"] as const).flatMap((name) => {
    const fact = facts[`peers.${name}${number}`];
    return fact ? `${COLUMNS[name]} ${formatValue(fact)}` : [];
  });
  return listOf(known);
}

/** The company's place among its peers; or the nearest in size with their own figures, and why there is no more. */
export function peersText(analysis: Analysis, said: Said): Span {
  const { facts } = analysis;
  const [names, place, medians] = [
    textOf(facts, "peers.names"),
    textOf(facts, "peers.place"),
    ratiosOf(facts),
  ];
  // A record of release 0.1.0 has medians, and no place or table.
  if (names && medians && !place)
    return { text: `They are ${names} (median ${medians}).`, cites: ["peers.names"] };
  if (names && place) {
    const basis = isAdjusted(facts) ? ", once its own one-off gain is taken out" : "";
    const theirs = ` (${medians && `median ${medians}, `}on the source's figures for them)`;
    return { text: `Beside ${names}${theirs}, it has ${place}${basis}.`, cites: ["peers.names"] };
  }
  const size = (id: string): number => Math.log(numberOf(facts, id) ?? 1);
  const away = (n: number): number =>
    Math.abs(size(`peers.marketValue${n}`) - size("fundamentals.marketValue"));
  const nearest = numbersIn(facts)
    .filter((n) => ratiosOf(facts, n) && textOf(facts, "company.kind") !== "holding")
    .sort((a, b) => away(a) - away(b))
    .slice(0, NEAREST_SHOWN)
    .map((n) => `${textOf(facts, `peers.company${n}`)} has ${ratiosOf(facts, n)}`);
  const figures = nearest.length ? `In its industry, on the source's figures, ${nearest.join("; ")}.` : "";
  return { text: `${figures} ${said.once(gapsOn(analysis, "peers"))}`.trim() };
}

/** The company above its peers and their median. */
export function peerBlocks(analysis: Analysis, said: Said): Block[] {
  const { facts, instrument } = analysis;
  const numbers = numbersIn(facts);
  if (!numbers.length) return [paragraph(peersText(analysis, said))];
  const columns = Object.entries(COLUMNS).filter(([name]) => numbers.some((n) => facts[`peers.${name}${n}`]));
  const cells = (factOf: (name: string) => Fact | undefined, style?: "strong"): Cell[] =>
    columns.map(([name]) => {
      const fact = factOf(name);
      return fact && { text: formatValue(fact), style };
    });
  const medians = columns.map(([name]) => facts[`peers.${name}`]);
  const place = textOf(facts, "peers.place");
  const rows: Cell[][] = [
    [{ text: instrument.symbol, style: "strong" }, ...cells((name) => ownOf(facts, name), "strong")],
    ...numbers.map((n) => [
      dotted(textOf(facts, `peers.company${n}`), textOf(facts, `peers.name${n}`)),
      ...cells((name) => facts[`peers.${name}${n}`]),
    ]),
  ];
  if (medians.some(Boolean))
    rows.push(["Peers' median", ...medians.map((one) => (one ? formatValue(one) : ""))]);
  const unlike = (place || medians.some(Boolean)) && textOf(facts, "peers.unlike");
  const notes = [
    unlike && `Only those of like size are compared: ${unlike}.`,
    "The others' figures are the source's totals, with any one-off gains, and can differ from their own statements; one industry can hold unlike businesses.",
    isAdjusted(facts) && "Its own P/E and ROE are without its one-off gain.",
  ];
  return [
    paragraph(place ? `It has ${place}.` : said.once(gapsOn(analysis, "peers"))),
    table(["", ...columns.map(([, title]) => right(title))], rows),
    aside(notes.filter(Boolean).join(" ")),
  ];
}
