import { z } from "zod";
import { actionSchema, claimSchema, gradeSchema, reportSchemas } from "./reports.js";
import { guardRulingSchema } from "./review.js";

/** The trader's choices as prices on valid ticks, in the instrument's currency. */
const planSchema = z.object({
  type: reportSchemas.trader.shape.orderType,
  timing: reportSchemas.trader.shape.timing,
  entry: z.number(),
  stop: z.number(),
  target: z.number(),
});
export type Plan = z.infer<typeof planSchema>;

export const orderSchema = z.object({
  side: z.enum(["buy", "sell"]),
  type: planSchema.shape.type,
  shares: z.number(),
  /** In the instrument's currency. A sale has no stop or target. */
  entry: z.number(),
  stop: z.number().nullable(),
  target: z.number().nullable(),
  /** The order's value as a fraction of capital. */
  allocation: z.number(),
  /** In the account's currency, as are `costs`. */
  lossAtStop: z.number().nullable(),
  costs: z.number(),
  /** The limit that bound the size, as a stable id such as `conviction` or `lossAtStop`. */
  limitedBy: z.string(),
  /** True when the board lot is not known, so that `shares` may not be a whole number of lots. */
  unrounded: z.boolean().optional(),
});
export type Order = z.infer<typeof orderSchema>;

/** A bound that a numeric fact must keep to for the thesis to hold. */
export const conditionSchema = z.object({
  fact: z.string(),
  min: z.number().optional(),
  max: z.number().optional(),
});
export type Condition = z.infer<typeof conditionSchema>;

/** Prices are in the instrument's currency. The shares are sold at the first close on or after `until`. */
export const exitsSchema = z.object({ stop: z.number(), target: z.number(), until: z.string() });

export const oddsSchema = z.object({
  /** The four ways in which a filled purchase can end. They add up to 1. */
  target: z.number(),
  stop: z.number(),
  up: z.number(),
  down: z.number(),
  /** The mean result after the costs of both trades, as a fraction of the order's value. */
  expected: z.number(),
  /** Two standard errors of `expected`, by the windows that do not overlap. */
  margin: z.number(),
  /** The listing's past rise in a year, which was taken out of its history first. */
  drift: z.number(),
  /** How many of the windows fit without overlap. */
  windows: z.int(),
  thin: z.boolean(),
});
/** How an order's stop and target would have fared in the listing's own past. */
export type Odds = z.infer<typeof oddsSchema>;
export const exitCauseSchema = z.enum(["stop", "target", "horizon"]);

export const decisionSchema = z.object({
  action: actionSchema,
  /** What the action means for this portfolio. */
  intent: z.enum(["open", "add", "keep", "trim", "close", "watch", "avoid"]),
  conviction: gradeSchema,
  horizonDays: z.number(),
  /** The reasons for `action`. When code changed the manager's action, they say so first. */
  rationale: z.array(claimSchema),
  /** The view of the company on its merits, apart from its fit to the thesis and the account. */
  merits: z.enum(["attractive", "mixed", "unattractive", "unknown"]),
  /** What forbids a purchase: a criterion, a critical flag or a limit, each with a sentence. */
  blockedBy: z.array(z.object({ id: z.string(), reason: z.string() })),
  /** Whatever was changed in the manager's proposal. */
  overrides: z.array(
    z.object({
      field: z.string(),
      from: z.string(),
      to: z.string(),
      reason: z.string(),
      by: z.enum(["policy", "reviewer", "guard"]),
      /** The id of the entry of `blockedBy` that caused it, if one did. */
      block: z.string().optional(),
    }),
  ),
  /** Who reviewed the order, when, and why they answered so. What they did is among `overrides`. */
  review: z.object({ by: z.string(), at: z.string(), reason: z.string().optional() }).optional(),
  /** When the council has guards: the answer of each that was shown an order, in turn. */
  guards: z.array(guardRulingSchema).optional(),
  /** What would change the verdict, with the figures. */
  wouldChange: z.array(claimSchema),
  order: orderSchema.nullable(),
  /** With a purchase: one to three bounds, true on the day, on which its thesis rests. */
  conditions: z.array(conditionSchema).optional(),
  /** New exits for the whole position, when the council would buy it again today and none was reached. */
  renewal: exitsSchema.optional(),
  /** The exit that was reached, when that is why the shares are sold. */
  exit: exitCauseSchema.optional(),
  /** True when shares are sold only to bring the account within its caps. */
  trimmed: z.boolean().optional(),
  /** The levels that the trader set, whether or not there is an order. */
  plan: planSchema.nullable(),
  /** The risk seats' last proposals: a fraction of capital, and its loss at the stop in the account's currency. */
  sizes: z.array(z.object({ seat: z.string(), size: z.number(), lossAtStop: z.number().nullable() })),
  /** The analysts' mean signal from −1 to 1, and its normalised entropy from 0 to 1; null when none had a view. */
  consensus: z.number().nullable(),
  disagreement: z.number().nullable(),
});
export type Decision = z.infer<typeof decisionSchema>;
