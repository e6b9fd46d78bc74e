import { z } from "zod";
import type { Analysis } from "../analysis.js";
import { addDays } from "../dates.js";
import { hashOf } from "../hash.js";
import { actionSchema, gradeSchema } from "../reports.js";
import { nextClosingDay } from "./closing.js";
import { forecastOf } from "./forecast.js";
import { outcomeSchema } from "./outcome.js";

export const RECORD_FORMAT = "stock-council forward record 1";

export const sha256Schema = z.string().regex(/^[\da-f]{64}$/, "expected a hash of 64 hexadecimal digits");

/** The allow-list. Nothing else of an analysis is ever published, and none of this is prose or depends on an account's size. */
const callSchema = z.strictObject({
  symbol: z.string(),
  benchmark: z.string().nullable(),
  /** With no time, which would show the holdings: they are judged first. */
  madeOn: z.iso.date(),
  /** The first day on whose close it could have been acted on. */
  from: z.iso.date(),
  action: actionSchema,
  conviction: gradeSchema,
  horizonDays: z.number(),
  /** Fractions of a trade's value. */
  costs: z.strictObject({ buy: z.number(), sell: z.number() }),
  /** Its models, and the start of its line-up's hash. Councils that differ are never pooled. */
  council: z.string(),
  /** The hash of the stored record, by which its owner can prove the rest. */
  record: sha256Schema,
});
export type PublicCall = z.infer<typeof callSchema>;

const [mature, inProgress, unjudged] = outcomeSchema.options;
/** Parsing keeps these fields alone. An outcome's `reason` can quote a source, and is not among them. */
export const publicOutcomeSchema = z.discriminatedUnion("status", [
  mature.pick({
    status: true,
    entry: true,
    exit: true,
    return: true,
    indexReturn: true,
    excessReturn: true,
    net: true,
  }),
  inProgress.pick({ status: true, entry: true, dueOn: true }),
  unjudged.pick({ status: true, cause: true }),
]);
export type PublicOutcome = z.infer<typeof publicOutcomeSchema>;

const sealSchema = z.strictObject({
  sealedAt: z.iso.datetime(),
  opensOn: z.iso.date(),
  /** Of the salt and the call. */
  hash: sha256Schema,
  /** Of the three fields above, and of the link before. */
  link: sha256Schema,
});
/** What is public of a call from the first. */
export type CallSeal = z.infer<typeof sealSchema>;

const openedSchema = z.strictObject({ salt: sha256Schema, call: callSchema, outcome: publicOutcomeSchema });
export type OpenedCall = z.infer<typeof openedSchema>;

/** A site's data, from which each of its pages follows. */
export const forwardRecordSchema = z.strictObject({
  format: z.literal(RECORD_FORMAT),
  engineVersion: z.string(),
  publishedOn: z.iso.date(),
  /** The last link; empty while there is no call. */
  head: z.string(),
  calls: z.array(sealSchema.extend({ opened: openedSchema.optional() })),
});
export type ForwardRecord = z.infer<typeof forwardRecordSchema>;

export const callHash = ({ salt, call }: Omit<OpenedCall, "outcome">): string => hashOf({ salt, call });

export const linkOf = (previous: string, { sealedAt, opensOn, hash }: Omit<CallSeal, "link">): string =>
  hashOf({ previous, sealedAt, opensOn, hash });

/** An analysis's call, if it was made live and every seat answered. */
export function publicCallOf(analysis: Analysis): PublicCall | undefined {
  const { symbol, benchmark, from, action, conviction, horizonDays, costs, calls } = forecastOf(analysis);
  const { origin, createdAt, hash: record, lineUp } = analysis;
  if (origin !== "live" || !calls.council) return undefined;
  const models = [...new Set(Object.values(lineUp.models))].sort().join(" + ");
  const council = `${models} (${hashOf(lineUp).slice(0, 6)})`;
  const madeOn = createdAt.slice(0, 10);
  return { symbol, benchmark, madeOn, from, action, conviction, horizonDays, costs, council, record };
}

/** Whether the close from which a call is measured had passed when it was sealed. Such a call never counts. */
export function isLate({ sealedAt }: CallSeal, { call, outcome }: OpenedCall): boolean {
  const entry = outcome.status === "notEvaluable" ? undefined : outcome.entry?.date;
  // With no close to go by, any weekday may have had one.
  const weekday = addDays(call.from, [1, 0, 0, 0, 0, 0, 2][new Date(call.from).getUTCDay()] ?? 0);
  return nextClosingDay(call.symbol, sealedAt) > (entry ?? weekday);
}
