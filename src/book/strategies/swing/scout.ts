import { z } from "zod";
import type { Facts } from "../../../domain/facts.js";
import type { Policy } from "../../../domain/policy/policy.js";
import { type Claim, claimSchema } from "../../../domain/reports.js";
import { voice } from "../../../nodes/say.js";
import type { IdeaStep } from "../../ideas.js";
import type { AskSeat, StrategySeat } from "../seats.js";
import type { Shape } from "./gate.js";
import { type Candidate, candidateFigure } from "./screen.js";

interface Shortlist {
  candidates: readonly Candidate[];
  /** Each candidate's, under ids that begin with its place: `listing1.swing.move`. */
  facts: Facts;
  rules: Policy["swing"];
}

interface Report {
  pitches: (Shape & { ticker: string; argument: Claim })[];
}

/** An idea as the scout leaves it. */
export interface Pitch {
  candidate: Candidate;
  shape: Shape;
  steps: IdeaStep[];
}

const areaAt = (place: number): string => `listing${place + 1}`;
const middle = ({ min, max }: { min: number; max: number }): number => (min + max) / 2;
const usualShape = ({ stopAtrs, targetAtrs, sessions }: Policy["swing"]): Shape => ({
  ...{ stopAtrs: middle(stopAtrs), targetAtrs: middle(targetAtrs) },
  sessions: Math.round(middle(sessions)),
});

/** Picks a few of the screen's listings, and says why and for how long. */
const scout: StrategySeat<Shortlist, Report> = {
  name: "swing.scout",
  like: "news",
  show(brief, { candidates }) {
    for (const [at, { symbol, session }] of candidates.entries())
      brief.facts(`${symbol}, at the close of ${session}`, [areaAt(at)]);
  },
  reply({ candidates, rules }) {
    const within = (number: z.ZodNumber, { min, max }: { min: number; max: number }) =>
      number.min(min).max(max);
    const pitch = z.strictObject({
      ticker: z.enum(candidates.map(({ symbol }) => symbol)),
      argument: claimSchema,
      stopAtrs: within(z.number(), rules.stopAtrs),
      targetAtrs: within(z.number(), rules.targetAtrs),
      sessions: within(z.int(), rules.sessions),
    });
    return z.strictObject({ pitches: z.array(pitch).max(rules.pitches) });
  },
  // It cannot read, so it takes a rise for the market's reading of the news.
  rules: ({ candidates, rules }) => ({
    pitches: candidates
      .flatMap((candidate, at) => {
        const { facts, fresh, symbol: ticker } = candidate;
        const news = fresh[0] ? `, after {${fresh[0]}}` : "";
        const said = voice(facts).say(
          `Buyers took it up {swing.move} on {swing.volume} times its usual volume${news}, which may carry on.`,
        );
        if (!said || !(candidateFigure(candidate, "swing.move") > 0)) return [];
        const argument = { text: said.text, evidence: said.evidence.map((id) => `${areaAt(at)}.${id}`) };
        return { ticker, argument, ...usualShape(rules) };
      })
      .slice(0, rules.pitches),
  }),
  costliest: ({ candidates, rules: { pitches, stopAtrs, targetAtrs, sessions } }) => ({
    pitches: candidates.slice(0, pitches).map(({ symbol: ticker }, at) => ({
      ...{ ticker, argument: { text: "It moved.", evidence: [`${areaAt(at)}.swing.move`] } },
      ...{ stopAtrs: stopAtrs.min, targetAtrs: targetAtrs.max, sessions: sessions.min },
    })),
  }),
};

/** The scout's pitches, one to a listing. One that cites nothing of its own listing is dead, and is still tracked. */
export async function pitchesOf(
  ask: AskSeat,
  candidates: readonly Candidate[],
  rules: Policy["swing"],
): Promise<{ pitches: Pitch[]; failure?: string }> {
  if (!candidates.length) return { pitches: [] };
  const facts = Object.fromEntries(
    candidates.flatMap((one, at) =>
      Object.entries(one.facts).map(([id, fact]) => [`${areaAt(at)}.${id}`, fact]),
    ),
  );
  const { report, struck, failure } = await ask(scout, { candidates, facts, rules });
  if (failure !== undefined) return { pitches: [], failure };
  const pitches = candidates.flatMap((candidate, at): Pitch | [] => {
    const own = `${areaAt(at)}.`;
    const pitch = report.pitches.find(({ ticker }) => ticker === candidate.symbol);
    const fault = struck.find(({ ticker }) => ticker === candidate.symbol)?.reason;
    if (!pitch && !fault) return [];
    const { stopAtrs, targetAtrs, sessions } = pitch ?? usualShape(rules);
    const evidence = pitch?.argument.evidence.flatMap((id) =>
      id.startsWith(own) ? id.slice(own.length) : [],
    );
    const shape = { stopAtrs, targetAtrs, sessions };
    if (pitch && evidence?.length) {
      const [text, claims] = [`For up to ${sessions} sessions.`, [{ text: pitch.argument.text, evidence }]];
      return { candidate, shape, steps: [{ stage: "scout", outcome: "passed", text, claims }] };
    }
    const text = `Its pitch was struck. ${pitch ? "It cites nothing of this listing." : fault}`;
    return { candidate, shape, steps: [{ stage: "scout", outcome: "died", text }] };
  });
  return { pitches };
}
