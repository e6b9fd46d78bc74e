import { z } from "zod";
import { conditionSchema, exitCauseSchema, exitsSchema } from "./decision.js";

/** A stored purchase or renewal, in the prices and shares of its own day. */
export const pastOrderSchema = z.object({
  id: z.string(),
  asOf: z.string(),
  /** The last session that it saw, and its close. */
  session: z.string(),
  close: z.number(),
  ...exitsSchema.shape,
  /** Absent from a renewal that bought nothing. */
  purchase: z.object({ shares: z.number(), entry: z.number(), limit: z.boolean() }).optional(),
  conditions: z.array(conditionSchema).optional(),
  /** The ids of the opening orders whose exits it renewed. */
  renews: z.array(z.string()),
  /** What the account held already, and at what mean price. */
  held: z.object({ shares: z.number(), paid: z.number().optional() }),
});
export type PastOrder = z.infer<typeof pastOrderSchema>;

const orderSchema = pastOrderSchema.pick({ id: true, asOf: true });

const lotSchema = z.object({
  shares: z.number(),
  /** The order that they are taken to have come from, and the last renewal of it. */
  order: orderSchema.optional(),
  renewal: orderSchema.optional(),
  opened: z.string().optional(),
  entry: z.number().optional(),
  ...exitsSchema.partial().shape,
  /** The exits that the portfolio itself gives. */
  own: z.array(exitsSchema.keyof()),
  /** True when a split or a large dividend has moved our order's prices. */
  restated: z.boolean().optional(),
  /** The first exit that was reached. With a `doubt` about the prices, it forces no sale. */
  reached: z.object({ cause: exitCauseSchema, date: z.string(), doubt: z.string().optional() }).optional(),
});
export type HeldLot = z.infer<typeof lotSchema>;

/** A holding against what was said of it. Prices are in the listing's currency, and for today's shares. */
export const positionSchema = z.object({
  /** The shares that have exits: those that have reached one first, then by the highest stop. */
  lots: z.array(lotSchema),
  /** The shares that did not come from our last order, and so have none. */
  others: z
    .object({
      shares: z.number(),
      order: orderSchema,
      why: z.enum(["heldBefore", "otherDay", "otherPrice", "unfilled", "tooMany", "ended"]),
    })
    .optional(),
  /** Each with today's `value`. One whose fact is not known today has none, and is not broken. */
  conditions: z.array(conditionSchema.extend({ value: z.number().optional(), broken: z.boolean() })),
});
export type Position = z.infer<typeof positionSchema>;

/** The lots that must be sold. */
export const dueLots = (position?: Position): HeldLot[] =>
  position?.lots.filter(({ reached }) => reached && !reached.doubt) ?? [];
