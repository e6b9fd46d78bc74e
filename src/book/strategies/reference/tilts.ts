import { z } from "zod";
import { exact } from "../../../domain/account/ticks.js";
import { macroFacts } from "../../../domain/extras/macro.js";
import { areaOf, type Facts } from "../../../domain/facts.js";
import { formatNumber, formatValue } from "../../../domain/format.js";
import type { Policy } from "../../../domain/policy/policy.js";
import { newsFacts } from "../../../domain/press/facts.js";
import { type Claim, claimSchema, claims } from "../../../domain/reports.js";
import { clamp, sum } from "../../../domain/statistics.js";
import type { FactBrief } from "../../../nodes/fact-brief.js";
import { policyOf, type Setting } from "../../strategy.js";
import { type StrategySeat, seatAsker, showClaims, votesOf } from "../seats.js";
import { pressOf, type Weighed } from "./lines.js";

const MAX_TILTS = 3;
const HEADLINES = /^news\.((headline|filing)[1-3]|nextResults)$/;

/** A line with the least and the greatest change of weight that it may be given. */
type Ranged = Weighed & { min: number; max: number };

/** What the reference's seats work from. A line's facts are `line1.*` and so on, in the order of `lines`. */
interface ReferenceBrief {
  date: string;
  lines: readonly Ranged[];
  facts: Facts;
  bull?: Claim[];
  bear?: Claim[];
}

interface Tilt {
  line: string;
  points: number;
  reason: Claim;
}

/** Each line's figures and news, and the markets around the first. */
async function evidenceFor(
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
  showClaims(brief, { bull, bear });
}

/** A twin has nothing to add to the reference. */
const advocate = (side: string): StrategySeat<ReferenceBrief, { case: Claim[] }> => ({
  name: `reference.${side}`,
  like: side,
  show,
  reply: () => z.strictObject({ case: claims(4) }),
  rules: () => ({ case: [] }),
});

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

const ATTEMPTS = 3;

/** Who may tilt: the manager after a debate, one attempt of the manager's alone, or nobody. */
export type Tilter = "debate" | "single" | "nobody";

/** No tilt adds to a line that is falling, or near an event. */
function ranged(line: Weighed, { reference: rules }: Policy): Ranged {
  const { base, reference, cap, trend, event } = line;
  const most = Math.min(rules.maxTilt, rules.maxTiltShare * base);
  const max = trend === "down" || event ? 0 : Math.min(most, cap - reference);
  return { ...line, min: exact(-Math.min(most, reference)), max: exact(max) };
}

/** An attempt as a change for each line, within its range. Increases share the `spare` cash and what the cuts free. */
function changesOf(tilts: readonly Tilt[], lines: readonly Ranged[], spare: number): number[] {
  const changes = lines.map(({ symbol, min, max }) =>
    clamp((tilts.find(({ line }) => line === symbol)?.points ?? 0) / 100, min, max),
  );
  const added = sum(changes.filter((change) => change > 0));
  const room = Math.max(0, spare + added - sum(changes));
  return changes.map((change) => exact(change > 0 && added > room ? (change * room) / added : change));
}

/** From 0 for the same tilts, to 1 for tilts with nothing in common. */
function distance(one: readonly number[], other: readonly number[]): number {
  const apart = sum(one.map((change, at) => Math.abs(change - (other[at] ?? 0))));
  return apart && apart / sum([...one, ...other].map(Math.abs));
}

/** The lines with a model's tilts, and what became of its attempts. */
export async function tilted(
  setting: Setting,
  all: readonly Weighed[],
  date: string,
  tilter: Tilter,
): Promise<{ lines: readonly Weighed[]; notes: string[] }> {
  const policy = policyOf(setting);
  const lines = all.flatMap((line) => (line.trend ? ranged(line, policy) : []));
  const stands = (...notes: string[]) => ({ lines: all, notes });
  if (tilter === "nobody" || !lines.length || !setting.engine.models?.nameFor(manager.like)) return stands();

  const ask = seatAsker(setting);
  const evidence = await evidenceFor(setting, lines, date);
  for (const side of tilter === "debate" ? (["bull", "bear"] as const) : []) {
    const { report, failure } = await ask(advocate(side), evidence);
    if (failure) return stands(`The reference stands, since the ${side} failed: ${failure}`);
    evidence[side] = report.case;
  }
  const said = await votesOf(ask, manager, evidence, tilter === "debate" ? ATTEMPTS : 1);
  // What an unweighed line lacks stays in cash, and what it has is not for others to spend.
  const spare = 1 - sum(all.map(({ trend, base, reference }) => (trend ? reference : base)));
  const attempts = said.map((one) => ({ ...one, changes: changesOf(one.report.tilts, lines, spare) }));
  const ranked = attempts.map((attempt) => ({
    ...attempt,
    remoteness: sum(attempts.map(({ changes }) => distance(attempt.changes, changes))),
    size: sum(attempt.changes.map(Math.abs)),
  }));
  // Between equally typical attempts, the smaller is the cheaper one to be wrong about.
  const [medoid] = ranked.sort((a, b) => exact(a.remoteness) - exact(b.remoteness) || a.size - b.size);
  const failure = said.find((one) => one.failure)?.failure;
  if (failure || !medoid) return stands(`The reference stands, since the manager failed: ${failure}`);
  if (exact(medoid.remoteness) > policy.reference.maxDisagreement * (attempts.length - 1))
    return stands("The reference stands, since the manager's attempts disagree.");

  const reverted = medoid.struck.map(
    ({ reason }) => `A tilt was undone, as its reason failed the audit. ${reason}`,
  );
  const withTilt = (line: Weighed): Weighed => {
    const tilt = medoid.changes[lines.findIndex(({ symbol }) => symbol === line.symbol)];
    if (!tilt) return line;
    const { text, evidence: ids = [] } =
      medoid.report.tilts.find((one) => one.line === line.symbol)?.reason ?? {};
    const cited = ids
      .flatMap((id) => evidence.facts[id] ?? [])
      .map((fact) => `${fact.label}: ${formatValue(fact)}`);
    const note = `${line.note ?? ""} ${text} (${cited.join("; ")})`.trim();
    return { ...line, tilt, final: exact(line.reference + tilt), note };
  };
  const verdict = medoid.size || reverted.length ? [] : ["The manager left the reference as it is."];
  return { lines: all.map(withTilt), notes: [...verdict, ...new Set(reverted)] };
}
