import { z } from "zod";
import {
  analystReportSchema,
  type Claim,
  claimSchema,
  type Report,
  type Reports,
  reportSchemas,
  type SeatName,
  type Signal,
} from "./reports.js";
import { sum } from "./statistics.js";

export const usageSchema = z.object({
  calls: z.number(),
  inputTokens: z.number(),
  /** Thinking included. */
  outputTokens: z.number(),
  /** Null when a model's price is not known. */
  costUsd: z.number().nullable(),
});
export type Usage = z.infer<typeof usageSchema>;

export function totalUsage(all: readonly Usage[]): Usage {
  const costs = all.map((usage) => usage.costUsd);
  return {
    calls: sum(all.map((usage) => usage.calls)),
    inputTokens: sum(all.map((usage) => usage.inputTokens)),
    outputTokens: sum(all.map((usage) => usage.outputTokens)),
    costUsd: costs.every((cost) => cost !== null) ? sum(costs) : null,
  };
}

/** A claim that failed the audit. It is kept in the record, and shown to no later seat. */
export const struckSchema = z.object({ field: z.string(), ...claimSchema.shape, reason: z.string() });
export type Struck = z.infer<typeof struckSchema>;

export const turnSchema = z.object({
  seat: z.string(),
  round: z.number(),
  by: z.enum(["model", "rules"]),
  /** Without the claims that were struck. */
  report: z.union([analystReportSchema, ...Object.values(reportSchemas)]) as z.ZodType<Report>,
  struck: z.array(struckSchema),
  /** Why the twin answered in a model's place. */
  failure: z.string().optional(),
  /** The version of the model that was asked. */
  model: z.string().optional(),
  prompt: z.object({ version: z.string(), hash: z.string() }).optional(),
  /** How many answers were asked for, and how many shared the most common action. */
  votes: z.object({ asked: z.number(), agreed: z.number() }).optional(),
  /** True when the reply came from the cache. */
  cached: z.boolean().optional(),
  usage: usageSchema,
  ms: z.number(),
});
export type Turn = z.infer<typeof turnSchema>;

type Spoken = Pick<Turn, "seat" | "round" | "report">;

/** A seat's latest report, if it has spoken. */
export function reportOf<Seat extends SeatName>(
  turns: readonly Spoken[],
  seat: Seat,
): Reports[Seat] | undefined {
  return turns.findLast((turn) => turn.seat === seat)?.report as Reports[Seat] | undefined;
}

/** The analysts' signals by seat. */
export function signalsOf(turns: readonly Spoken[]): Record<string, Signal> {
  return Object.fromEntries(
    turns.flatMap(({ seat, report }) => ("signal" in report ? [[seat, report.signal]] : [])),
  );
}

/** A turn's claims in order, each with its field and the reference by which a rebuttal names it. */
export function claimsOf({ seat, round, report }: Spoken): (Claim & { field: string; ref: string })[] {
  return Object.entries(report)
    .sort(([a], [b]) => fieldOrder(seat, a) - fieldOrder(seat, b))
    .flatMap(([field, value]) =>
      typeof value === "object"
        ? [value as Claim | Claim[]].flat().map((claim) => ({ ...claim, field }))
        : [],
    )
    .map((claim, index) => ({ ...claim, ref: `${seat}${round}#${index + 1}` }));
}

/** References must not depend on the order in which a reply, or a database, kept the keys. */
function fieldOrder(seat: string, field: string): number {
  return Object.hasOwn(reportSchemas, seat)
    ? Object.keys(reportSchemas[seat as SeatName].shape).indexOf(field)
    : 0;
}
