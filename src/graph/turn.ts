import type { RunnableConfig } from "@langchain/core/runnables";
import type { z } from "zod";
import { type Agenda, type Slot, slotsBefore } from "../domain/agenda.js";
import { type Asked, type Audited, auditReply } from "../domain/audit/audit.js";
import type { Ceiling, ModelAnswer, Models, ReplyCheck, Ticket } from "../domain/contracts/models.js";
import type { Dossier } from "../domain/dossier.js";
import { CouncilError } from "../domain/errors.js";
import { hashOf } from "../domain/hash.js";
import type { Mandate } from "../domain/mandate.js";
import type { Reply } from "../domain/record/record.js";
import type { Reports } from "../domain/reports.js";
import { spaced } from "../domain/spelling.js";
import { type Turn, totalUsage } from "../domain/turns.js";
import { Brief } from "../nodes/brief.js";
import type { FactBrief } from "../nodes/fact-brief.js";
import type { Seat, SeatInput } from "../nodes/seat.js";
import { withWeightsOnly } from "../nodes/weights-only.js";
import { seatsOf, votesFor } from "./agenda.js";
import type { Seating } from "./context.js";
import { tally } from "./votes.js";

/** A turn, with the raw replies behind it. */
export interface TurnRecord {
  turn: Turn;
  replies: Reply[];
}

/** What the seats of one run judge, and in what order. */
export interface TurnSubject {
  dossier: Dossier;
  mandate: Mandate;
  agenda: Agenda;
}

export interface TurnOptions {
  fresh: boolean;
  config: RunnableConfig;
  ticket?: Ticket;
  scope?: string;
  budget?: Ceiling;
  /** Lets identical runs pay once for a call, which is named by its seat, round, vote and prompt. */
  share?(call: string, ask: () => Promise<SeatAnswer>): Promise<SeatAnswer>;
}

export type SeatAnswer = ModelAnswer<Audited>;

/** What came of asking a model. With no `report`, the twin answers. */
interface ModelOutcome extends Omit<Turn, "seat" | "role" | "round" | "by" | "report" | "ms"> {
  report?: Turn["report"];
  replies: Reply[];
}

/** A slot's seat, and all that it works from: the facts, and the turns of earlier stages in the roles that it hears. */
export function prepareTurn(
  seating: Pick<Seating, "analysts" | "lineUp" | "changes">,
  { dossier, mandate, agenda }: TurnSubject,
  turns: readonly Turn[],
  slot: Slot,
): { seat: Seat; input: SeatInput } {
  const seat = seatsOf(seating).find(({ name }) => name === slot.seat);
  if (!seat) throw new Error(`The agenda calls on a ${slot.seat} seat, which this council does not have.`);
  const earlier = slotsBefore(agenda, slot);
  const heard = turns.filter(
    (turn) =>
      seat.hears.includes(turn.role) &&
      earlier.some((one) => one.seat === turn.seat && one.round === turn.round),
  );
  const { weights } = seating.lineUp;
  return { seat, input: withWeightsOnly({ dossier, mandate, turns: heard, round: slot.round, weights }) };
}

/** The models that will answer for a seat, if any will. None is paid when the data allows no verdict. */
export function modelsFor(seat: Seat, input: SeatInput, { models }: Seating): Models | undefined {
  if (input.dossier.lacks?.length) return undefined;
  return models?.nameFor(seat.name, input.round) && (seat.hasData?.(input) ?? true) ? models : undefined;
}

export function refuseIfStrict({ strict }: Seating, seat: string, failure: string | undefined): void {
  if (!strict || failure === undefined) return;
  throw new CouncilError(
    "SEAT_FAILED",
    `The ${spaced(seat)} seat failed: ${failure} Run it again, or drop the strict option to let its rules twin answer.`,
  );
}

/** Every call finishes before one fails the turn, so that what was paid for reaches the cache. */
export async function allAnswered<One>(calls: readonly Promise<One>[]): Promise<One[]> {
  await Promise.allSettled(calls);
  return Promise.all(calls);
}

/** One seat's turn: its model's audited answer or, with no model or after a failure, its twin's. */
export async function takeTurn(
  seat: Seat,
  input: SeatInput,
  seating: Seating,
  options: TurnOptions,
): Promise<TurnRecord> {
  const started = performance.now();
  const models = modelsFor(seat, input, seating);
  const { report, replies, ...outcome }: ModelOutcome = models
    ? await askModel(seat, input, { ...seating, models }, options)
    : { replies: [], struck: [], usage: totalUsage([]) };
  refuseIfStrict(seating, seat.name, outcome.failure);
  const said = report ?? seat.rules(input);
  const turn = {
    seat: seat.name,
    role: seat.role,
    round: input.round,
    by: report ? "model" : "rules",
    report: said,
    ...(seat.ballots && { ballots: seat.ballots(said, input) }),
    ...outcome,
    ms: Math.round(performance.now() - started),
  } as Turn;
  return { turn, replies };
}

/** Puts the seat's question to its model, once for each vote. */
async function askModel(
  seat: Seat,
  input: SeatInput,
  seating: Seating & { models: Models },
  { config, share = (_, ask) => ask(), ...terms }: TurnOptions,
): Promise<ModelOutcome> {
  const { question, prompt } = questionFor(seat, input, seating);
  const votes = votesFor(seat, seating);
  const call = { seat: seat.name, round: input.round };
  // A reply is not yet audited, so it must not reach the `messages` stream of a host's graph.
  const unstreamed = { ...config, tags: [...(config.tags ?? []), "nostream"] };
  const calls = Array.from({ length: votes }, (_, index) =>
    share(`${seat.name} ${input.round} ${index} ${prompt.hash}`, () =>
      seating.models.ask({ ...call, ...question, ...terms, vote: index + 1, config: unstreamed }),
    ),
  );
  const answers = await allAnswered(calls);
  return {
    ...chooseAnswer(answers),
    prompt,
    ...(answers.every((answer) => answer.cached) && { cached: true }),
    usage: totalUsage(answers.map((answer) => answer.usage)),
    replies: answers.map((answer, index) => ({
      ...call,
      vote: index + 1,
      texts: answer.replies,
      accepted: "value" in answer,
    })),
  };
}

/** What the seat is asked, with an audit that holds a reply to exactly that. */
export function questionOn<Result>(
  brief: FactBrief & { opposing?: readonly string[] },
  seat: Parameters<Seating["promptOf"]>[0] & Pick<Asked<Result>, "role" | "contradiction" | "quotes">,
  schema: z.ZodType<Result>,
  { promptOf, lineUp: { language } }: Seating,
) {
  const { version, text: system } = promptOf(seat);
  const { text: user, cited: facts, opposing = [] } = brief;
  const { role, contradiction, quotes } = seat;
  const shown = `${system}\n\n${user}`;
  const accept = (reply: unknown): ReplyCheck<Audited<Result>> =>
    auditReply(reply, { role, contradiction, quotes, schema, shown, facts, opposing, language });
  return { question: { system, user, schema, accept }, prompt: { version, hash: hashOf(shown) } };
}

/** The same for a seat of the council. */
export function questionFor(seat: Seat, input: SeatInput, seating: Seating) {
  const brief = new Brief(input);
  seat.show(brief, input);
  return questionOn(brief, seat, seat.reply(input), seating);
}

/** The answer that counts: the only one, or the most typical of a majority. Otherwise, why none does. */
function chooseAnswer(
  answers: readonly SeatAnswer[],
): Pick<ModelOutcome, "report" | "struck" | "failure" | "model" | "votes"> {
  const asked = answers.length;
  const accepted = answers.filter((answer) => "value" in answer);
  const failed = answers.filter((answer) => "failure" in answer);
  const ballots = accepted.map(({ value }) => value.report as Reports["portfolioManager"]);
  const count = asked > 1 ? tally(ballots, asked) : undefined;
  const votes = count && { votes: { asked, agreed: count.agreed } };
  const chosen = count ? accepted.find(({ value }) => value.report === count.medoid) : accepted[0];
  if (chosen) {
    const { value, struck: beforeRepair = [], model } = chosen;
    return { report: value.report, struck: [...beforeRepair, ...value.struck], model, ...votes };
  }
  const causes = [accepted.length && `No action had a majority of the ${asked} votes.`, failed[0]?.failure];
  return {
    struck: failed.flatMap(({ struck = [] }) => struck),
    failure: causes.filter(Boolean).join(" "),
    model: answers[0]?.model,
    ...votes,
  };
}
