import { z } from "zod";
import { dayOf } from "../../domain/dates.js";

/** Yahoo's fields, each read by itself: one that is missing or odd is undefined and spoils no other. */
export const source = "yahoo";

const unwrap = (value: unknown): unknown =>
  typeof value === "object" && value !== null && "raw" in value ? value.raw : value;

export const figure = z.preprocess(unwrap, z.number()).optional().catch(undefined);
export const text = z.string().trim().min(1).optional().catch(undefined);

/** A time arrives as seconds, as `{ raw: seconds }` or, when the library's validation reached it, as a `Date`. */
export const day = z
  .preprocess(
    unwrap,
    z.union([
      z.date(),
      z
        .number()
        .positive()
        .max(1e10)
        .transform((seconds) => seconds * 1000),
    ]),
  )
  .transform(dayOf)
  .optional()
  .catch(undefined);

export const group = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.object(shape).optional().catch(undefined);

export const rows = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z
    .array(group(shape))
    .transform((all) => all.filter((row) => row !== undefined))
    .optional()
    .catch(undefined);
