import { z } from "zod";
import { macroFacts } from "../../../domain/extras/macro.js";
import { areaOf, type Facts } from "../../../domain/facts.js";
import { formatNumber } from "../../../domain/format.js";
import { newsFacts } from "../../../domain/press/facts.js";
import { type Claim, claimSchema, claims } from "../../../domain/reports.js";
import type { FactBrief } from "../../../nodes/fact-brief.js";
import type { Setting } from "../../strategy.js";
import type { StrategySeat } from "../seats.js";
import { pressOf, type Weighed } from "./lines.js";

const MAX_TILTS = 3;
const HEADLINES = /^news\.((headline|filing)[1-3]|nextResults)$/;

/** A line with the least and the greatest change of weight that it may be given. */
export type Ranged = Weighed & { min: number; max: number };

/** What the reference's seats work from. A line's facts are `line1.*` and so on, in the order of `lines`. */
interface ReferenceBrief {
  date: string;
  lines: readonly Ranged[];
  facts: Facts;
  bull?: Claim[];
  bear?: Claim[];
}

export interface Tilt {
  line: string;
  points: number;
  reason: Claim;
}

/** Each line's figures and news, and the markets around the first. */
export async function evidenceFor(
  setting: Setting,
  lines: readonly Ranged[],
  date: string,
): Promise<ReferenceBrief> {
  const press = await Promise.all(lines.map(({ symbol }) => pressOf(setting, symbol, date)));
  const first = press.find(Boolean);
  const facts: Facts = first ? macroFacts(first, {}).facts : {};
  for (const [at, { reference, figures }] of lines.entries()) {
    const [area, snapshot] = [`line${at + 1}`, press[at]];
    const add = (id: string, label: string, value = 0): void => {
      facts[`${area}.${id}`] = { label, value, unit: "fraction", asOf: date, source: "reference" };
    };
    add("reference", "Reference weight", reference);
    add("closeVsSma200", "Close against its 200-day average", figures?.close);
    add("sma50VsSma200", "50-day against the 200-day average", figures?.sma50);
    add("volatility", "Annual volatility", figures?.volatility);
    for (const [id, fact] of Object.entries(snapshot ? newsFacts(snapshot).facts : {}))
      if (HEADLINES.test(id)) facts[id.replace(areaOf(id), area)] = fact;
  }
  return { date, lines, facts };
}

function show(brief: FactBrief, { date, lines, bull = [], bear = [] }: ReferenceBrief): void {
  brief.section("The day", [`Today is ${date}.`]).facts("Markets", ["macro"]);
  for (const [at, { symbol, trend, min, max }] of lines.entries()) {
    const range = `${formatNumber(min * 100)} to ${formatNumber(max * 100)} points`;
    brief.facts(`${symbol}: trend ${trend}, may be tilted by ${range}`, [`line${at + 1}`]);
  }
  for (const [side, said] of Object.entries({ bull, bear }))
    brief.section(
      `From the ${side}`,
      said.map((claim) => brief.claim(claim)),
    );
}

/** A twin has nothing to add to the reference. */
const advocate = (side: string): StrategySeat<ReferenceBrief, { case: Claim[] }> => ({
  name: `reference.${side}`,
  like: side,
  show,
  reply: () => z.strictObject({ case: claims(4) }),
  rules: () => ({ case: [] }),
});

export const bull = advocate("bull");
export const bear = advocate("bear");

export const manager: StrategySeat<ReferenceBrief, { tilts: Tilt[] }> = {
  name: "reference.manager",
  like: "portfolioManager",
  show,
  reply({ lines }) {
    const tilt = z.strictObject({
      line: z.enum(lines.map(({ symbol }) => symbol)),
      points: z
        .number()
        .min(Math.floor(100 * Math.min(...lines.map(({ min }) => min))))
        .max(Math.ceil(100 * Math.max(...lines.map(({ max }) => max)))),
      reason: claimSchema,
    });
    return z.strictObject({ tilts: z.array(tilt).max(MAX_TILTS) });
  },
  rules: () => ({ tilts: [] }),
};
