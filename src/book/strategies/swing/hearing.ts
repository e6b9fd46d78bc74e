import { z } from "zod";
import type { Facts } from "../../../domain/facts.js";
import { formatNumber } from "../../../domain/format.js";
import type { Policy } from "../../../domain/policy/policy.js";
import { type Claim, claims, required } from "../../../domain/reports.js";
import { allAnswered } from "../../../graph/turn.js";
import type { FactBrief } from "../../../nodes/fact-brief.js";
import { first, voice } from "../../../nodes/say.js";
import type { IdeaStep } from "../../ideas.js";
import { type AskSeat, type StrategySeat, showClaims, votesOf } from "../seats.js";
import type { Levels } from "./gate.js";
import type { Candidate } from "./screen.js";

/** A trade with no word of why it was pitched: all that the sceptic is given. */
interface BlindTrade {
  symbol: string;
  session: string;
  facts: Facts;
  levels: Levels;
  policy: Policy;
}

/** The same with what has been said of it, by seat. */
interface Argued extends BlindTrade {
  heard: Record<string, readonly Claim[]>;
}

function showTrade(
  brief: FactBrief,
  { symbol, session, levels: { limit, stop, target, until } }: BlindTrade,
): void {
  brief
    .section("The trade", [
      `Buy ${symbol} in the next session at up to ${limit}, with a stop at ${stop} and a target of ${target}. Sell by ${until}.`,
    ])
    .facts(`At the close of ${session}`, ["swing", "market", "news"])
    .facts("A session before, when it was pitched", ["earlier"]);
}

function showArgued(brief: FactBrief, argued: Argued): void {
  showTrade(brief, argued);
  showClaims(brief, argued.heard);
}

const verdictSchema = z.strictObject({ reasons: required(2), verdict: z.enum(["pass", "wait", "reject"]) });

/** Judges the trade on the facts alone. */
export const sceptic: StrategySeat<BlindTrade, z.infer<typeof verdictSchema>> = {
  name: "swing.sceptic",
  like: "safe",
  show: showTrade,
  reply: () => verdictSchema,
  costliest: () => ({ verdict: "pass", reasons: [] }),
  rules({ facts }) {
    const { value, say } = voice(facts);
    const bounce = value("market.vsSma50") < 0;
    const reason = bounce
      ? say("It is a bounce, still {+market.vsSma50} under its 50-day average.")
      : say("It closed {swing.closeInRange} of the way up the session's range.");
    const verdict = bounce ? "reject" : value("swing.closeInRange") >= 0.5 ? "pass" : "wait";
    return { verdict, reasons: first(1, reason) };
  },
};

/** After a wait, the move and the volume that count are those of the day of the pitch. */
const dayOfPitch = (facts: Facts): string => (facts["earlier.swing.move"] ? "earlier.swing" : "swing");

const caseSchema = z.strictObject({ points: claims(3) });
type Advocate = StrategySeat<Argued, z.infer<typeof caseSchema>>;

const bull: Advocate = {
  name: "swing.bull",
  like: "bull",
  show: showArgued,
  reply: () => caseSchema,
  rules({ facts, policy: { swing } }) {
    const { value, say } = voice(facts);
    const day = dayOfPitch(facts);
    const points = first(
      3,
      value(`${day}.moveAtrs`) >= swing.minMove &&
        say(`A rise of {${day}.moveAtrs} ATRs is no ordinary day.`),
      value(`${day}.volume`) >= swing.minVolume &&
        say(`Volume of {${day}.volume} times the usual bears it out.`),
      value("market.return1m") > 0 && say("It has gained {market.return1m} in a month."),
    );
    return { points };
  },
};

const bear: Advocate = {
  ...bull,
  name: "swing.bear",
  like: "bear",
  rules({ facts, policy: { swing, twins } }) {
    const { value, say } = voice(facts);
    const day = dayOfPitch(facts);
    const points = first(
      3,
      value("market.rsi14") >= twins.overboughtRsi && say("An RSI of {market.rsi14} is overbought."),
      value(`${day}.volume`) < swing.minVolume && say(`Volume was only {${day}.volume} times the usual.`),
      value("market.return1m") < 0 && say("It is still down {+market.return1m} in a month."),
    );
    return { points };
  },
};

const voteSchema = z.strictObject({ reasons: required(2), enter: z.boolean() });

/** Votes on the entry. Code has set the levels, and sets the size. */
const manager: StrategySeat<Argued, z.infer<typeof voteSchema>> = {
  name: "swing.manager",
  like: "portfolioManager",
  show: showArgued,
  reply: () => voteSchema,
  // What is held is not screened again.
  costliest: () => ({ enter: false, reasons: [] }),
  rules: ({ heard: { bull = [], bear = [] } }) => ({ enter: bull.length > bear.length, reasons: [] }),
};

const VOTES = 3;
const MAJORITY = 2;

const VERDICTS = {
  pass: { outcome: "passed", text: "Pass." },
  wait: { outcome: "waits", text: "Wait one session, for a higher close." },
  reject: { outcome: "died", text: "Reject." },
} as const;

const failedAt = (stage: IdeaStep["stage"], failure: string): IdeaStep => ({
  stage,
  outcome: "failed",
  text: `Its model failed, so nothing is entered. ${failure}`,
});

/** Whether the one session since a wait closed higher. Nothing while no session has passed. */
export function confirmation({ snapshot: { prices } }: Candidate, session: string): IdeaStep | undefined {
  const [then, ...since] = prices.bars.filter(({ date }) => date >= session);
  const [next] = since;
  if (!then || !next) return undefined;
  if (since.length > 1)
    return { stage: "wait", outcome: "died", text: `No cycle took it up after the session of ${next.date}.` };
  const isUp = next.close > then.close;
  const text = `On ${next.date} it closed at ${formatNumber(next.close, 4)}, ${isUp ? "" : "not "}above ${formatNumber(then.close, 4)}.`;
  return { stage: "wait", outcome: isUp ? "passed" : "died", text };
}

/** The steps from the sceptic to the vote, as far as an idea comes. One that is back from a wait has met the sceptic. */
export async function hear(
  ask: AskSeat,
  trade: BlindTrade,
  before: readonly IdeaStep[],
): Promise<IdeaStep[]> {
  const steps: IdeaStep[] = [];
  if (!before.some(({ stage }) => stage === "sceptic")) {
    const { report, failure } = await ask(sceptic, trade);
    if (failure !== undefined) return [failedAt("sceptic", failure)];
    steps.push({ stage: "sceptic", ...VERDICTS[report.verdict], claims: report.reasons });
    if (report.verdict !== "pass") return steps;
  }
  const argued = () => {
    const said = [...before, ...steps].flatMap(({ stage, claims }) => (claims ? [[stage, claims]] : []));
    return { ...trade, heard: Object.fromEntries(said) };
  };
  const cases = await allAnswered([ask(bull, argued()), ask(bear, argued())]);
  for (const [at, { report, failure }] of cases.entries()) {
    const stage = at ? "bear" : "bull";
    if (failure !== undefined) return [...steps, failedAt(stage, failure)];
    const claims = report.points;
    steps.push({ stage, outcome: "passed", text: claims.length ? "" : "Nothing to add.", claims });
  }
  const votes = await votesOf(ask, manager, argued(), VOTES);
  const cast = votes.flatMap(({ report, failure }) => (failure === undefined ? report : []));
  const ayes = cast.filter(({ enter }) => enter).length;
  const enters = ayes >= MAJORITY;
  const failure = votes.find((vote) => vote.failure !== undefined)?.failure;
  if (!enters && failure !== undefined && cast.length - ayes < MAJORITY)
    return [...steps, failedAt("manager", failure)];
  const claims = cast.find(({ enter }) => enter === enters)?.reasons;
  const text = `${ayes} of ${VOTES} to enter.`;
  return [...steps, { stage: "manager", outcome: enters ? "passed" : "died", text, claims }];
}
