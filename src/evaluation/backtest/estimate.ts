import type { Setting } from "../../book/strategy.js";
import type { Models } from "../../domain/contracts/models.js";
import { refuseOption } from "../../domain/errors.js";
import { sum } from "../../domain/statistics.js";
import { votesFor } from "../../graph/agenda.js";
import type { RunContext } from "../../graph/context.js";
import { gather } from "../../graph/gather.js";
import { twinTurnsOf } from "../../graph/run-agenda.js";
import { modelsFor, prepareTurn, questionFor } from "../../graph/turn.js";
import { wireSchema } from "../../models/schema.js";
import type { Seat } from "../../nodes/seat.js";
import type { Coverage } from "./coverage.js";
import { control } from "./models.js";
import type { BacktestTerms } from "./options.js";

const SAMPLES = 12;
const CHARACTERS_A_TOKEN = 4;

/** What the models would be asked if no reply were in the cache, the control and any ablations included. */
export interface CostEstimate {
  /** The council's verdicts, or another strategy's dates. */
  decisions: number;
  calls: number;
  /** Null when a model's price is not known. */
  costUsd: number | null;
}

interface Call {
  seat: string;
  costUsd: number | null;
}

type Rehearse = NonNullable<Setting["rehearse"]>;

function priceOf(models: Models, ...[seat, { system, user, schema }]: Parameters<Rehearse>): number | null {
  const tokens = (system + user + JSON.stringify(wireSchema(schema))).length / CHARACTERS_A_TOKEN;
  return models.estimate?.(seat, tokens) ?? null;
}

/** `scale` is how many times the `calls` the whole backtest makes. */
function totalOf(calls: readonly Call[], decisions: number, ablate: boolean, scale = 1): CostEstimate {
  const seats = new Set(calls.map(({ seat }) => seat).filter((seat) => seat !== control.name));
  // A seat is asked in the main run, and in every ablation but its own.
  const times = ({ seat }: Call): number => (ablate && seats.has(seat) ? seats.size : 1);
  const costUsd = sum(calls.map((call) => (call.costUsd ?? Number.NaN) * times(call))) * scale;
  return {
    decisions,
    calls: Math.round(sum(calls.map(times)) * scale),
    costUsd: Number.isNaN(costUsd) ? null : costUsd,
  };
}

/** For a strategy with seats of its own: the calls that are heard of when it is `walked` with no model. */
export async function rehearsed(
  models: Models,
  { dates, ablate }: BacktestTerms,
  walked: (rehearse: Rehearse) => Promise<unknown>,
): Promise<CostEstimate> {
  const calls: Call[] = [];
  await walked((seat, question) => calls.push({ seat, costUsd: priceOf(models, seat, question) }));
  return totalOf(calls, dates.length, ablate);
}

/** The calls of one decision, priced on the prompts that the twins' own turns would lead to. */
async function callsOf(
  context: RunContext & { models: Models },
  { symbol, date }: Coverage["decisions"][number],
  { capital, currency, horizonDays, policy, signal }: BacktestTerms,
): Promise<Call[]> {
  const options = { asOf: date, capital, currency, horizonDays, policy };
  const subject = await gather(context, symbol, options, { signal });
  const turns = await twinTurnsOf(context, subject);
  return turns.flatMap((slot) => {
    const { seat, input } = prepareTurn(context, subject, turns, slot);
    if (!modelsFor(seat, input, context)) return [];
    const callAs = (asked: Seat): Call => {
      const { question } = questionFor(asked, input, context);
      return { seat: asked.name, costUsd: priceOf(context.models, seat.name, question) };
    };
    const asked = seat.role === control.role ? [seat, control] : [seat];
    return asked.flatMap((one) => Array<Call>(votesFor(one, context)).fill(callAs(one)));
  });
}

/** Scales up an even sample of the decisions that the twins have made. */
export async function estimateOf(
  context: RunContext & { models: Models },
  { decisions }: Coverage,
  terms: BacktestTerms,
): Promise<CostEstimate> {
  const stride = Math.ceil(decisions.length / SAMPLES);
  const sample = decisions.filter((_, at) => at % stride === 0);
  const calls: Call[] = [];
  for (const decision of sample) calls.push(...(await callsOf(context, decision, terms)));
  return totalOf(calls, decisions.length, terms.ablate, decisions.length / sample.length);
}

/** What a backtest may spend with neither a budget nor a `confirm`. */
const UNASKED = { usd: 5, callsAtUnknownPrice: 1000 };

export function refuseCostly({ calls, costUsd }: CostEstimate): true {
  if (costUsd === null ? calls <= UNASKED.callsAtUnknownPrice : costUsd <= UNASKED.usd) return true;
  const cost = costUsd === null ? "at a price that is not known" : `for about USD ${Math.ceil(costUsd)}`;
  return refuseOption(
    `This backtest takes about ${calls} model calls, ${cost}, and none was made. Give the council a budgetUsd, or the backtest a confirm.`,
  );
}
