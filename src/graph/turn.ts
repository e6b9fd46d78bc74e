import type { RunnableConfig } from "@langchain/core/runnables";
import { auditReply } from "../domain/audit/audit.js";
import type { Models } from "../domain/contracts/models.js";
import { CouncilError } from "../domain/errors.js";
import { hashOf } from "../domain/hash.js";
import type { Reply } from "../domain/record.js";
import type { Reports } from "../domain/reports.js";
import { type Turn, totalUsage } from "../domain/turns.js";
import { Brief } from "../nodes/brief.js";
import { portfolioManager } from "../nodes/portfolio-manager.js";
import type { Seat, Table } from "../nodes/seat.js";
import type { Bench } from "./chamber.js";
import { tally } from "./votes.js";

/** A turn, with the raw replies behind it. */
export interface Minute {
  turn: Turn;
  replies: Reply[];
}

export interface Asking {
  fresh: boolean;
  config: RunnableConfig;
}

/** The models that will answer for a seat at this table, if any will. */
export function modelsFor(seat: Seat, table: Table, { models }: Bench): Models | undefined {
  return models?.nameFor(seat.name) && (seat.hasData?.(table) ?? true) ? models : undefined;
}

/** One seat's turn: its model's audited answer or, with no model or after a failure, its twin's. */
export async function takeTurn(seat: Seat, table: Table, bench: Bench, asking: Asking): Promise<Minute> {
  const started = performance.now();
  const models = modelsFor(seat, table, bench);
  const { report, replies, ...outcome } = models
    ? await askModel(seat, table, { ...bench, models }, asking)
    : { report: undefined, replies: [], struck: [], usage: totalUsage([]) };
  if (bench.strict && "failure" in outcome) {
    throw new CouncilError(
      "SEAT_FAILED",
      `The ${seat.name} seat failed: ${outcome.failure} Run it again, or drop the strict option to let its rules twin answer.`,
    );
  }
  const turn: Turn = {
    seat: seat.name,
    round: table.round,
    by: report ? "model" : "rules",
    report: report ?? seat.rules(table),
    ...outcome,
    ms: Math.round(performance.now() - started),
  };
  return { turn, replies };
}

async function askModel(
  seat: Seat,
  table: Table,
  { models, promptOf, lineUp }: Bench & { models: Models },
  asking: Asking,
): Promise<
  Omit<Turn, "seat" | "round" | "by" | "report" | "ms"> & { report?: Turn["report"]; replies: Reply[] }
> {
  const brief = new Brief(table);
  seat.show(brief, table);
  const { version, text: system } = promptOf(seat);
  const user = brief.text;
  const schema = seat.reply(table);
  const shown = {
    seat: seat.name,
    schema,
    shown: `${system}\n\n${user}`,
    facts: brief.cited,
    opposing: brief.opposing,
    language: lineUp.language,
  };
  const call = { seat: seat.name, round: table.round };
  const asked = seat === portfolioManager ? lineUp.votes : 1;
  const answers = await allOrFirstError(
    Array.from({ length: asked }, (_, index) =>
      models.ask({
        ...call,
        ...asking,
        vote: index + 1,
        system,
        user,
        schema,
        accept: (reply) => auditReply(reply, shown),
      }),
    ),
  );
  const valid = answers.flatMap((answer) => ("value" in answer ? [answer.value] : []));
  const votes =
    asked > 1
      ? tally(
          valid.map(({ report }) => report as Reports["portfolioManager"]),
          asked,
        )
      : undefined;
  const chosen = votes ? valid.find(({ report }) => report === votes.medoid) : valid[0];
  const failed = answers.flatMap((answer) => ("failure" in answer ? [answer] : []));
  const split = `No action had a majority of the ${asked} votes.`;
  return {
    report: chosen?.report,
    struck: [
      ...(chosen ? answers.filter((answer) => "value" in answer && answer.value === chosen) : failed).flatMap(
        (answer) => answer.struck ?? [],
      ),
      ...(chosen?.struck ?? []),
    ],
    ...(!chosen && { failure: [valid.length > 0 && split, failed[0]?.failure].filter(Boolean).join(" ") }),
    model: answers[0]?.model,
    prompt: { version, hash: hashOf(shown.shown) },
    ...(votes && { votes: { asked, agreed: votes.agreed } }),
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

/** Lets every call finish before failing, so that what was paid for reaches the cache. */
async function allOrFirstError<Value>(calls: readonly Promise<Value>[]): Promise<Value[]> {
  await Promise.allSettled(calls);
  return Promise.all(calls);
}
