import type { z } from "zod";
import type { Facts } from "../../domain/facts.js";
import type { Claim } from "../../domain/reports.js";
import type { Struck } from "../../domain/turns.js";
import { allAnswered, questionOn, refuseIfStrict } from "../../graph/turn.js";
import { Budget } from "../../models/budget.js";
import { FactBrief } from "../../nodes/fact-brief.js";
import type { Setting } from "../strategy.js";

/** A seat of a strategy's own. Its prompt is `prompts/<name>.md`, and it hears only what `show` writes. */
export interface StrategySeat<Input extends { facts: Facts }, Report> {
  /** Dotted, such as `reference.bull`. */
  name: string;
  /** The council's seat whose model takes it. */
  like: string;
  show(brief: FactBrief, input: Input): void;
  /** Claims are audited at its top, in its lists and in their items. An item falls with its claim. */
  reply(input: Input): z.ZodType<Report>;
  /** The rules twin. */
  rules(input: Input): Report;
  /** For an estimate: the reply that leads to the most calls, where its twin's would lead to fewer. */
  costliest?(input: Input): Report;
}

/** What other seats have said, each under its name. */
export function showClaims(brief: FactBrief, heard: Record<string, readonly Claim[]>): void {
  for (const [seat, said] of Object.entries(heard))
    brief.section(
      `From the ${seat}`,
      said.map((claim) => brief.claim(claim)),
    );
}

/** One answer. With a `failure`, a model was asked and the report is its twin's. */
interface SeatAnswer<Report> {
  report: Report;
  by: "model" | "rules";
  struck: Struck[];
  failure?: string;
}

/** Answers with different `vote`s are independent. It throws only for a wrong key, a spent quota or budget, or `strict`. */
export type AskSeat = <Input extends { facts: Facts }, Report>(
  seat: StrategySeat<Input, Report>,
  input: Input,
  vote?: number,
) => Promise<SeatAnswer<Report>>;

/** Asks seats for one plan, which counts as one run against `budgetUsd`. */
export function seatAsker({ engine, options, onAsked, rehearse }: Setting): AskSeat {
  const { models } = engine;
  const { fresh = false, signal, budgetUsd } = options;
  const budget = budgetUsd === undefined ? undefined : new Budget(budgetUsd);
  const scope = engine.within(options.scope).store?.scope ?? options.scope;
  return async (seat, input, vote = 1) => {
    const byRules = (rules = seat.rules) => ({ report: rules(input), by: "rules" as const, struck: [] });
    if (!models?.nameFor(seat.like)) return byRules();
    const brief = new FactBrief(input.facts);
    seat.show(brief, input);
    const { question } = questionOn(brief, { name: seat.name }, seat.reply(input), engine);
    rehearse?.(seat.like, question);
    if (rehearse) return byRules(seat.costliest);
    const call = { seat: seat.like, round: 1, vote, fresh, scope, budget, config: { signal } };
    const answer = await models.ask({ ...question, ...call });
    const { struck = [] } = answer;
    onAsked?.(seat.like, "failure" in answer);
    if ("value" in answer)
      return { report: answer.value.report, by: "model", struck: [...struck, ...answer.value.struck] };
    refuseIfStrict(engine, seat.name, answer.failure);
    return { ...byRules(), struck, failure: answer.failure };
  };
}

/** So many independent answers of one seat, asked at once. */
export function votesOf<Input extends { facts: Facts }, Report>(
  ask: AskSeat,
  seat: StrategySeat<Input, Report>,
  input: Input,
  count: number,
): Promise<SeatAnswer<Report>[]> {
  return allAnswered(Array.from({ length: count }, (_, at) => ask(seat, input, at + 1)));
}
